"""What a clause says of how things went: it failed, something is broken, or all is well."""

from itertools import pairwise

from reticent.rules.language import traits as t
from reticent.rules.language.clauses import Clause, denied, denies

MAY_GO_WRONG = t.NEGATION | t.TROUBLE | t.FAILED | t.SAME | t.STILL | t.CEASED | t.STATUS
MAY_SETTLE = t.SETTLED | t.ACHIEVED

_I = frozenset({"я", "мы", "i", "we", "im"})
_YOU = frozenset({"ты", "вы", "у тебя", "you", "u", "youre"})
_THEY = frozenset({"он", "она", "они", "никто", "люди", "кто-то", "кто-нибудь"})
_THEY |= {"he", "she", "they", "nobody", "people", "someone", "anyone"}
_MAYBE = frozenset({"может", "могут", "can", "could", "might", "may", "would", "should", "will"})
_FILLS = t.GLUE | t.FUNCTION | t.ACKNOWLEDGES | t.NOW | t.HANDLE
_NOTHING_NEW = _FILLS | t.SAME | t.STILL | t.NEGATION | t.ISSUE
_SHORT_CLAUSE = 5


def is_setback(clause: Clause) -> bool:
    """The answer failed or was not understood: «не помогло», «не понял», "same error"."""
    traits = clause.traits
    if not traits & MAY_GO_WRONG or not _is_own_news(clause) or _trouble_is_gone(clause):
        return False
    if traits & t.FAILED and len(clause.body) <= _SHORT_CLAUSE:
        return True
    if denies(clause, t.GRASPS):
        return not _has_subject(clause, _THEY)
    if denies(clause, t.WORKS):
        return not _has_subject(clause, _I) and any(
            word.traits & t.WORKS and not word.traits & (t.INFINITIVE | t.PLAN)
            for word in denied(clause)
        )
    if traits & (t.SAME | t.STILL) and traits & (t.TROUBLE | t.STATUS):
        return True
    # «всё так же», "still nothing"
    is_bare = all(word.traits & _NOTHING_NEW for word in clause.words)
    if is_bare and not traits & t.ACKNOWLEDGES and len(clause.words) > 1:
        return bool(traits & t.SAME or (traits & t.STILL and traits & t.NEGATION))
    return len(clause.words) <= 2 and _refuses(clause)


def is_fault(clause: Clause, technical: bool) -> bool:
    """A report that something is broken. `technical` says that the subject is known to be so."""
    traits = clause.traits
    if not traits & MAY_GO_WRONG or not _is_own_news(clause) or _trouble_is_gone(clause):
        return False
    if traits & t.WAS or any(word.text in _MAYBE for word in clause.body[1:] if not traits & t.NOT):
        return False  # «ошибка была в конфиге» explains, and "it may crash" warns.
    is_met = bool(traits & (t.PRINTS | t.MINE | t.SAME | t.STILL | t.NOW))
    if traits & (t.ERROR | t.STATUS) and is_met:
        return True
    if not technical:
        return False
    if traits & t.TROUBLE or (traits & t.STATUS and traits & t.TECHNICAL):
        return True
    return _refuses(clause) or is_setback(clause) and not traits & t.GRASPS or _has_ceased(clause)


def _refuses(clause: Clause) -> bool:
    """A thing does not do what it should: «не запускается», "won't boot"."""
    if _has_subject(clause, _I):
        return False
    return any(
        word.traits & t.NOT
        and not then.traits & (t.KNOWS | t.FUNCTION)
        and ((word.traits | then.traits) & t.BEHAVES or then.text.endswith("ing"))
        for word, then in pairwise(clause.words)
    )


def _has_ceased(clause: Clause) -> bool:
    """«перестал принимать», "stopped accepting"."""
    return not _has_subject(clause, _I) and any(
        word.traits & t.CEASED and (then.traits & t.INFINITIVE or then.text.endswith(("ing", "s")))
        for word, then in pairwise(clause.words)
    )


def _is_own_news(clause: Clause) -> bool:
    """Not a supposition, a judgement of the listener, or what the thanks are for."""
    if clause.traits & t.CONDITION or _has_subject(clause, _YOU):
        return False
    if clause.traits & t.ONE_LISTENER and not clause.traits & t.YOU:
        return False
    return (
        not clause.traits & t.GRATITUDE
        or not any(word.text in ("for", "за") for word in clause.words)
        or bool(clause.traits & (t.NOT | t.STILL | t.CONTRAST))
    )


def _has_subject(clause: Clause, subjects: frozenset[str]) -> bool:
    """Looks only before a negation, as "you" is the object in "I don't follow you"."""
    for word in clause.words:
        if word.text in subjects:
            return True
        if word.traits & (t.NOT | t.MINE):
            break
    return False


def _trouble_is_gone(clause: Clause) -> bool:
    """«ошибка ушла», «больше не падает», "no more errors", "that fixed the crash"."""
    traits = clause.traits
    if not traits & t.TROUBLE or traits & t.STILL:
        return False
    if traits & (t.GONE | MAY_SETTLE):
        return not traits & t.NEGATION
    if any(word.traits & t.TROUBLE and word.traits & t.NEGATION for word in clause.words):
        return False  # «не могу»
    if traits & t.NOT:
        return any(a.traits & t.NOT and b.traits & t.TROUBLE for a, b in pairwise(clause.words))
    return bool(traits & (t.NEGATION | t.CEASED))


def is_good_news(clause: Clause) -> bool:
    """«теперь всё собирается» is not known to be good, but «заработало» and "no errors" are."""
    traits = clause.traits
    if traits & (t.CONDITION | t.PARTLY | t.STILL):
        return False
    if traits & t.TROUBLE:
        return _trouble_is_gone(clause)
    return not traits & t.NEGATION and any(
        word.traits & (t.WORKS | MAY_SETTLE) and not word.traits & (t.INFINITIVE | t.ORDER)
        for word in clause.words
    )


def settles(clause: Clause) -> bool:
    """The sender's own problem is over, or the question is withdrawn."""
    traits = clause.traits
    if not traits & MAY_SETTLE or clause.end == t.QUERY:
        return False
    if traits & (t.NEGATION | t.CONDITION | t.PARTLY | t.STILL | t.PLAN):
        return False
    if _has_subject(clause, _THEY) or _has_subject(clause, _YOU):
        return False
    if clause.body and clause.body[0].traits & (t.WH | t.WISH | t.AUX):
        return False
    return bool(traits & t.SETTLED) or all(
        word.traits & (t.ACHIEVED | t.ISSUE | _FILLS) for word in clause.words
    )


def since_settled(clauses: list[Clause], traits: int) -> list[Clause] | None:
    """The clauses after the last that settles the matter, if one does."""
    for n in reversed(range(len(clauses) if traits & MAY_SETTLE else 0)):
        if settles(clauses[n]):
            return clauses[n + 1 :]
    return None


def is_solved(clauses: list[Clause], traits: int) -> bool:
    """Settled, with no "but" after it."""
    later = since_settled(clauses, traits)
    return later is not None and not any(
        clause.traits & (t.CONTRAST | t.STILL | t.PARTLY) and not clause.traits & t.GRATITUDE
        for clause in later
    )
