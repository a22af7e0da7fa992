"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "age": -0.23,
    "age_of_own_message": -1.78,
    "answered_an_unseen_message": 1.70,
    "anyone_could_answer": 1.68,
    "asked_a_question": 0.75,
    "awaits_their_answer": 0.61,
    "brings_new_words": 0.67,
    "came_right_after_them": 0.61,
    "comes_after_a_break": 2.61,
    "few_change_the_subject": -4.03,
    "few_reply_to_themselves": -2.96,
    "greets": 1.37,
    "has_not_spoken_to_them": -3.01,
    "is_courteous": 0.80,
    "keeps_to_their_subject": -0.41,
    "names_the_bot": 1.45,
    "opens_as_a_reaction": -1.35,
    "opens_in_lower_case": -1.06,
    "pause_in_their_talk": -0.39,
    "says_you": 0.38,
    "shared_words": 1.51,
    "speaks_to_everyone": 1.11,
    "spoke_to_another": -0.49,
    "spoke_to_them": 0.30,
    "their_messages_since": -1.18,
    "turns_ago": -0.43,
    "turns_in_between": 0.59,
    "was_last_addressed_by_them": 1.21,
    "went_on_to_them": -0.13,
    "words_of_own_message": 0.78,
}
