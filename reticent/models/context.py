"""The conversation around a question, read from its own chat's stream."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from reticent.events import chat as e
from reticent.events.base import Words, chat_stream
from reticent.events.evidence import Reason
from reticent.events.gathering import Transcribed
from reticent.events.reply import ReplyDrafted, ReplySent
from reticent.models.scene import Line
from reticent.store import conversation
from reticent.store.reader import Reader, Stored
from reticent.store.search import about_all

MAX_THREAD = 12
_ALBUM_REACH = 20  # An album has ten parts, and others' messages can slip in between.


class Conversation:
    def __init__(self, reader: Reader, chat: int, owner: int | None) -> None:
        self._reader, self.chat, self._stream = reader, chat, chat_stream(chat)
        self._is_the_owners = chat == owner

    async def recent(
        self, topic: int | None, before: int, count: int, since_ms: int = 0
    ) -> list[Line]:
        """A topic's last messages before a version, and the bot's replies to them."""
        ids = await conversation.last_in_topic(
            self._reader, self._stream, topic, before, count, since_ms
        )
        lines = [line for history in await self._histories(ids) for line in _exchange(history)]
        return sorted(lines, key=lambda line: line.version)[-count:]

    async def said(self, ids: Iterable[int]) -> list[Line]:
        """Members' messages, in the order that they came."""
        lines = (line for history in await self._histories(ids) for line in _exchange(history))
        return sorted((line for line in lines if line.heard), key=lambda line: line.version)

    async def lines_of(self, found: Sequence[Stored]) -> list[Line]:
        """For texts that a search found, in its order. A caption and a transcript are one line."""
        ids = [stored.event.subject or 0 for stored in found]
        members = {line.id: line for line in await self.said(ids)}
        lines = (
            members.pop(id_, None)
            if isinstance(stored.event, e.Decided | e.Amended | Transcribed)
            else _bots_line(stored, 0, id_)
            for id_, stored in zip(ids, found, strict=True)
        )
        return [line for line in lines if line is not None]

    async def album_of(self, line: Line) -> list[Line]:
        if line.heard is None or (album := line.heard.album) is None:
            return [line]
        near = await self.said(range(line.id - _ALBUM_REACH, line.id + _ALBUM_REACH))
        return [part for part in near if part.heard and part.heard.album == album]

    async def thread(self, reply_to: int | None) -> list[Line]:
        """That message and those that it replies to in turn, however old, oldest first."""
        lines: dict[int, Line] = {}
        while reply_to and reply_to not in lines and len(lines) < MAX_THREAD:
            if (line := await self._message(reply_to)) is None:
                break
            lines[reply_to], reply_to = line, line.reply_to
        return list(lines.values())[::-1]

    async def _message(self, id_: int) -> Line | None:
        history = await self._reader.about(self._stream, id_)
        if any(_is_a_deletion(stored) for stored in history):
            return None
        spoke = next((s.event for s in history if isinstance(s.event, e.BotSpoke)), None)
        if history and spoke is None:
            return _members(history)
        written = [stored for stored in history if stored.words]
        reply_to = spoke.reply_to if spoke else None
        if not written and reply_to is not None:
            written = _replies(await self._reader.about(self._stream, reply_to))
        if not written:
            written = await conversation.letter_sent_as(
                self._reader, self.chat, id_, self._is_the_owners
            )
        return _bots_line(written[-1], id_, reply_to) if written else None

    async def _histories(self, ids: Iterable[int]) -> Iterable[list[Stored]]:
        histories: dict[int | None, list[Stored]] = defaultdict(list)
        for stored in await about_all(self._reader, self._stream, list(ids)):
            histories[stored.event.subject].append(stored)
        return histories.values()


def members_line(stored: Stored) -> Line:
    event = stored.event
    assert isinstance(event, e.Decided | e.Amended)
    return Line(
        id=event.id,
        version=stored.version,
        at_ms=event.heard.date_ms,
        words=stored.words or Words(),
        heard=event.heard,
        reply_to=event.heard.reply_to,
    )


def _bots_line(stored: Stored, id_: int, reply_to: int | None) -> Line:
    words, at_ms = stored.words or Words(), stored.event.at_ms
    return Line(id=id_, version=stored.version, at_ms=at_ms, words=words, reply_to=reply_to)


def _exchange(history: Sequence[Stored]) -> list[Line]:
    """One message and the reply to it, as far as either is still there."""
    if any(isinstance(s.event, e.Decided) and s.event.reason is Reason.CONTROL for s in history):
        return []
    lines = [line] if (line := _members(history)) else []
    for stored in history:
        if isinstance(sent := stored.event, ReplySent) and (sent.sent_ids or stored.words):
            id_ = next(iter(sent.sent_ids), 0)
            lines += [_bots_line(draft, id_, sent.id) for draft in _replies(history)[-1:]]
    return lines


def _members(history: Sequence[Stored]) -> Line | None:
    line = None
    for stored in history:
        match stored.event, stored.words:
            case e.Decided() | e.Amended(), Words() as words if words.text or words.media:
                earlier, line = line, members_line(stored)
                if earlier is not None:  # An edit keeps its place in the conversation.
                    line.version, line.transcript = earlier.version, earlier.transcript
                    line.later_versions = (*earlier.later_versions, stored.version)
            case Transcribed(), Words() as words if line is not None:
                line.transcript = words.text
                line.later_versions += (stored.version,)
            case _ if _is_a_deletion(stored):
                line = None
    return line


def _replies(history: Sequence[Stored]) -> list[Stored]:
    return [s for s in history if isinstance(s.event, ReplyDrafted | ReplySent) and s.words]


def _is_a_deletion(stored: Stored) -> bool:
    """A question is also withdrawn when a member answers it first, and that one is still there."""
    return isinstance(stored.event, e.Withdrawn) and stored.event.cause in ("deleted", "erased")
