"""The older messages of one chat that bear on a question."""

import json
import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from math import log2

from reticent.events import chat as e
from reticent.events.base import chat_stream
from reticent.events.errors import StoreError
from reticent.events.evidence import Reason
from reticent.events.gathering import Transcribed
from reticent.events.reply import ReplyDrafted, ReplySent
from reticent.store.index import TextIndex
from reticent.store.reader import Reader, Stored
from reticent.store.search import about_all
from reticent.store.stems import stems_of

# These bound a search, however large the chat.
_MAX_STEMS = 32
_HITS_PER_STEM = 200
_COMMON_STEMS_PAIRED = 3
_CANDIDATES = 400
_PAGES_BEFORE_A_SEARCH = 100  # A longer backlog is left to housekeeping.

_SPARE = 3  # Rows read for each that is wanted, since some turn out deleted or never sent.
_LONG_TEXT_STEMS = 100  # A text this long matches by chance, so it scores half.

log = logging.getLogger(__name__)


async def recall(
    reader: Reader,
    chat: int,
    sender: int,
    question: str,
    limit: int,
    exclude: Collection[int] = (),
    ignore: Iterable[str] = (),
) -> list[Stored]:
    """Best first, and the sender's exchanges with the bot, as question and reply, before the rest.

    `exclude` holds versions of the chat's stream, and `ignore` words such as the bot's names.
    """
    stream, ignored = chat_stream(chat), set(stems_of(" ".join(ignore)))
    words = [stem for stem in stems_of(question) if stem not in ignored][:_MAX_STEMS]
    if reader.index is None or not words or limit <= 0:
        return []
    shown = {stored.position for stored in await reader.at_versions(stream, exclude)}
    try:
        await reader.index.catch_up(_PAGES_BEFORE_A_SEARCH)
        ranked, theirs = await _ranked(reader.index, stream, sender, words, shown)
    except StoreError as error:
        log.warning("answering without memory: %s", error)
        return []
    own = [position for position in ranked if position in theirs]
    # However many of their exchanges share a word, the best match of all keeps a place.
    order = list(dict.fromkeys([*own[:1], *ranked[:1], *own, *ranked]))[: limit * _SPARE]
    found: dict[int, tuple[bool, Stored]] = {}
    for position, exchange in await _exchanges(reader, stream, order):
        for stored in exchange:
            is_wanted = position in theirs or stored.position == position or _is_reply(stored)
            if is_wanted and stored.position not in shown:
                found.setdefault(stored.position, (position not in theirs, stored))
    return [stored for _, stored in sorted(list(found.values())[:limit], key=lambda f: f[0])]


async def _ranked(
    index: TextIndex, stream: str, sender: int, words: Sequence[str], shown: set[int]
) -> tuple[list[int], set[int]]:
    """Positions, best first, and those that belong to the sender's exchanges.

    FTS5's own ranking scores every match, and a common word has a hundred thousand.
    """
    tokens, own_tokens = index.tokens(words, stream), index.tokens(words, stream, sender)
    hits = await index.matches([*tokens, " OR ".join(own_tokens)], _HITS_PER_STEM)
    own_hits = hits.pop()
    weights, rough = {}, Counter[int]()
    for token, positions in zip(tokens, hits, strict=True):
        weights[token] = _weight(positions, index.position)
        rough.update(dict.fromkeys(positions, weights[token]))
    candidates = {*own_hits, *(position for position, _ in rough.most_common(_CANDIDATES))}
    # A common word's newest hits do not reach far back, but those of several together do.
    common = [t for t, found in zip(tokens, hits, strict=True) if len(found) == _HITS_PER_STEM]
    rarest = sorted(common, key=weights.__getitem__, reverse=True)[:_COMMON_STEMS_PAIRED]
    groups = [" ".join(group) for size in (2, 3) for group in combinations(rarest, size)]
    candidates.update(*await index.matches(groups, _HITS_PER_STEM // 4))

    held = await index.tokens_at(candidates - shown)

    def score(position: int) -> tuple[float, int]:
        matched = sum(weights[token] for token in tokens if token in held[position])
        return matched / (1 + len(held[position]) // _LONG_TEXT_STEMS), position

    theirs = {position for position in held if not held[position].isdisjoint(own_tokens)}
    return sorted(held, key=score, reverse=True), theirs


def _weight(newest_hits: Sequence[int], last_position: int) -> float:
    """Rare words weigh more. A common one's count is judged by how closely its hits lie."""
    count: float = len(newest_hits)
    if count == _HITS_PER_STEM:
        count *= last_position / (last_position - min(newest_hits))
    return 1 / log2(2 + count)


async def _exchanges(
    reader: Reader, stream: str, positions: Sequence[int]
) -> list[tuple[int, list[Stored]]]:
    """For each position that is still shown in the chat, that message and the reply to it."""
    subjects = dict(
        await reader.rows(
            "SELECT position, subject FROM events"
            " WHERE position IN (SELECT value FROM json_each(?)) AND +stream = ?",
            json.dumps(positions),
            stream,
        )
    )
    histories: dict[int | None, list[Stored]] = defaultdict(list)
    for stored in await about_all(reader, stream, list(subjects.values())):
        histories[stored.event.subject].append(stored)
    exchanges = ((at, _still_shown(histories[subjects.get(at)])) for at in positions)
    return [(at, rows) for at, rows in exchanges if any(row.position == at for row in rows)]


def _still_shown(history: Sequence[Stored]) -> list[Stored]:
    said = spoken = draft = reply = None
    for stored in history:
        match stored.event:
            case e.Decided(reason=Reason.CONTROL):
                return []
            case e.Decided() | e.Amended() | e.BotSpoke():
                said = stored
            case Transcribed():
                spoken = stored
            case e.Withdrawn(cause="deleted" | "erased"):
                said = spoken = None
            case ReplyDrafted():
                draft = stored
            case ReplySent(shadow=False):
                reply = stored if stored.words else draft
    return [row for row in (said, spoken, reply) if row and row.words and row.words.text]


def _is_reply(stored: Stored) -> bool:
    return isinstance(stored.event, ReplyDrafted | ReplySent)
