"""Removing the traces of deleted texts from the store's files.

`secure_delete` zeroes a deleted row and a freed page, but not the copy that stays in a page's slack
when SQLite moves a row. So the live texts are copied into a new table, and all the old one's pages
are freed. `VACUUM` would do the same to the whole log, and in one long transaction.
"""

import asyncio
from time import monotonic

from reticent.events.errors import StoreError
from reticent.store.database import Store
from reticent.store.format import naming_the_store

LONGEST_DELAY_MS = 86_400_000
_ROWS_AT_ONCE = 2_000
_PATIENCE_SECONDS = 15  # For readers to finish.
_RETRY_SECONDS = 0.05
_COPY = f"""
    INSERT INTO texts_next SELECT * FROM texts
    WHERE position > (SELECT ifnull(max(position), 0) FROM texts_next)
    ORDER BY position LIMIT {_ROWS_AT_ONCE}
"""
# In the legacy mode, views and triggers go on naming `texts` instead of following the old table.
_SWAP = """
    PRAGMA legacy_alter_table = ON;
    BEGIN; ALTER TABLE texts RENAME TO texts_old; ALTER TABLE texts_next RENAME TO texts; COMMIT;
"""


async def owe_scrub(store: Store, by_ms: int) -> None:
    """Recorded before anything is deleted, so that a crash only postpones the scrub."""
    await store.write(
        "INSERT INTO meta VALUES ('scrub_ms', ?)"
        " ON CONFLICT (key) DO UPDATE SET value = min(value, excluded.value)",
        by_ms,
    )


async def scrub_if_due(store: Store, now_ms: int) -> None:
    """The caller holds `store.erasing`: no text may be deleted while they are copied."""
    owed = await store.reader.rows("SELECT value FROM meta WHERE key = 'scrub_ms'")
    # A moment further off than the longest delay was set by a clock that was ahead.
    if not owed or 0 < owed[0][0] - now_ms <= LONGEST_DELAY_MS:
        return
    await store.index.purge()
    for left_by_a_crash in ("texts_next", "texts_old"):
        await _drop(store, left_by_a_crash)
    await _copy_texts(store)
    await _drop(store, "texts_old")
    await _empty_the_write_ahead_log(store)
    await store.write("DELETE FROM meta WHERE key = 'scrub_ms'")


async def _copy_texts(store: Store) -> None:
    ((schema,),) = await store.reader.rows("SELECT sql FROM sqlite_master WHERE name = 'texts'")
    await store.write(f"CREATE TABLE texts_next {schema[schema.index('(') :]}")
    while True:
        async with store.journal.exclusive() as db:
            with naming_the_store(store.path):
                if (await db.execute(_COPY)).rowcount == _ROWS_AT_ONCE:
                    continue
                try:  # In the same turn as the last rows, so that no commit comes between.
                    await db.executescript(_SWAP)
                finally:
                    await db.rollback()  # A failed script leaves its transaction open.
                return


async def _drop(store: Store, table: str) -> None:
    if await store.reader.rows("SELECT 1 FROM sqlite_master WHERE name = ?", table):
        some = f"SELECT position FROM {table} LIMIT {_ROWS_AT_ONCE}"
        while await store.write(f"DELETE FROM {table} WHERE position IN ({some})"):
            pass
        await store.write(f"DROP TABLE {table}")


async def _empty_the_write_ahead_log(store: Store) -> None:
    """A reader is waited for between turns, since waiting inside one would hold up every chat."""
    gives_up = monotonic() + _PATIENCE_SECONDS
    while monotonic() < gives_up:
        async with store.journal.exclusive() as db:
            with naming_the_store(store.path):
                ((usual_ms,),) = await db.execute_fetchall("PRAGMA busy_timeout")
                try:
                    await db.execute_fetchall("PRAGMA busy_timeout = 20")
                    ((busy, _, _),) = await db.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    await db.execute_fetchall(f"PRAGMA busy_timeout = {usual_ms}")
        if not busy:
            return
        await asyncio.sleep(_RETRY_SECONDS)
    raise StoreError(
        f"{store.path}: the text is deleted, but another program is reading the store and keeps "
        "old pages alive; close it and run `forget` again"
    )
