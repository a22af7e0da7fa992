"""The reads that writing a reply needs. Each is bounded, however long the log."""

from reticent.events.base import recipient_stream
from reticent.events.notify_policy import OWNER
from reticent.store.reader import Reader, Stored

# How far back to look for a quiet topic, among the events of the busier ones.
_REACH = 50_000
_STEP = 5_000  # Other chats' look-ups get their turn on the connection in between.
# Payloads hold no text, so a plain search finds only the field, and spares parsing the rest.
_LAST_IN_TOPIC = """
    SELECT subject FROM events
    WHERE stream = ?1 AND version < ?2 AND version >= ?2 - ?3 AND +type = 'decided'
        AND +at_ms >= ?4 AND NOT instr(payload, '"reason":"control"')
        AND iif(?5 IS NULL, NOT instr(payload, '"topic":'), instr(payload, '"topic":' || ?5))
        AND json_extract(payload, '$.heard.topic') IS ?5
    ORDER BY version DESC LIMIT ?6
"""
_DELIVERED_AS = """
    SELECT stream, subject FROM events
    WHERE (stream = ?1 OR stream = ?2 OR (stream > ?1 || '/' AND stream < ?1 || '0'))
        AND +type = 'letter_delivered' AND instr(payload, ?3)
        AND ?3 IN (SELECT value FROM json_each(payload, '$.sent_ids'))
    LIMIT 1
"""
_TOKENS = """
    SELECT total(
        ifnull(json_extract(payload, '$.prompt_tokens'), 0)
        + ifnull(json_extract(payload, '$.completion_tokens'), 0)
        + ifnull(json_extract(payload, '$.unreported_tokens'), 0)
    ) FROM events WHERE at_ms >= ? AND +position <= ? AND +type = 'model_tried'
"""


async def last_in_topic(
    reader: Reader, stream: str, topic: int | None, before: int, count: int, since_ms: int = 0
) -> list[int]:
    """The ids of members' messages before a version, newest first, less control commands."""
    ids: list[int] = []
    for end in range(before, max(0, before - _REACH), -_STEP):
        left = count - len(ids)
        if not left:
            break
        rows = await reader.rows(_LAST_IN_TOPIC, stream, end, _STEP, since_ms, topic, left)
        ids += [id_ for (id_,) in rows]
    return ids


async def letter_sent_as(reader: Reader, chat: int, id_: int, is_the_owners: bool) -> list[Stored]:
    """The digest that is this message of this chat, if it still has its words."""
    streams = recipient_stream(chat), recipient_stream(OWNER if is_the_owners else chat)
    for stream, letter in await reader.rows(_DELIVERED_AS, *streams, id_):
        return [stored for stored in await reader.at_versions(stream, [letter]) if stored.words]
    return []


async def tokens_since(reader: Reader, since_ms: int, until_position: int) -> int:
    """What the models of all chats have taken."""
    return int((await reader.rows(_TOKENS, since_ms, until_position))[0][0])
