import pytest

from tests.rules.language.reading import phrases, read

GREETINGS = """
Привет! | Коллеги, всем добрый вечер, есть вопрос | Доброго времени суток | Джонни, здравствуй
hi all, quick one | Good morning folks | Team, hello
"""


@pytest.mark.parametrize("text", phrases(GREETINGS))
def test_a_message_opens_with_a_greeting(text):
    assert read(text).greets


@pytest.mark.parametrize("text", ["передай привет маме", "it prints hello", "добрый совет", ""])
def test_a_greeting_further_in_is_none(text):
    assert not read(text).greets
