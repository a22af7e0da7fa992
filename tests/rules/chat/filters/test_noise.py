import pytest


@pytest.mark.parametrize(
    ("bot_said", "answer", "expected"),
    [
        ("Команду на что?", "nginx", "reply"),
        ("Перезапустить?", "нет", "reply"),
        ("Команду на что?", "спасибо", "noise"),
        ("Команду на что?", "ахах", "noise"),
        ("Вот команда.", "nginx", "noise"),
    ],
)
async def test_a_short_answer_to_the_bots_question(bot, bot_said, answer, expected):
    bot.model.script.append(bot_said)
    await bot.say()
    await bot.wait(10)

    assert await bot.say(answer) == expected


SENSES = """
transcription = { name = "ears", base_url = "http://127.0.0.1:9/v1" }
models = [{ name = "model", base_url = "http://127.0.0.1:9/v1", vision = true }]
"""


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"media": "voice", "reply_to_bot": True}, "reply"),
        ({"media": "voice"}, "not_addressed"),
        ({"media": "photo", "chat": 1}, "reply"),
        ({"media": "text", "chat": 1}, "reply"),
        ({"media": "photo", "text": "Johnny"}, "reply"),
        ({"media": "photo", "reply_to_bot": True}, "noise"),
        ({"media": "photo", "chat": 1, "text": "thanks"}, "noise"),
        ({"media": "sticker", "chat": 1}, "noise"),
    ],
)
async def test_media_with_no_caption_passes_only_where_the_bot_can_open_it(bot, fields, expected):
    assert await bot.say(**{"text": ""} | fields) != "reply"
    await bot.restart(SENSES, down_for=7200)

    assert await bot.say(**{"text": ""} | fields) == expected


async def test_a_screenshot_that_the_bot_asked_for_passes(bot):
    await bot.restart(SENSES)
    bot.model.script.append("Could you send a screenshot?")
    await bot.say()
    await bot.wait(30)

    assert await bot.say("", media="photo", reply_to_bot=True, sender=2) == "noise"
    assert await bot.say("", media="photo", reply_to_bot=True) == "reply"
    assert "media that the bot can open" in await bot.why()
