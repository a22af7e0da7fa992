import re

from reticent.audit.notifications import why_digest, why_notification
from tests.support.bot import OWNER


async def test_a_huge_digest_fits_and_why_lists_the_rest(bot):
    await bot.notify("🏝 huge", body="x" * 60_000)
    for n in range(400):
        await bot.notify(f"🏝 Villa {n} was updated")
    pending, _ = await why_notification(bot.reader, "booking:7", bot.system.policy)
    await bot.wait(100)

    (text,) = bot.wire.texts(OWNER)
    more, digest = re.search(r"and (\d+) more. In full: reticent why --digest (\S+)", text).groups()
    assert len(text.encode("utf-16-le")) <= 2 * 4096
    assert text.count("•") + int(more) == 401
    assert len((await why_digest(bot.reader, digest, bot.system.policy))[1]["items"]) == 401
    assert "due at 21:00:45 with 401 in it" in pending
