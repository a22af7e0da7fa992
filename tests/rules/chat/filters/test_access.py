from tests.support.bot import OWNER


async def test_a_live_bot_serves_only_allowed_chats_and_keeps_no_other_text(bot):
    bot.live = True
    await bot.restart("[access]\nchats = [-2]")

    assert [await bot.say(chat=chat) for chat in (-2, OWNER, 5)] == [
        "reply",
        "reply",
        "chat_not_allowed",
    ]
    assert await bot.say("/allow", admin=True) == "chat_not_allowed"
    assert (await bot.story()).words is None
    assert await bot.say("/allow", sender=OWNER) == "control"
    assert await bot.say() == "reply"
