"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "another_asked_them": -0.62,
    "another_awaits_their_answer": -0.75,
    "another_just_spoke": -1.29,
    "another_just_spoke_to_them": -0.79,
    "anyone_could_answer": -0.64,
    "base": -0.31,
    "bot_answered_an_unseen_message": 0.81,
    "bot_answered_them": 1.48,
    "bot_asked_them": 0.59,
    "bot_had_more_to_add": 1.70,
    "bot_has_spoken_since": 0.96,
    "bot_is_talking_to_another": -0.96,
    "bot_spoke_last_to_nobody": 0.27,
    "bot_spoke_right_after_them": 0.46,
    "brings_new_words": -0.41,
    "first_since_the_answer": 1.37,
    "greets": -1.75,
    "keeps_to_their_subject": 0.23,
    "last_addressed_the_bot": 1.36,
    "late_and_long": -1.13,
    "late_but_on_the_subject": 0.91,
    "names_the_bot": 1.10,
    "next_to_speak": -1.73,
    "nobody_else_spoke_since": 0.69,
    "opens_as_a_reaction": 1.17,
    "others_messages_since": -0.43,
    "says_you": 0.25,
    "shares_words_with_others": -0.69,
    "shares_words_with_the_bot": 0.76,
    "speaks_to_everyone": -0.64,
    "takes_up_the_bots_words": 0.83,
    "their_messages_since": -0.62,
    "time_of_silence": -0.55,
    "time_since_the_answer": -0.23,
    "time_since_the_bot_spoke": -0.49,
    "turns_to_the_room": -1.44,
}
