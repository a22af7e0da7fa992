async def test_only_a_human_lets_bots_be_answered_again(bot):
    await bot.restart("[bots]\nmax_replies = 1")
    assert await bot.say(is_bot=True) == "reply"
    await bot.wait(9000)
    assert await bot.say(is_bot=True, sender=8) == "other_bot"
    await bot.say("привет")

    assert await bot.say(is_bot=True) == "reply"
