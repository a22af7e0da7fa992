async def test_the_budget_lasts_a_local_day(bot):
    await bot.restart("timezone = 'Europe/Berlin'\n[budget]\nreplies_per_day = 2")
    assert [await bot.say(sender=n) for n in range(3)] == ["reply", "reply", "daily_budget"]
    await bot.wait(3599)
    assert await bot.say("/ask время") == "daily_budget"
    await bot.wait(1)

    assert await bot.say() == "reply"
