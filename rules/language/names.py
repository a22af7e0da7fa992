"""Finds the bot's name, and tells talk to the bot from talk about it."""

from collections.abc import Sequence

from reticent.rules.language import traits as t
from reticent.rules.language.clauses import Clause
from reticent.rules.language.lexicon import Lexicon, Word, traits_of
from reticent.rules.language.morphology import name_forms

_LEAD_IN = t.OPENER | t.ACKNOWLEDGES | t.BREAK | t.HANDLE
_SPEAKS_TO = t.YOU | t.ONE_LISTENER | t.IMPERATIVE | t.WH | t.PLEA
_NOT_A_NAME = ~(t.SHAPE | t.TECHNICAL)
_EDGE_WORDS = 24
_NAMES_JUDGED = 8


class Names:
    def __init__(self, lexicon: Lexicon, triggers: Sequence[str]) -> None:
        spelled = [lexicon.split(trigger) for trigger in triggers]
        self._names = sorted(
            ([name_forms(word.text) for word in words] for words in spelled if words),
            key=len,
            reverse=True,
        )
        self._lexicon = lexicon
        self._plain = {words[0].text for words in spelled if words}
        self._first_words = frozenset().union(*(name[0] for name in self._names))

    def find(self, words: list[Word]) -> list[slice]:
        found: list[slice] = []
        if self._first_words.isdisjoint([word.text for word in words]):
            return found
        for start in [n for n, word in enumerate(words) if word.text in self._first_words]:
            if found and start < found[-1].stop:
                continue
            for name in self._names:
                rest = words[start : start + len(name)]
                if len(rest) == len(name) and all(
                    word.text in forms for word, forms in zip(rest, name, strict=True)
                ):
                    found.append(slice(start, start + len(name)))
                    break
        return found

    def call(self, words: list[Word], names: list[slice], in_request: bool) -> bool:
        """Whether any of the names that were found is said to the bot."""
        judged = names[:_NAMES_JUDGED] + names[_NAMES_JUDGED:][-1:]
        return any(self._is_spoken_to(words, name, in_request) for name in judged)

    def _is_spoken_to(self, words: list[Word], name: slice, in_request: bool) -> bool:
        before = words[max(0, name.start - _EDGE_WORDS) : name.start]
        after = words[name.stop : name.stop + _EDGE_WORDS]
        if before and before[-1].traits & t.UNSPACED:
            before = self._lexicon.join_phrases(before)  # Its words are phrases of characters.
        opens = not before or bool(before[-1].traits & t.BREAK)
        closes = not after or bool(after[0].traits & t.BREAK)
        if opens and closes:
            return True  # Set off by punctuation: a vocative.
        if not opens and before[-1].traits & t.ABOUT:
            return False
        if not closes and _is_subject(after):
            return False
        if words[name.start].text not in self._plain:
            return in_request
        if all(word.traits & _LEAD_IN for word in before):
            return True
        if all(word.traits & t.BREAK for word in after):
            # «что умеет Джонни?» ends with the name too, but as the verb's subject.
            return not before[-1].traits & t.THIRD_PERSON or bool(traits_of(before) & t.YOU)
        return in_request


def _is_subject(after: list[Word]) -> bool:
    """Whether a third-person verb follows the name before anything aimed at a listener."""
    if after[0].traits & t.ABOUT_THE_LAST:
        return True
    if after[0].traits & t.AUX and len(after) > 1 and after[1].traits & t.SUBJECT:
        # "Johnny is it up" is a question; "Johnny is a good bot" is not.
        return after[1].text in ("a", "an", "the", "my", "our") and not traits_of(after) & t.QUERY
    for n, word in enumerate(after[:5]):
        if word.traits & (t.BREAK | _SPEAKS_TO | t.SUBJECT | t.MINE | t.THANKS):
            return False
        if word.traits & t.THIRD_PERSON and (n == 0 or not word.text.isascii()):
            # «Джонни упал сервер, что делать?» has another subject.
            return not traits_of(after) & (t.YOU | t.IMPERATIVE | t.TECHNICAL)
    return False


def callouts(clauses: list[Clause]) -> list[str]:
    """Handles, then words placed as a name would be: first, last, capitalised, before a pause."""
    if not clauses:
        return []
    opening = clauses[0].words
    placed = [opening[0], clauses[-1].words[-1]]
    found: list[str] = []
    before_pauses = []
    for clause in clauses:
        if clause.traits & t.HANDLE:
            found += [word.text for word in clause.words if word.traits & t.HANDLE]
        if clause.traits & t.CAPITAL:
            placed += [word for word in clause.words if word.traits & t.CAPITAL]
        if clause.end == t.PAUSE:
            before_pauses.append(clause.words[-1])
    found += [word.text for word in placed + before_pauses if not word.traits & _NOT_A_NAME]
    if opening[0].traits & t.UNSPACED and len(opening) <= _EDGE_WORDS:
        found.append("".join(word.text for word in opening).replace(" ", ""))
    return found
