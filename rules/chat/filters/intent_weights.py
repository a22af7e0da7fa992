"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "age": -0.22,
    "age_of_own_message": -2.03,
    "answered_an_unseen_message": 1.52,
    "anyone_could_answer": 1.64,
    "asked_a_question": 0.74,
    "awaits_their_answer": 0.82,
    "brings_new_words": 0.68,
    "came_right_after_them": 0.62,
    "comes_after_a_break": 2.75,
    "few_change_the_subject": -4.03,
    "few_reply_to_themselves": -2.65,
    "greets": 1.05,
    "has_not_spoken_to_them": -3.01,
    "is_courteous": 0.82,
    "keeps_to_their_subject": -0.40,
    "names_the_bot": 2.24,
    "opens_as_a_reaction": -1.37,
    "opens_in_lower_case": -1.05,
    "pause_in_their_talk": -0.35,
    "says_you": 0.35,
    "shared_words": 1.48,
    "speaks_to_everyone": 1.12,
    "spoke_to_another": -0.44,
    "spoke_to_them": 0.13,
    "their_messages_since": -1.10,
    "turns_ago": -0.44,
    "turns_in_between": 0.55,
    "was_last_addressed_by_them": 1.35,
    "went_on_to_them": -0.29,
    "words_of_own_message": 0.78,
}
