"""A large store in seconds: a stretch of real decisions, repeated in SQL."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import sides
from benchmarks.script import waves_of
from benchmarks.traffic import CHATS, traffic

STRETCH = 20_000  # Messages.
_REPEAT = """
    INSERT INTO events
    SELECT position + :n * :events, stream, version + :n * head, type, at_ms + :n * :span_ms,
        subject + :n * :events,
        json_replace(payload, '$.at_ms', at_ms + :n * :span_ms, '$.id', subject + :n * :events)
    FROM events CROSS JOIN heads USING (stream) WHERE position <= :events ORDER BY position;
    INSERT INTO texts
    SELECT position + :n * :events, person, at_ms + :n * :span_ms, body
    FROM texts WHERE position <= :events AND at_ms IS NOT NULL
"""


async def build(path, messages, chats=CHATS):
    """Returns the number of events and the time of the last."""
    stretch = min(messages, STRETCH)
    await sides.reticent(waves_of(traffic(stretch, chats), classified=True), path)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(
            "PRAGMA cache_size = -200000; DELETE FROM snapshots;"
            "CREATE TEMP TABLE heads (stream PRIMARY KEY, head);"
            "INSERT INTO heads SELECT stream, max(version) FROM events GROUP BY stream"
        )
        events, span_ms = db.execute(
            "SELECT max(position), max(at_ms) - min(at_ms) FROM events"
        ).fetchone()
        for n in range(1, messages // stretch):
            for statement in _REPEAT.split(";"):
                db.execute(statement, {"n": n, "events": events, "span_ms": span_ms})
        return db.execute("SELECT max(position), max(at_ms) FROM events").fetchone()


def run_sized(measure):
    """`python -m benchmarks.NAME [MESSAGES]`."""

    async def report():
        with TemporaryDirectory(prefix="benchmark-", dir=".") as folder:
            async for what, found in measure(Path(folder).resolve(), *map(int, sys.argv[1:2])):
                print(f"{what:<62} {found}", flush=True)

    asyncio.run(report())
