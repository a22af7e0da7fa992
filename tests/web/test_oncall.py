from tests.support.bot import START
from tests.support.oncall import tags, times
from tests.support.senders import ADMIN, SENDER, http_to


async def test_the_admin_token_snoozes_and_acks(bot):
    async with http_to(bot) as http:
        status, snoozed = await http("/v1/snooze", {"type": "booking", "seconds": 600}, ADMIN)
        await bot.notify("one", priority="high")
        await bot.wait(100)
        _, ended = await http("/v1/snooze", {"type": "booking", "seconds": 0}, ADMIN)
        _, acked = await http("/v1/ack", None, ADMIN)
        await bot.notify("one", priority="high")
        await bot.wait(5000)

    assert (status, snoozed["until"], ended["until"], ended["held"]) == (200, START + 600, None, 1)
    assert (acked["acknowledged"], times(bot)) == (1, [100])


async def test_a_sender_or_a_bad_body_changes_nothing(bot):
    async with http_to(bot) as http:
        for path, body, token, expected, cause in [
            ("/v1/snooze", {"type": "t", "seconds": 1}, SENDER, 401, "token"),
            ("/v1/ack", {}, SENDER, 401, "token"),
            ("/v1/snooze", {"type": "t"}, ADMIN, 400, "missing `seconds`"),
            ("/v1/snooze", {"type": "t", "seconds": "2h"}, ADMIN, 400, "`seconds`"),
            ("/v1/snooze", {"type": "t", "seconds": -1}, ADMIN, 400, "`seconds`"),
            ("/v1/ack", {"typ": "t"}, ADMIN, 400, "`typ`"),
        ]:
            status, answer = await http(path, body, token)
            assert (status, cause in answer["error"]) == (expected, True), answer

    assert not {"snoozed", "acked"} & set(await tags(bot))
