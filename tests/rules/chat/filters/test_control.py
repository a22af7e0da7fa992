from tests.support.bot import GROUP, START


async def test_a_stale_command_acts_without_an_answer(bot):
    await bot.say("/mode loud", admin=True, at=START - 9000)
    await bot.wait(30)

    assert bot.wire.posts == []
    assert await bot.say("сегодня отличная погода") == "reply"


async def test_why_and_status_answer_once_a_minute_in_the_chats_language(bot):
    await bot.say("кто идёт обедать?")
    await bot.say("/why", reply_to=1, sender=2)
    await bot.say("/status")
    await bot.wait(60)
    await bot.say("anyone for lunch?")
    await bot.say("/why")
    await bot.wait(60)
    await bot.say("/status")

    russian, english, status = bot.wire.texts(GROUP)
    assert russian == "Молчу: not_addressed\nОбращались не к боту."
    assert english.startswith("Silent: not_addressed\nIt was not addressed to the bot.")
    assert "0 of the last 50" in status
    assert bot.model.prompts == []
