from reticent.actors.ports import SendError
from tests.support.bot import GROUP, NO_DELAY


async def test_a_lost_answer_and_a_crash_still_send_once(bot):
    await bot.restart(NO_DELAY)
    bot.wire.faults.append(SendError("timeout", maybe_shown=True))
    await bot.say()
    await bot.restart(crash=True)
    await bot.wait(30)

    assert [bot.replied_to(), len(bot.model.prompts)] == [[1], 1]
    assert (await bot.story()).end.sent_ids == (1_000_000,)


async def test_a_long_reply_resumes_at_the_part_that_failed(bot):
    bot.model.script.append("раз " * 1000 + "два " * 1000)
    bot.wire.faults.extend([None, SendError("ServerError")])
    await bot.say()
    await bot.wait(30)

    assert " ".join(bot.wire.texts(GROUP)) == ("раз " * 1000 + "два " * 1000).strip()
    assert bot.replied_to() == [1, None]
