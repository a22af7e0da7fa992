import pytest

from tests.rules.language.reading import read


@pytest.mark.parametrize(
    ("text", "call", "elsewhere", "verb"),
    [
        ("/summary 2h", "command", False, None),
        ("/summary@other_bot", "none", True, None),
        ("/help@johnny_bot", "mention", False, "help"),
        ("/help", "none", True, "help"),
        ("/mute", "none", False, "mute"),
    ],
)
def test_a_command_that_a_host_may_own_keeps_its_address(text, call, elsewhere, verb):
    reading = read(text)

    assert (reading.call, reading.elsewhere) == (call, elsewhere)
    assert (reading.control and reading.control.verb) == verb
