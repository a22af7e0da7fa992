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
    clause = Clause([], [], 0, True, 0)
    for word in words:
        traits = word.traits
        if not traits & t.BREAK:
            clause.words.append(word)
            clause.traits |= traits
            if clause.body or not traits & _SKIPPED_AT_START or traits & _NEVER_SKIPPED:
                clause.body.append(word)
        elif clause.words:
            clause.end = traits
            clauses.append(clause)
            # «спасибо, а как…» starts afresh, while «думаю, что…» goes on.
            afresh = traits != t.PAUSE or word.text in ":)：）"
            afresh = afresh or (clause.opens_sentence and _is_preamble(clause))
            clause = Clause([], [], 0, afresh, 0)
        elif clauses and traits & t.QUERY:
            clauses[-1].end = t.QUERY
    return [*clauses, clause] if clause.words else clauses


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


def greets(clauses: list[Clause]) -> bool:
    """Opens with a greeting, perhaps after whom it is for: «коллеги, всем привет»."""
    for clause in clauses[:3]:
        for word in clause.words:
            if word.traits & t.GREETING:
                return True
            if len(clause.words) > 1 and not word.traits & (t.ROOM | t.OPENER | t.HANDLE):
                return False
    return False
