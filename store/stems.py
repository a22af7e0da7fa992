"""The word stems that a text is found by, in Russian and English."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import normalize

import Stemmer

VERSION = f"1 {Stemmer.version()}"  # An index that was made by another is built again.
MAX_CHARS = 8_192  # Twice Telegram's longest message.

_LONGEST_WORD = 64
# A mention or a command says whom a message is for, not what it is about.
_WORD = re.compile(r"(?<!\S)(?:@\w+|/\w+(?:@\w+)?(?!\S))|([^\W_]+)")
_RUSSIAN, _ENGLISH = Stemmer.Stemmer("russian", 0), Stemmer.Stemmer("english", 0)
_FUNCTION_WORDS = """
    about after again all also am an and any are as at be because been before but by can could did
    didn do does doesn don for from get had has have he her here hi him his how if in into is isn
    it its just know ll me more my no not now of ok on or our please re say said she should so some
    tell than thanks that the their them then there these they this those to too told us ve very
    was we were what when where which who why will with would yes you your
    без бы был была были было быть вам вас ваш ведь во вот все всех вы где да даже для до его ее ей
    если есть еще же за зачем здесь из или им их как какая какие какое какой когда кто куда ли мне
    меня мог может можно мое мои мой моя мы на над надо нам нас наш не нет ни но ну об он она они
    оно от очень по под подскажи пожалуйста почему при привет про скажи со спасибо так такое там
    тебе тебя то тоже только тут ты уже чем что чтобы эта эти это этого этом этот
"""
_UNSEARCHED = frozenset(_FUNCTION_WORDS.split())


def stems_of(text: str) -> list[str]:
    """Each stem once, in the order of the text."""
    return list(dict.fromkeys(map(_stem, _words(text))))


def _words(text: str) -> Iterator[str]:
    folded = normalize("NFKC", text[:MAX_CHARS]).casefold().replace("ё", "е")
    for word in _WORD.findall(folded):
        if 1 < len(word) <= _LONGEST_WORD and word not in _UNSEARCHED:
            yield word


@lru_cache(20_000)
def _stem(word: str) -> str:
    return str((_ENGLISH if word.isascii() else _RUSSIAN).stemWord(word))
