import pytest

from reticent.events.base import chat_stream
from reticent.store.search import Query, following
from tests.support.bot import GROUP


@pytest.mark.parametrize("page", [2, 1000], ids=["a long stretch", "a short one"])
@pytest.mark.parametrize("types", [(), ("decided",), ("muted",)])
async def test_following_a_chat_gives_its_events_between_two_positions(
    bot, monkeypatch, page, types
):
    monkeypatch.setattr("reticent.store.search.PAGE", page)
    for n in range(30):
        await bot.say(chat=GROUP - n % 2, sender=n + 1)
    stream, (end, _) = chat_stream(GROUP), await bot.reader.last()
    rows = await bot.reader.rows("SELECT position, type FROM events WHERE stream = ?", stream)
    after, until = sorted(rows)[2][0], sorted(rows)[-3][0]

    pages = following(bot.reader, Query(stream=stream, types=types), after, until)

    expected = [at for at, type_ in rows if after < at <= until and type_ in (types or [type_])]
    assert [stored.position async for found in pages for stored in found] == sorted(expected)
    assert until - after > 20 and until < end
