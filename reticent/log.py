"""The log for other programs: every event in order, from where they left off."""

import asyncio
import os
import re
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from reticent.events.base import CHAT, stream_key
from reticent.events.checks import MAX_ID
from reticent.events.errors import InputError
from reticent.store.reader import Stored, open_reader

FOLLOW_SECONDS = 0.2
_NO_PATH = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")  # The other surrogates stand for bytes.


class LogEvent(Struct, frozen=True):
    """`data` is the line that `reticent events` prints. It holds no text or names."""

    position: int
    stream: str
    type: str
    at_ms: int
    data: dict[str, Any]


def line_of(stored: Stored) -> dict[str, Any]:
    place = {"position": stored.position, "stream": stored.stream, "version": stored.version}
    if stored.stream.startswith(CHAT):
        place["chat"] = int(stream_key(stored.stream))
    return place | dict(msgspec.to_builtins(stored.event))


def path_of(field: str, given: object) -> Path:
    name = os.fspath(given) if isinstance(given, os.PathLike) else given
    if not isinstance(name, str) or not name or _NO_PATH.search(name):
        raise InputError(f"`{field}` is not a path")
    return Path(name)


async def read_events(
    db: str | os.PathLike[str], after: int = 0, follow: bool = False
) -> AsyncIterator[LogEvent]:
    """The events past a position. It needs no lock, so it runs beside the store's writer."""
    if type(after) is not int or not 0 <= after <= MAX_ID:
        raise InputError("`after` is a position, from 0 up")
    if type(follow) is not bool:
        raise InputError("`follow` is True or False")
    path = path_of("db", db)
    while True:
        # No connection stays open while the consumer works, since it may never come back.
        async with open_reader(path) as reader:
            page: list[Stored] = await anext(reader.scan(after), [])
        for stored in page:
            line, after = line_of(stored), stored.position
            yield LogEvent(after, stored.stream, line["type"], stored.event.at_ms, line)
        if not page:
            if not follow:
                return
            await asyncio.sleep(FOLLOW_SECONDS)
