"""Cuts a message into clauses at its punctuation."""

from collections.abc import Iterator

from msgspec import Struct

from reticent.rules.language import traits as t
from reticent.rules.language.lexicon import Word

_SKIPPED_AT_START = t.OPENER | t.ACKNOWLEDGES | t.ROOM | t.CONTRAST | t.HANDLE
_NEVER_SKIPPED = t.WH | t.WISH | t.CEASE
_REACH_OF_NOT = 3


class Clause(Struct, gc=False):
    words: list[Word]
    body: list[Word]  # The words after any greeting, thanks or "well".
    traits: int
    opens_sentence: bool
    end: int  # The trait of the mark that closes it, if any.


def clauses_of(words: list[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    start, traits, opens_sentence = 0, 0, True
    for n, word in enumerate(words):
        if not word.traits & t.BREAK:
            traits |= word.traits
            continue
        if n > start:
            clauses.append(clause := _clause(words[start:n], traits, opens_sentence, word.traits))
            # «спасибо, а как…» starts afresh, while «думаю, что…» goes on.
            is_final = word.traits != t.PAUSE or word.text in ":)：）"
            opens_sentence = is_final or (opens_sentence and _is_preamble(clause))
        elif clauses and word.traits == t.QUERY:
            clauses[-1].end = t.QUERY
        start, traits = n + 1, 0
    if start < len(words):
        clauses.append(_clause(words[start:], traits, opens_sentence, 0))
    return clauses


def _clause(words: list[Word], traits: int, opens_sentence: bool, end: int) -> Clause:
    skipped = 0
    for word in words:
        if not word.traits & _SKIPPED_AT_START or word.traits & _NEVER_SKIPPED:
            break
        skipped += 1
    return Clause(words, words[skipped:], traits, opens_sentence, end)


def _is_preamble(clause: Clause) -> bool:
    return bool(clause.traits & (t.THANKS | t.INSULT)) or not clause.body


def length_of(clauses: list[Clause]) -> int:
    return sum(len(clause.words) for clause in clauses)


def denied(clause: Clause) -> Iterator[Word]:
    """The words that a "not" bears on: «не очень помогло», "doesn't seem to work"."""
    reach = 0
    for word in clause.words if clause.traits & t.NOT else ():
        if reach > 0:
            yield word
        reach = _REACH_OF_NOT if word.traits & t.NOT else reach - 1


def denies(clause: Clause, traits: int) -> bool:
    return bool(clause.traits & traits) and any(word.traits & traits for word in denied(clause))


def greets(clauses: list[Clause], traits: int) -> bool:
    """Opens with a greeting, perhaps after whom it is for: «коллеги, всем привет»."""
    for clause in clauses[:3] if traits & t.GREETING else ():
        for word in clause.words:
            if word.traits & t.GREETING:
                return True
            if len(clause.words) > 1 and not word.traits & (t.ROOM | t.OPENER | t.HANDLE):
                return False
    return False
