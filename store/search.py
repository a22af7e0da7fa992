"""Finding events: by time, type, sender, reason or text."""

import json
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from reticent.events.evidence import ENDINGS
from reticent.store.reader import PAGE, Reader, Stored

_ENDED_SO = """NOT instr(payload, '"reason":') AND EXISTS (
    SELECT 1 FROM events AS later INDEXED BY events_by_subject
    WHERE later.stream = events.stream AND later.subject = events.subject
        AND instr(later.payload, ?)
)"""


@dataclass(frozen=True, kw_only=True)
class Query:
    stream: str | None = None
    types: Sequence[str] = ()
    subject: int | None = None
    key: str | None = None  # A notification's own id.
    since_ms: int | None = None
    until_ms: int | None = None
    sender: int | None = None
    name: str | None = None
    text: str | None = None
    reason: str | None = None  # "reply" matches the decisions that reserved one.

    def spans(self, at_ms: int) -> bool:
        is_early = self.since_ms is not None and at_ms < self.since_ms
        return not is_early and (self.until_ms is None or at_ms <= self.until_ms)


async def newest(
    reader: Reader, query: Query, limit: int, before: int | None = None
) -> list[Stored]:
    """Newest first. `before` is a version if the query names a stream, and else a position."""
    order = "version" if query.stream and query.subject is None else "position"
    where, parameters = _conditions(query)
    if before is not None:
        where, parameters = f"{where} AND {order} < ?", [*parameters, before]
    return await reader.select(f"{where} ORDER BY {order} DESC LIMIT ?", *parameters, limit)


async def following(
    reader: Reader, query: Query, after: int, until: int
) -> AsyncIterator[list[Stored]]:
    """The matches between two positions, oldest first, in pages."""
    if query == Query():
        async for page in reader.scan(after, until):  # Which also notices a missing event.
            yield page
        return
    period, moments = _conditions(Query(since_ms=query.since_ms, until_ms=query.until_ms))
    if moments and until - after > 10 * PAGE:
        ((first, last),) = await reader.rows(
            f"SELECT min(position), max(position) FROM events WHERE {period}", *moments
        )
        after, until = max(after, (first or 1) - 1), min(until, last or 0)
    # The `+` keeps SQLite off the stream's index, which would mean sorting it for every page.
    where, parameters = _conditions(query, stream_column="+stream", time_column="+events.at_ms")
    where += f" AND position > ? AND position <= ? ORDER BY position LIMIT {PAGE}"
    while page := await reader.select(where, *parameters, after, until):
        yield page
        after = page[-1].position


async def between_versions(
    reader: Reader, query: Query, first: int, last: int
) -> AsyncIterator[list[Stored]]:
    """The matches in a stretch of the query's stream, oldest first, in pages."""
    where, parameters = _conditions(query, time_column="+events.at_ms")
    where += f" AND version BETWEEN ? AND ? ORDER BY version LIMIT {PAGE}"
    while page := await reader.select(where, *parameters, first, last):
        yield page
        first = page[-1].version + 1


async def at_positions(reader: Reader, positions: Sequence[int]) -> list[Stored]:
    where = "position IN (SELECT value FROM json_each(?)) ORDER BY position"
    return await reader.select(where, json.dumps(positions)) if positions else []


async def about_all(reader: Reader, stream: str, subjects: Sequence[int]) -> list[Stored]:
    found = await reader.select(
        "stream = ? AND subject IN (SELECT value FROM json_each(?))", stream, json.dumps(subjects)
    )
    return sorted(found, key=lambda stored: stored.position)


async def of_type(reader: Reader, stream: str, type_: str, after: int) -> AsyncIterator[Stored]:
    """A stream's events of one type after a version, oldest first."""
    where = f"stream = ? AND type = ? AND version > ? ORDER BY version LIMIT {PAGE}"
    while page := await reader.select(where, stream, type_, after):
        for stored in page:
            yield stored
        after = page[-1].version


async def title_of(reader: Reader, stream: str) -> Stored | None:
    """The event that last named a chat. Its snapshot points at it, which saves a search."""
    pointer = await reader.rows(
        "SELECT version, json_extract(CAST(state AS TEXT), '$.named') FROM snapshots"
        " WHERE stream = ? AND json_valid(CAST(state AS TEXT))",
        stream,
    )
    covered, named = pointer[0] if pointer else (0, 0)
    found = [stored async for stored in of_type(reader, stream, "chat_named", covered)]
    return next(reversed(found or await reader.at_versions(stream, [named or 0])), None)


async def titles(reader: Reader) -> dict[str, Stored]:
    """The event that last named each chat, by stream."""
    return {
        stored.stream: stored
        for stored in await reader.select(
            "position IN (SELECT max(position) FROM events WHERE type = 'chat_named'"
            " GROUP BY stream)"
        )
    }


def _conditions(
    query: Query, stream_column: str = "stream", time_column: str = "events.at_ms"
) -> tuple[str, list[object]]:
    """Payloads hold no text, so a plain search in them finds only the field that it names."""
    types = json.dumps(query.types) if query.types else None
    tests: list[tuple[str, object]] = [
        (f"{stream_column} = ?", query.stream),
        ("type IN (SELECT value FROM json_each(?))", types),
        ("subject = ?", query.subject),
        ("json_extract(body, '$.key') = ?", query.key),
        (f"{time_column} >= ?", query.since_ms),
        (f"{time_column} <= ?", query.until_ms),
        ("instr(payload, ?)", None if query.sender is None else f'"sender":{query.sender},'),
    ]
    if query.reason == "reply":
        tests.append(("NOT instr(payload, ?)", '"reason":'))
    elif query.reason:
        test = _ENDED_SO if query.reason in ENDINGS else "instr(payload, ?)"
        tests.append((test, f'"reason":"{query.reason}"'))
    for fields, wanted in ((("text", "title"), query.text), (("name", "username"), query.name)):
        if wanted:
            both = " || ' ' || ".join(f"ifnull(json_extract(body, '$.{f}'), '')" for f in fields)
            # The raw JSON is tried first, since parsing every row is the slow part.
            tests.append(("body GLOB ?", _any_case(json.dumps(wanted, ensure_ascii=False)[1:-1])))
            tests.append((f"{both} GLOB ?", _any_case(wanted)))
    given = [(sql, value) for sql, value in tests if value is not None]
    return " AND ".join(sql for sql, _ in given) or "1", [value for _, value in given]


def _any_case(text: str) -> str:
    """A GLOB pattern, because LIKE ignores case in ASCII only."""

    def either(char: str) -> str:
        cases = {form for form in (char, char.lower(), char.upper()) if len(form) == 1}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or char in "*?[" else char

    return f"*{''.join(map(either, text))}*"
