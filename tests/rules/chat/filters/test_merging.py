from tests.support.bot import ASK


async def test_an_album_shares_one_reply(bot):
    parts = [
        bot.message(text, album=7, media="photo", reply_to_bot=True)
        for text in ("", "что тут?", "и тут?")
    ]

    assert await bot.burst(parts) == ["noise", "reply", "merged"]


async def test_a_burst_shares_one_reply_that_sees_all_of_it(bot):
    await bot.restart("[merge]\nseconds = 3")
    decisions = []
    for text in (ASK, "тот, что у nginx", "на втором сервере"):
        decisions.append(await bot.say(text))
        await bot.wait(2)
    await bot.wait(2)

    assert [*decisions, await bot.say()] == ["reply", "merged", "merged", "reply"]
    assert "у nginx\nна втором" in bot.model.prompts[0].question
