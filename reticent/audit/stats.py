"""The numbers of a period, for `stats`, the dashboard and the owner's `/stats` alike."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from reticent.audit.summing import Day, Days, edition
from reticent.audit.totals import Totals
from reticent.events.base import CHAT, chat_stream, stream_key
from reticent.store.reader import Reader
from reticent.store.search import Query, at_positions, between_versions, following
from reticent.store.totals import days_between

__all__ = ["Report", "Totals", "report", "statistics", "total_of"]


@dataclass(frozen=True)
class Report:
    days: dict[tuple[int, str], Day]  # By chat and date, in that order.
    flow: dict[str, Totals]  # Notifications and digests, by date.

    @cached_property
    def total(self) -> Totals:
        return total_of(day.totals for day in self.days.values())

    @cached_property
    def chats(self) -> dict[int, Totals]:
        chats: dict[int, Totals] = defaultdict(Totals)
        for (chat, _), day in self.days.items():
            chats[chat].merge(day.totals)
        return dict(chats)

    @cached_property
    def dates(self) -> dict[str, Totals]:
        dates: dict[str, Totals] = defaultdict(Totals)
        for (_, date), day in self.days.items():
            dates[date].merge(day.totals)
        return dict(sorted(dates.items()))

    def as_data(self) -> dict[str, Any]:
        return {
            "total": self.total.as_data(),
            "days": [
                {"chat": chat, "day": date} | day.totals.as_data()
                for (chat, date), day in self.days.items()
                if day.totals != Totals()
            ],
            "notifications": [
                {
                    "day": date,
                    "notifications_in": t.notifications_in,
                    "messages_out": t.messages_out,
                }
                for date, t in self.flow.items()
                if t != Totals()
            ],
        }


def total_of(parts: Iterable[Totals]) -> Totals:
    total = Totals()
    for part in parts:
        total.merge(part)
    return total


async def report(
    reader: Reader,
    timezone: str,
    chat: int | None = None,
    since_ms: int | None = None,
    until_ms: int | None = None,
) -> Report:
    """Whole days come from the stored sums, and only the rest from the log."""
    query = Query(
        stream=None if chat is None else chat_stream(chat), since_ms=since_ms, until_ms=until_ms
    )
    bookmark, rows = await days_between(reader, edition(timezone), query.stream, since_ms, until_ms)
    days, still_open = Days(timezone), set(bookmark.open)
    for row in rows:
        if query.spans(row.first_ms) and query.spans(row.last_ms):
            days.take([row])
            continue
        # A clock that was set back can put another day's events among this one's.
        part = Query(
            stream=row.stream,
            since_ms=max(row.first_ms, since_ms or row.first_ms),
            until_ms=min(row.last_ms, row.last_ms if until_ms is None else until_ms),
        )
        async for page in between_versions(reader, part, row.first_version, row.last_version):
            await days.read(reader, [s for s in page if s.position not in still_open])
    unended = await at_positions(reader, bookmark.open)
    await days.read(
        reader,
        [s for s in unended if query.spans(s.event.at_ms) and query.stream in (None, s.stream)],
    )
    async for page in following(reader, query, bookmark.position, (await reader.last())[0]):
        await days.read(reader, page)

    chats, flow = {}, defaultdict[str, Totals](Totals)
    for (stream, date), day in days.items():
        if stream.startswith(CHAT):
            chats[int(stream_key(stream)), date] = day
        else:
            flow[date].merge(day.totals)
    return Report(dict(sorted(chats.items())), dict(sorted(flow.items())))


async def statistics(
    reader: Reader, timezone: str, chat: int | None, since_ms: int | None, until_ms: int | None
) -> dict[str, Any]:
    return (await report(reader, timezone, chat, since_ms, until_ms)).as_data()
