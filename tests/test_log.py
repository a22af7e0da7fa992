import asyncio
from contextlib import aclosing

from reticent import read_events
from tests.support.bot import GROUP


async def test_a_consumer_resumes_where_it_left_off_beside_the_writer(bot):
    await bot.say("a secret word")
    first = [event async for event in read_events(bot.path)]
    await bot.say("another")

    rest = [event async for event in read_events(bot.path, after=first[-1].position)]

    assert [event.position for event in first + rest] == list(range(1, len(first) + 2))
    assert (rest[0].type, rest[0].data["chat"], rest[0].data["id"]) == ("decided", GROUP, 2)
    assert "secret" not in str(first)


async def test_a_follower_gets_what_is_written_later(bot):
    await bot.settle()
    end = (await bot.reader.last())[0]
    async with aclosing(read_events(bot.path, after=end, follow=True)) as events:
        following = asyncio.ensure_future(anext(events))
        await bot.say("hello")

        assert (await following).position == end + 1
