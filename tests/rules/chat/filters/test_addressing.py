import pytest


@pytest.mark.parametrize(
    ("text", "normal", "loud"),
    [
        ("кто знает хорошего врача?", "reply", "reply"),
        ("посоветуйте книгу", "reply", "reply"),
        ("how do I boil an egg", "reply", "reply"),
        ("сегодня было очень холодно", "not_addressed", "reply"),
        ("попробуй перезагрузить роутер", "not_addressed", "reply"),
        ("а ты где покупал?", "not_addressed", "reply"),
        ("ахах", "not_addressed", "noise"),
        ("@boris глянешь?", "not_addressed", "not_addressed"),
        ("Борис, когда релиз?", "not_addressed", "not_addressed"),
        ("/ban за флуд и спам", "not_addressed", "not_addressed"),
    ],
)
async def test_modes(bot, text, normal, loud):
    await bot.restart("[gate]\nmode = 'normal'\n[chats.-5.gate]\nmode = 'loud'")
    for chat in (-4, -5):
        await bot.say("ок", chat=chat, sender=2, name="Борис Иванов")

    assert [await bot.say(text, chat=chat) for chat in (-4, -5)] == [normal, loud]
