import pytest

from tests.rules.language.reading import read


@pytest.mark.parametrize(
    ("text", "call", "elsewhere"),
    [
        ("/summary 2h", "command", False),
        ("/summary@other_bot", "none", True),
        ("/help@johnny_bot", "mention", False),
        ("/help", "none", True),
        ("/mute", "none", False),
    ],
)
def test_a_command_that_a_host_may_own_keeps_its_address(text, call, elsewhere):
    reading = read(text)

    assert (reading.call, reading.elsewhere) == (call, elsewhere)


@pytest.mark.parametrize(
    ("text", "lowercase"),
    [("а где?", True), ("А где?", False), ("https://example.org тут", False), ("", False)],
)
def test_a_link_is_no_offhand_opening(text, lowercase):
    assert read(text).lowercase is lowercase


def test_a_setback_is_a_reaction_and_a_greeting_is_none():
    assert read("Перезапускал, не помогло").reacts
    assert read("ну и ладно тогда").reacts
    assert not read("Всем привет").reacts
