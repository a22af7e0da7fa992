"""One decision, followed to its end."""

from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from typing import Literal

from msgspec import Struct

from reticent.events.base import Words, chat_stream, stream_key
from reticent.events.chat import Decided
from reticent.events.evidence import Reason
from reticent.events.holding import WaitEnded
from reticent.events.reply import ReplyDrafted, ReplyEnded, ReplySent
from reticent.events.terms import Addressed, Kind, Length, Priority
from reticent.rules.chat.room import as_ended
from reticent.store.reader import Reader, Stored
from reticent.store.search import about_all


class Outcome(Struct, frozen=True, gc=False):
    """A line of `simulate --json`. A reply that is still on its way has no `sent_at`."""

    chat: int
    id: int
    sender: int
    at: float
    outcome: Literal["reply", "silent"]
    reason: Reason | None = None
    addressed: Addressed | None = None
    kind: Kind | None = None
    priority: Priority | None = None
    length: Length | None = None
    sent_at: float | None = None


class Story(Struct, frozen=True):
    chat: int
    version: int
    decided: Decided
    words: Words | None
    steps: Sequence[Stored] = ()  # What happened to its reply.

    @property
    def wait(self) -> WaitEnded | None:
        """How the wait of a held question ended."""
        return next((s.event for s in self.steps if isinstance(s.event, WaitEnded)), None)

    @property
    def verdict(self) -> Decided:
        """The decision that stands: for a held question, the one at the end of its wait."""
        if self.decided.reason is Reason.WAITING_FOR_PEOPLE and (wait := self.wait):
            return as_ended(self.decided, self.decided.heard.date_ms, wait)
        return self.decided

    @property
    def end(self) -> ReplySent | ReplyEnded | None:
        if self.verdict.reason is None:
            for step in self.steps:
                if isinstance(step.event, ReplySent | ReplyEnded):
                    return step.event
        return None

    @property
    def reply_text(self) -> str | None:
        written = [s for s in self.steps if isinstance(s.event, ReplyDrafted | ReplySent)]
        return next((step.words.text for step in reversed(written) if step.words), None)

    @property
    def outcome(self) -> Outcome:
        decided, end = self.verdict, self.end
        reason = end.reason if isinstance(end, ReplyEnded) else decided.reason
        return Outcome(
            self.chat,
            decided.id,
            decided.heard.sender,
            seconds(decided.heard.date_ms),
            "silent" if reason else "reply",
            reason,
            decided.addressed,
            decided.kind,
            decided.priority,
            decided.length,
            seconds(end.at_ms) if isinstance(end, ReplySent) else None,
        )


def seconds(at_ms: int) -> float:
    return at_ms / 1000 if at_ms % 1000 else at_ms // 1000


async def stories_of(reader: Reader, found: Sequence[Stored]) -> list[Story]:
    """The stories of the decisions among these events, in the same order."""
    decisions = [(s, s.event) for s in found if isinstance(s.event, Decided)]
    followed: dict[str, list[int]] = defaultdict(list)
    for stored, decided in decisions:
        if decided.reason in (None, Reason.CONTROL, Reason.WAITING_FOR_PEOPLE):
            followed[stored.stream].append(decided.id)
    steps: dict[int, list[Stored]] = {}
    for stream, ids in followed.items():
        current: dict[int | None, list[Stored]] = defaultdict(list)
        for stored in await about_all(reader, stream, ids):
            if isinstance(stored.event, Decided):
                current[stored.event.id] = steps[stored.position] = []
            else:
                current[stored.event.subject].append(stored)
    return [
        Story(int(stream_key(s.stream)), s.version, decided, s.words, steps.get(s.position, ()))
        for s, decided in decisions
    ]


async def story_of(reader: Reader, chat: int, message_id: int) -> Story | None:
    """An edit can add a decision; this is the last."""
    found = await reader.about(chat_stream(chat), message_id)
    for n in reversed(range(len(found))):
        if isinstance(decided := found[n].event, Decided):
            return Story(chat, found[n].version, decided, found[n].words, found[n + 1 :])
    return None


async def all_stories(
    reader: Reader, after: int = 0, until: int | None = None
) -> AsyncIterator[Story]:
    async for page in reader.scan(after, until):
        for story in await stories_of(reader, page):
            yield story
