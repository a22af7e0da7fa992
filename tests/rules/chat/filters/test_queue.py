async def test_the_queue_is_bounded_and_its_tail_expires(bot):
    await bot.restart("[cooldown]\nseconds = 200\nmax_queue = 3")
    decisions = await bot.burst([bot.message("/ask время", sender=n) for n in range(4)])
    await bot.wait(1000)

    assert decisions[3] == "queue_full"
    assert [await bot.outcome(id) for id in (1, 2, 3)] == ["reply", "reply", "expired"]
