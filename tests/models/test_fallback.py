import re

from reticent.models.completion import ModelError
from tests.support.bot import HANG, NO_DELAY, OWNER, Model


async def test_a_hung_model_costs_one_deadline_and_is_then_skipped(bot):
    hung, down, good = bot.models = [Model(bot, name) for name in ("hung", "down", "good")]
    hung.script.append(HANG)
    down.script.append(ModelError("HTTP 503"))
    await bot.restart(NO_DELAY)
    for pause in (30, 60, 10):
        await bot.say()
        await bot.wait(pause)

    assert bot.wire.times == [20, 30, 90]
    assert [len(model.prompts) for model in (hung, down, good)] == [2, 1, 2]
    assert re.search(
        r"hung: timeout after 20.0 s, about \d+ tokens\nmodel +down: HTTP 503", await bot.why(1)
    )


async def test_the_owner_hears_once_of_an_outage_and_once_of_its_end(bot):
    bot.model.script.extend([ModelError("unreachable"), "", ModelError("unreachable")])
    for sender in range(5):
        await bot.say(sender=sender)
        await bot.wait(10)
        await bot.restart(crash=True)

    outage, recovery = bot.wire.texts(OWNER)
    assert "All models are failing" in outage
    assert "answers again" in recovery
    assert bot.replied_to() == [4, 5]


async def test_the_owner_hears_of_an_outage_in_their_language(bot):
    await bot.restart('language = "ru"')
    bot.model.script.append(ModelError("HTTP 500"))
    await bot.say()
    await bot.wait(30)

    assert "Ни одна модель не отвечает" in bot.wire.texts(OWNER)[0]
