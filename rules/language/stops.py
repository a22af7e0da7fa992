"""Orders to end a quarrel, and orders to be quiet. Small words inside them change nothing."""

from collections.abc import Iterator, Sequence

from reticent.rules.language import traits as t
from reticent.rules.language.asking import asks_in_words
from reticent.rules.language.clauses import Clause
from reticent.rules.language.lexicon import Word

_SMALL = t.FUNCTION | t.GLUE | t.PLEA | t.OPENER | t.ROOM | t.AGREEMENT | t.HANDLE | t.INSULT
_SMALL |= t.PADDING | t.PAUSE
_NEVER_SMALL = t.NEGATION | t.CONDITION | t.WH | t.PLAN | t.CEASE | t.HUSH
_SPEAKER = frozenset({"я", "i"})
_DESCRIBES = _SPEAKER | {"мне", "нам", "этого", "тут", "там", "как-то", "me", "is", "its", "was"}
_DESCRIBES |= {"are", "youre", "so", "too", "very", "такой", "очень", "у нас"}
_POLITE = frozenset({"может", "можешь", "можно", "can you", "could you", "would you", "will you"})
_THE_BOT = frozenset({"бот", "bot"})
_WORDS_BEFORE = 3
_WORDS_AFTER = 2
_LONGEST_STOP = 20


def is_stop(
    words: list[Word], traits: int, clauses: list[Clause], phrases: Sequence[tuple[str, ...]]
) -> bool:
    """`words` are as written, with no phrases joined; `phrases` are the known stop phrases."""
    if not traits & (t.CEASE | t.STOP | t.STOP_CUE):
        return False
    if any(word.traits & t.STOP for clause in clauses for word in clause.words[:4]):
        return True
    return any(
        _ends_a_quarrel(sentence) or any(_says(sentence, phrase) for phrase in phrases)
        for sentence in _openings(words)
    )


def _openings(words: list[Word]) -> Iterator[list[Word]]:
    """From the start of each clause that could be a stop, to the end of its sentence."""
    start, taken = 0, False
    for n, word in enumerate(words):
        if word.traits & t.BREAK:
            start, taken = n + 1, False
        elif word.traits & (t.CEASE | t.STOP_CUE) and not taken:
            taken = True
            rest = words[start : start + _LONGEST_STOP]
            ends = (n for n, then in enumerate(rest) if then.traits & (t.FULL_STOP | t.QUERY))
            yield rest[: next(ends, None)]


def _is_small(word: Word) -> bool:
    return bool(word.traits & _SMALL and not word.traits & _NEVER_SMALL)


def _says(sentence: list[Word], phrase: tuple[str, ...]) -> bool:
    """The phrase's words in order, near the start, with only small words between them."""
    for start, first in enumerate(sentence[: _WORDS_BEFORE + 1]):
        if first.text in _SPEAKER and first.text != phrase[0]:
            break  # "I don't feed the bot"
        matched = 0
        for word in sentence[start:] if first.text == phrase[0] else ():
            if word.text == phrase[matched]:
                matched += 1
                if matched == len(phrase):
                    return True
            elif not _is_small(word):
                break
    return False


def _ends_a_quarrel(sentence: list[Word]) -> bool:
    """«хватит вам уже спорить», «спорить хватит», "would you two stop the arguing"."""
    core: list[Word] = []
    for word in sentence:
        if len(core) >= 2 and word.traits & t.PAUSE:
            break
        if word.text in _SPEAKER and not core:
            return False
        if word.traits & t.QUARREL or not _is_small(word):
            core.append(word)
    if not 2 <= len(core) <= 2 + _WORDS_AFTER:
        return False
    if any(word.traits & (t.TECHNICAL | t.NEGATION) for word in core):
        return False
    first, second = core[:2]
    if first.traits & t.CEASE:
        return bool(second.traits & t.QUARREL)
    return len(core) == 2 and all(
        (first.traits & t.QUARREL, first.traits & t.INFINITIVE, second.traits & t.CEASE)
    )


def is_hush(clauses: list[Clause], traits: int) -> bool:
    """An order to be quiet, with no object, and with no real request beside it."""
    if not traits & (t.HUSH | t.CEASE):
        return False
    rest = [clause for clause in clauses if not _hushes(clause)]
    if len(rest) == len(clauses):
        return False
    if not traits & t.HUSH:
        # «стоп, не так» and "stop, I meant the other one" only interrupt.
        return all(_pads(word) for clause in rest for word in clause.words)
    return not any(
        not clause.traits & (t.DISMISSAL | t.INSULT | t.SNEER)
        and len(clause.body) > 1
        and (clause.end == t.QUERY or asks_in_words(clause))
        for clause in rest
    )


def _hushes(clause: Clause) -> bool:
    if not clause.traits & (t.HUSH | t.CEASE):
        return False
    if clause.end == t.QUERY and not any(word.text in _POLITE for word in clause.words):
        return False
    if clause.traits & t.DISMISSAL:
        return all(word.traits & t.HUSH or _is_small(word) for word in clause.words)
    return all(word.traits & (t.HUSH | t.CEASE) or _pads(word) for word in clause.words)


def _pads(word: Word) -> bool:
    """A small word that leaves an order an order, as those of «мне хватит» do not."""
    return _is_small(word) and word.text not in _DESCRIBES


def calls_it_bot(clauses: list[Clause]) -> bool:
    return any(word.text in _THE_BOT for clause in clauses for word in clause.words)
