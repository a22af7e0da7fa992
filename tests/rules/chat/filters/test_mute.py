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


async def silent_topics(bot):
    return [t for t in (None, 5, 6) if await bot.say(topic=t, sender=bot.last_id + 10) == "muted"]


@pytest.mark.parametrize(
    ("orders", "muted"),
    [
        ([("/mute here", 5)], [5]),
        ([("/mute 2h here", None)], [None]),
        ([("/mute", 5)], [None, 5, 6]),
        ([("/mute here", 5), ("/mute here", 6), ("/unmute here", 6)], [5]),
        ([("/mute here", 5), ("/unmute", 6)], []),
        ([("/mute", 5), ("/unmute here", 6)], [None, 5]),
        ([("/mute", 5), ("/unmute here", 6), ("/mute", 5)], [None, 5, 6]),
        ([("/mute", 5), ("/mute 1s here", 6)], [None, 5, 6]),
        ([("/mute 1s here", 5)], []),
    ],
)
async def test_here_means_that_topic_alone(bot, orders, muted):
    for text, topic in orders:
        await bot.say(text, topic=topic, admin=True)
    await bot.restart(down_for=2)

    assert await silent_topics(bot) == muted


async def test_a_topics_mute_cancels_only_its_own_replies(bot):
    await bot.say(topic=5)
    await bot.say(topic=6, sender=2)
    await bot.say("/mute here", topic=5, admin=True)
    await bot.wait(30)

    assert [await bot.outcome(1), await bot.outcome(2)] == ["cancelled", "reply"]
