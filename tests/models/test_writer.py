import pytest

from reticent.events.errors import ConfigError
from reticent.models.completion import ModelError
from tests.models.conftest import prompt_for
from tests.support.bot import GROUP, OWNER, Model

TABLES = "".join(
    f"[[models]]\nname = '{name}'\nbase_url = 'http://127.0.0.1/v1'\n" for name in ("model", "big")
)


async def test_each_chat_has_its_own_persona_caps_and_models(bot, tmp_path):
    (persona := tmp_path / "pirate.txt").write_text("You are a pirate.", "utf-8-sig")
    bot.models.append(big := Model(bot, "big"))
    own = f"persona = '{persona}', normal_tokens = 50, models = ['big']"
    await bot.restart(f"chats.-2.answer = {{ {own} }}\n{TABLES}")
    await bot.say(chat=-2)

    usual, (pirates,) = await prompt_for(bot), big.prompts

    assert (pirates.system.startswith("You are a pirate.\n"), pirates.max_tokens) == (True, 50)
    assert ("pirate" in usual.system, usual.max_tokens) == (False, 500)


async def test_a_chats_missing_persona_stops_the_start_and_is_named(bot):
    with pytest.raises(ConfigError, match='`chats."-2".answer.persona`: gone.txt'):
        await bot.restart("chats.-2.answer.persona = 'gone.txt'")


async def test_one_chats_outage_is_told_once_while_others_are_answered(bot):
    bot.models.append(big := Model(bot, "big"))
    big.script.extend([ModelError("unreachable")] * 2)
    await bot.restart(f"chats.-2.answer.models = ['big']\n{TABLES}")
    for chat in (-2, GROUP, -2, GROUP):
        await bot.say(chat=chat)
        await bot.wait(20)

    assert ["All models (big) are failing" in told for told in bot.wire.texts(OWNER)] == [True]
    assert len(bot.wire.texts(GROUP)) == 2
