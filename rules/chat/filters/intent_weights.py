"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the Ubuntu IRC logs labelled by Kummerfeld et al., "A Large-Scale Corpus for Conversation
Disentanglement", ACL 2019 (github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "another_awaits_their_answer": -0.86,
    "another_spoke_to_them_after_the_bot": -0.99,
    "answered_earlier": 0.55,
    "base": -1.92,
    "bot_asked_the_room": 0.28,
    "bot_asked_them": 0.37,
    "bot_spoke_to_the_room": -2.79,
    "bot_went_on_talking_to_them": 1.01,
    "directly_after_the_bot": 0.74,
    "first_since_answered": 2.45,
    "first_since_the_bot_spoke": 0.87,
    "follows_their_own_message": -0.60,
    "is_brief": 0.53,
    "is_long": -0.32,
    "last_addressed_the_bot": 1.50,
    "long_after_the_bot": -1.07,
    "names_the_bot": 2.24,
    "opens_as_a_reaction": 0.30,
    "over_10_turns_later": -0.38,
    "says_you": 0.62,
    "second_since_answered": 0.81,
    "sender_is_new": -1.03,
    "soon_after_the_bot": 0.86,
    "speaks_to_everyone": -0.78,
    "talk_went_on_for_a_minute": -0.75,
    "within_2_turns": 0.37,
}
