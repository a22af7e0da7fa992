"""The pages across chats: the chats themselves, the totals, the marks and the digests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from reticent.audit.lookup import chat_titles
from reticent.audit.marks import judged, tally, with_stories
from reticent.audit.notifications import letter_of
from reticent.audit.stats import report
from reticent.audit.totals import total_of
from reticent.audit.waiting import snoozes, waiting
from reticent.events.base import RECIPIENT, chat_stream
from reticent.events.errors import InputError
from reticent.rules.chat.marks import Ruling
from reticent.store.reader import Reader
from reticent.store.search import last_active, nearest_of_type
from reticent.web.dashboard.asked import Asked
from reticent.web.dashboard.chat import OUTCOMES
from reticent.web.plot import bars_of

T = TypeVar("T")

PAGE_ROWS = 100
PAGE_DIGESTS = 50


@dataclass(frozen=True)
class _Rows(Generic[T]):
    rows: Sequence[T]
    number: int
    pages: int
    in_all: int


def _paged(everything: Sequence[T], asked: Asked) -> _Rows[T]:
    number, pages = asked.number("page") or 1, max(1, -(-len(everything) // PAGE_ROWS))
    if not 1 <= number <= pages:
        raise InputError(f"there is no page {number}: the last is {pages}")
    rows = everything[(number - 1) * PAGE_ROWS : number * PAGE_ROWS]
    return _Rows(rows, number, pages, len(everything))


async def chats(reader: Reader, asked: Asked) -> dict[str, Any]:
    """The most recently active first."""
    titles, wanted = await chat_titles(reader), asked.text("q").casefold()
    ids = [id_ for id_, title in titles.items() if wanted in f"{title or ''} {id_}".casefold()]
    streams = await last_active(reader, [chat_stream(id_) for id_ in ids])
    active = {id_: streams[chat_stream(id_)] for id_ in ids}
    page = _paged(sorted(ids, key=lambda id_: -active[id_]), asked)
    period = asked.presets((await reader.last())[1])["30 days"]
    numbers = await report(reader, period.timezone, None, period.since_ms, period.until_ms)
    return {
        "page": page,
        "titles": titles,
        "active": active,
        "period": period,
        "numbers": numbers.chats,
    }


async def totals(reader: Reader, asked: Asked) -> dict[str, Any]:
    """Across all chats there is much to add up, so the period is 30 days unless one is given."""
    presets, chat = asked.presets((await reader.last())[1]), asked.number("chat")
    period = asked.period if asked.period.first or asked.period.last else presets["30 days"]
    numbers = await report(reader, period.timezone, chat, period.since_ms, period.until_ms)
    busiest = sorted(numbers.chats.items(), key=lambda pair: -pair[1].messages)
    dates = sorted(numbers.dates.keys() | numbers.flow.keys(), reverse=True)
    return {
        "chat": chat,
        "period": period,
        "presets": presets,
        "outcomes": OUTCOMES,
        "titles": await chat_titles(reader),
        "totals": numbers.total,
        "flow": total_of(numbers.flow.values()),
        "bars": bars_of(numbers.dates),
        "chats": busiest[:PAGE_ROWS],
        "more_chats": len(busiest[PAGE_ROWS:]),
        "page": _paged(dates, asked),
        "numbers": numbers,
    }


async def marks(reader: Reader, asked: Asked) -> dict[str, Any]:
    period, ruling = asked.period, asked.choice("ruling", list(Ruling))
    found = await judged(reader, asked.number("chat"), period.since_ms, period.until_ms)
    page = _paged([one for one in found if ruling in ("", one.ruling)], asked)
    return {
        "page": page,
        "marked": await with_stories(reader, page.rows),
        "rulings": tally(found),
        "titles": await chat_titles(reader),
        "outcomes": OUTCOMES,
    }


async def digests(reader: Reader, asked: Asked) -> dict[str, Any]:
    before, after = asked.number("before"), asked.number("after")
    streams = [head.name for head in await reader.streams(RECIPIENT)]
    found = await nearest_of_type(
        reader, streams, "letter_composed", PAGE_DIGESTS + 1, before, after
    )
    shown = sorted(found[:PAGE_DIGESTS], key=lambda stored: -stored.position)
    more = found[PAGE_DIGESTS - 1].position if len(found) > PAGE_DIGESTS else None
    older, newer = (more, before and before - 1) if after is None else (after + 1, more)
    return {
        "waiting": await waiting(reader, asked.policy, asked.now_ms),
        "snoozes": await snoozes(reader, asked.now_ms),
        "letters": [await letter_of(reader, stored) for stored in shown],
        "older": older,
        "newer": newer,
    }
