"""Deleting words for good: one person's, or everyone's old ones.

It goes in short steps between commits, so that the pause in deciding does not grow with the store.
"""

import asyncio
import json
from collections.abc import Collection, Sequence

from reticent.events.base import RECIPIENT, TYPE, type_stream
from reticent.events.digest import LetterComposed
from reticent.store.database import Store
from reticent.store.reader import Reader, open_reader
from reticent.store.scrubbing import LONGEST_DELAY_MS, owe_scrub, scrub_if_due

_DELETED_AT_ONCE = 250  # Each may lie in a page of its own.
_EXPIRED_PAGE = 20_000
_EXPIRED = f"""
    SELECT position, stream, version FROM texts CROSS JOIN events USING (position)
    WHERE position > ?1 AND (texts.at_ms < ?2
        -- Stamped by a clock that was far ahead, yet older than an event that has expired.
        OR texts.at_ms > ?3 AND position < (SELECT max(position) FROM events WHERE at_ms < ?2)
    ) ORDER BY position LIMIT {_EXPIRED_PAGE}
"""
_QUOTES = """
    SELECT position, json_extract(body, '$.quote') AS quote FROM texts
    WHERE instr(body, '"quote":') AND quote IS NOT NULL
"""
_TEXTS = """
    SELECT json_extract(body, '$.text') FROM texts
    WHERE position IN (SELECT value FROM json_each(?))
"""
# A scrub writes every text anew. In a large store that is too much to do after each hour's expiry.
_LARGE_STORE_TEXTS = 50_000


async def words_of(reader: Reader, person: int) -> list[tuple[int, str]]:
    """The position and event type of all that erasing this person removes."""
    async with open_reader(reader.path) as aside:  # Chats wait for their look-ups on `reader`.
        rows = await aside.rows(
            "SELECT position, type, stream, version FROM texts CROSS JOIN events USING (position)"
            " WHERE person = ?",
            person,
        )
        found = [(position, type_) for position, type_, _, _ in rows]
        quoted = {(stream, version) for _, _, stream, version in rows if stream.startswith(TYPE)}
        if quoted:
            for stored in await aside.select(
                "stream GLOB ? AND type = 'letter_composed' AND body IS NOT NULL", f"{RECIPIENT}*"
            ):
                assert isinstance(stored.event, LetterComposed)
                digests = stored.event.digests
                if any((type_stream(d.type), item) in quoted for d in digests for item in d.items):
                    found.append((stored.position, "letter_composed"))
    return found


async def erase(store: Store, positions: Sequence[int]) -> None:
    """Leaves no copy in a free page, in a page's slack, in the write-ahead log or in the index."""
    async with store.erasing:
        await owe_scrub(store, 0)
        await _unquote(store, positions)
        await _delete(store, positions)
        await scrub_if_due(store, 0)


async def expire(
    store: Store, now_ms: int, before_ms: int, owed: Collection[tuple[str, int]]
) -> None:
    """`owed` holds the stream and version of the words that a delivery still needs."""
    async with store.erasing:
        async with open_reader(store.path) as aside:
            ((texts,),) = await aside.rows("SELECT count(*) FROM texts")
            scrub_ms = now_ms + (LONGEST_DELAY_MS if texts > _LARGE_STORE_TEXTS else 0)
            after = 0
            while rows := await aside.rows(_EXPIRED, after, before_ms, now_ms):
                if old := [at for at, stream, version in rows if (stream, version) not in owed]:
                    await owe_scrub(store, scrub_ms)
                    await _delete(store, old)
                after = rows[-1][0]
        await scrub_if_due(store, now_ms)


async def _unquote(store: Store, positions: Sequence[int]) -> None:
    """A reply that picks out part of a message holds a copy of that part."""
    async with open_reader(store.path) as aside:
        quotes = await aside.rows(_QUOTES)
        texts = await aside.rows(_TEXTS, json.dumps(positions)) if quotes else []
    erased = "\0".join(text for (text,) in texts if text)
    copies = await asyncio.to_thread(lambda: [at for at, quote in quotes if quote in erased])
    for start in range(0, len(copies), _DELETED_AT_ONCE):
        await store.write(
            "UPDATE texts SET body = json_remove(body, '$.quote')"
            " WHERE position IN (SELECT value FROM json_each(?))",
            json.dumps(copies[start : start + _DELETED_AT_ONCE]),
        )


async def _delete(store: Store, positions: Sequence[int]) -> None:
    for start in range(0, len(positions), _DELETED_AT_ONCE):
        await store.write(
            "DELETE FROM texts WHERE position IN (SELECT value FROM json_each(?))",
            json.dumps(positions[start : start + _DELETED_AT_ONCE]),
        )
