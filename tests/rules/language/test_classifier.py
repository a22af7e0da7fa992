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
