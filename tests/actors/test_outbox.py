from itertools import pairwise

from reticent.actors.ports import SendError
from tests.support.bot import ASK, GROUP, NO_DELAY


async def test_a_flood_wait_holds_every_chat_and_a_mute_still_cancels(bot):
    bot.paced = True
    await bot.restart(NO_DELAY)
    bot.wire.faults.append(SendError("FloodWaitError", wait_ms=40_000, holds_every_chat=True))
    for chat in (-1, -2, -3):
        await bot.say(chat=chat)
    await bot.say("/mute", chat=-3, admin=True)
    await bot.wait(60)

    assert bot.wire.times == [40, 40, 40]
    assert await bot.outcome(3, chat=-3) == "cancelled"


async def test_telegrams_rates_hold_when_the_cooldown_is_off(bot):
    bot.paced = True
    await bot.restart(f"{NO_DELAY}[cooldown]\nseconds = 0")
    others = [bot.message(ASK, chat=-n) for n in range(1, 70)]
    await bot.burst([bot.message("/ask x", sender=n) for n in range(25)] + others)
    await bot.wait(200)

    times, overall = [at for at, _ in bot.wire.timeline(GROUP)], bot.wire.times
    assert len(overall) == 94
    assert min(later - earlier for earlier, later in pairwise(times)) >= 1
    assert min(times[n + 20] - times[n] for n in range(5)) >= 60
    assert min(overall[n + 30] - overall[n] for n in range(64)) >= 1
