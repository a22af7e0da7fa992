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
