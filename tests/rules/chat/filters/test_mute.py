import pytest

from tests.support.bot import OWNER, START


@pytest.mark.parametrize(
    ("command", "fields", "muted_for"),
    [
        ("/mute", {"admin": True}, 3600),
        ("/mute 1h 30m", {"admin": True}, 5400),
        ("/mute@johnny_bot 2 мин", {"sender": OWNER, "reply_to": 404}, 120),
        ("/mute", {"admin": True, "at": START - 3000}, 600),
        ("/mute", {}, 0),
        ("/mute soon", {"admin": True}, 0),
        ("/mute @troll", {"admin": True}, 0),
        ("/mute", {"admin": True, "reply_to": 404}, 0),
        ("/mute@other_bot", {"admin": True}, 0),
    ],
)
async def test_mute(bot, command, fields, muted_for):
    await bot.say(command, **fields)
    await bot.restart(crash=True)
    if muted_for:
        await bot.wait(muted_for - 1)
        assert await bot.say("/ask время") == "muted"
        await bot.wait(1)

    assert await bot.say() == "reply"


async def test_mute_cancels_what_waits_and_unmute_ends_it(bot):
    await bot.say()
    await bot.say("/mute", admin=True)
    await bot.say("/unmute", admin=True)
    await bot.wait(30)

    assert await bot.outcome(1) == "cancelled"
    assert bot.replied_to() == [2, 3]
    assert await bot.say() == "reply"
