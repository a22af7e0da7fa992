"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""

WEIGHTS = {
    "age": -0.03,
    "age_of_own_message": -1.62,
    "answered_an_unseen_message": 2.10,
    "anyone_could_answer": 2.09,
    "asked_a_question": 0.66,
    "awaits_their_answer": 0.69,
    "brings_new_words": 0.61,
    "bystander_in_a_crowd": 1.77,
    "came_right_after_them": 0.69,
    "comes_after_a_break": 1.40,
    "few_change_the_subject": -2.38,
    "few_reply_to_themselves": -2.71,
    "greets": 1.87,
    "has_not_spoken_to_them": -3.73,
    "in_a_crowd": 0.53,
    "is_courteous": 0.95,
    "keeps_to_their_subject": -0.55,
    "names_the_bot": 2.73,
    "opens_as_a_reaction": -1.15,
    "opens_in_lower_case": -0.35,
    "own_message_in_a_crowd": 3.37,
    "pause_in_their_talk": -0.57,
    "says_you": 0.23,
    "shared_words": 1.48,
    "speaks_to_everyone": 1.23,
    "spoke_to_another": -0.55,
    "spoke_to_them": 0.84,
    "their_messages_in_a_crowd": -1.01,
    "their_messages_since": -0.86,
    "turns_ago": -0.65,
    "turns_in_between": 0.60,
    "was_last_addressed_by_them": 2.29,
    "went_on_to_them": 0.16,
    "words_of_own_message": 0.74,
}
