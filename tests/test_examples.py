"""The example filter and writer, named in a config as the manual shows."""

import pytest

from reticent.plugins import veto_for
from tests.support.bot import GROUP

OWN_CODE = """
gate.filters = ["examples.own_code:no_prices"]
answer.writer = "examples.own_code:from_the_faq"
"""


@pytest.fixture
async def faq_bot(bot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faq").mkdir()
    (tmp_path / "faq/ssh.md").write_text("ssh port\nIt is **22**.")
    await bot.restart(OWN_CODE)
    bot.veto = veto_for(bot.system.policy)
    await bot.restart()
    return bot


@pytest.mark.parametrize(
    ("text", "outcome", "sent"),
    [
        ("/ask which port does ssh use?", "reply", ["It is 22."]),
        ("/ask which port does ftp use?", "model_declined", []),
        ("/ask the price of the ssh port", "custom", []),
    ],
)
async def test_it_answers_from_a_folder_of_pages(faq_bot, text, outcome, sent):
    await faq_bot.say(text)
    await faq_bot.wait(30)

    assert (await faq_bot.outcome(), faq_bot.wire.texts(GROUP)) == (outcome, sent)
    assert faq_bot.model.prompts == []
