import tracemalloc

from reticent.events.policy import ExtraWords
from reticent.rules.language import lexicon
from reticent.rules.language.morphology import lemmas_of
from tests.rules.language.reading import read


def test_long_words_are_not_kept():
    read("warm")
    tracemalloc.start()
    for n in range(200):
        word = f"{n}{'xy' * 2000}"
        read(word)
        lemmas_of(word)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert kept < 100_000  # The words alone weigh 800,000 bytes.


def test_only_so_many_words_are_kept(monkeypatch):
    monkeypatch.setattr(lexicon, "CACHED_WORDS", 10)
    split = lexicon.Lexicon(ExtraWords()).split
    [first] = split("nginx")
    assert split("nginx")[0] is first

    split(" ".join(f"w{n}" for n in range(10)))

    [again] = split("nginx")
    assert again == first and again is not first
