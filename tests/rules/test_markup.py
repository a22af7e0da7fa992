from hypothesis import given
from hypothesis import strategies as st

from reticent.rules.markdown import pieces_of


@given(
    st.lists(st.sampled_from(["😀" * 1500, "x" * 3000, " ", "\n", "word"]), max_size=8),
    st.booleans(),
)
def test_splitting_loses_nothing_and_fits(chunks, as_code):
    text = "".join(chunks)

    pieces = pieces_of(f"```py\n{text}\n```" if as_code else text)

    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())
    for piece in pieces:
        assert 0 < len(piece.text.encode("utf-16-le")) <= 2 * 4096
        assert [(e.start, e.end) for e in piece.entities] == [(0, len(piece.text))] * as_code


def test_past_telegrams_limit_of_entities_the_links_are_kept():
    (piece,) = pieces_of("**a** " * 120 + "[docs](https://example.org/)")

    assert len(piece.entities) == 100
    assert piece.entities[-1].detail == "https://example.org/"
