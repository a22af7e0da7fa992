import pytest

from tests.support.bot import NO_DELAY


@pytest.mark.parametrize(
    ("pause", "others", "text", "fields", "addressed"),
    [
        (5, 0, "а подешевле где найти?", {}, "intent"),
        (119, 0, "а подешевле где найти?", {}, "intent"),
        (30, 4, "what about the other one?", {}, "intent"),
        (121, 0, "а подешевле где найти?", {}, "none"),
        (5, 0, "а подешевле где найти?", {"sender": 2}, "none"),
        (5, 0, "а подешевле где найти?", {"topic": 3}, "none"),
        (5, 1, "Борис, а где подешевле?", {}, "none"),
        (5, 1, "а подешевле где найти?", {"reply_to": 2}, "none"),
    ],
)
async def test_a_follow_up_needs_no_name(bot, pause, others, text, fields, addressed):
    await bot.restart(NO_DELAY)
    await bot.say()
    for _ in range(others):
        await bot.say("обсуждаем обед", sender=5, name="Борис")
    await bot.wait(pause)

    await bot.say(text, **fields)

    assert (await bot.story()).outcome.addressed == addressed


@pytest.mark.parametrize("setting", ["enabled = false", "threshold = 0.99"])
async def test_intent_can_be_turned_down(bot, setting):
    await bot.restart(f"{NO_DELAY}[intent]\n{setting}")
    await bot.say()

    assert await bot.say("а подешевле где найти?") == "not_addressed"


async def test_why_shows_the_intent_score_and_its_features(bot):
    await bot.restart(NO_DELAY)
    await bot.say()
    await bot.say("а подешевле где найти?")

    assert "against 0.6 (first since answered +" in await bot.why()
