"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "age": -0.02,
    "age_of_own_message": -1.61,
    "answered_an_unseen_message": 2.10,
    "anyone_could_answer": 1.88,
    "asked_a_question": 0.67,
    "awaits_their_answer": 0.69,
    "brings_new_words": 0.65,
    "bystander_in_a_crowd": 1.76,
    "came_right_after_them": 0.68,
    "comes_after_a_break": 1.42,
    "few_change_the_subject": -2.37,
    "few_reply_to_themselves": -2.71,
    "greets": 1.84,
    "has_not_spoken_to_them": -3.72,
    "in_a_crowd": 0.53,
    "is_courteous": 0.97,
    "keeps_to_their_subject": -0.53,
    "names_the_bot": 3.38,
    "opens_as_a_reaction": -1.24,
    "opens_in_lower_case": -0.40,
    "own_message_in_a_crowd": 3.36,
    "pause_in_their_talk": -0.58,
    "says_you": 0.21,
    "shared_words": 1.48,
    "speaks_to_everyone": 1.17,
    "spoke_to_another": -0.54,
    "spoke_to_them": 0.83,
    "their_messages_in_a_crowd": -1.01,
    "their_messages_since": -0.86,
    "turns_ago": -0.65,
    "turns_in_between": 0.61,
    "was_last_addressed_by_them": 2.29,
    "went_on_to_them": 0.17,
    "words_of_own_message": 0.73,
}
