"""A chat as people saw it, a page at a time, in either direction."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from reticent.audit.lookup import last_stories, query_for
from reticent.audit.story import Story, stories_of
from reticent.audit.summing import Day
from reticent.audit.totals import Totals, is_unanswered, was_held
from reticent.events.chat import BotSpoke, Decided
from reticent.events.reply import ReplySent
from reticent.store.reader import Reader, Stored
from reticent.store.search import Query, between_versions

REPLY, UNANSWERED, HELD = "reply", "unanswered", "held"  # To look for, besides the reasons.
# A page's work is bounded, whatever it looks for. Past this it offers to look further.
MOST_SEARCHED = 50_000
_MOST_FOLLOWED = 1_500
_CHUNK = 10_000  # The actors' own look-ups share the connection, and wait for one query at most.
_BATCH = 150
_WORDS_OF_A_STORY = ("amended", "reply_drafted", "reply_sent")


@dataclass(frozen=True)
class Wanted:
    chat: int
    outcome: str = ""
    sender: str = ""
    text: str = ""
    since_ms: int | None = None
    until_ms: int | None = None

    def query(self) -> Query:
        types = ["decided", *(_WORDS_OF_A_STORY if self.text else ())]
        if not self.sender and self.outcome in ("", REPLY):
            types.append("bot_spoke")
        return replace(
            query_for(self.chat, self.sender or None, self.text or None),
            types=types,
            since_ms=self.since_ms,
            until_ms=self.until_ms,
            may_end_as=self.outcome if self.outcome != UNANSWERED else None,
            may_be_direct=self.outcome == UNANSWERED and not self.text,
        )

    def may_be_in(self, totals: Totals) -> bool:
        """Whether a day is worth reading."""
        counts = {"": 1, REPLY: totals.replies + totals.bot_messages, UNANSWERED: totals.unanswered}
        return bool((totals.reasons | counts | {HELD: totals.held}).get(self.outcome))

    def matches(self, story: Story) -> bool:
        if self.outcome == REPLY:
            return isinstance(story.end, ReplySent)
        if self.outcome == UNANSWERED:
            return is_unanswered(story)
        if self.outcome == HELD:
            return was_held(story)
        return self.outcome in ("", story.outcome.reason)


@dataclass(frozen=True)
class Entry:
    stored: Stored  # What was found: a decision, its edit or reply, or the bot's own message.
    story: Story | None  # None for the bot's own.


@dataclass(frozen=True)
class Page:
    entries: list[Entry]  # Oldest first.
    resume: int | None = None  # The version to go on from, unless there is nothing further.
    gave_up: bool = False  # It ran out of work, and not of room.


async def page_of(
    reader: Reader, wanted: Wanted, days: Iterable[Day], start: int, backward: bool, size: int
) -> Page:
    """The nearest entries before or after the version `start`, among these days of the chat."""
    query, found = wanted.query(), dict[int, Entry]()
    searched = followed = 0
    reached = start

    def page(resume: int | None, gave_up: bool = False) -> Page:
        return Page(sorted(found.values(), key=lambda e: e.stored.version), resume, gave_up)

    worth_reading = (day for day in days if wanted.may_be_in(day.totals))
    for first, last in _stretches(worth_reading, start, backward):
        while first <= last:
            if searched >= MOST_SEARCHED or followed >= _MOST_FOLLOWED:
                return page(reached, gave_up=True)
            hits = await between_versions(reader, query, first, last, _BATCH, backward)
            for entry in await _entries(reader, wanted, hits):
                key = entry.story.version if entry.story else entry.stored.version
                if key not in found and len(found) == size:
                    return page(reached)
                found.setdefault(key, entry)
                reached = entry.stored.version
            reached = hits[-1].version if len(hits) == _BATCH else first if backward else last
            searched += last - reached + 1 if backward else reached - first + 1
            followed += len(hits) + 2  # A query for nothing costs about two stories.
            first, last = (first, reached - 1) if backward else (reached + 1, last)
    return page(None)


def _stretches(days: Iterable[Day], start: int, backward: bool) -> Iterator[tuple[int, int]]:
    """The days' versions beyond `start`, nearest first, joined where they touch."""
    joined: list[list[int]] = []
    for first, last in sorted((day.first_version, day.last_version) for day in days):
        if joined and first <= joined[-1][1] + 1:
            joined[-1][1] = max(joined[-1][1], last)
        else:
            joined.append([first, last])
    for first, last in reversed(joined) if backward else joined:
        if backward:
            for top in range(min(last, start - 1), first - 1, -_CHUNK):
                yield max(first, top - _CHUNK + 1), top
        else:
            for bottom in range(max(first, start + 1), last + 1, _CHUNK):
                yield bottom, min(last, bottom + _CHUNK - 1)


async def _entries(reader: Reader, wanted: Wanted, hits: list[Stored]) -> list[Entry]:
    decided = {story.version: story for story in await stories_of(reader, hits)}
    steps = (hit.event for hit in hits if not isinstance(hit.event, Decided | BotSpoke))
    by_step = await last_stories(reader, ((wanted.chat, step.subject or 0) for step in steps))
    entries = []
    for hit in hits:
        if isinstance(hit.event, BotSpoke):
            # Any other only names the id of a message that a reply stands for.
            entries += [Entry(hit, None)] * hit.event.counts
            continue
        story = decided.get(hit.version) or by_step.get((wanted.chat, hit.event.subject or 0))
        if story is not None and wanted.matches(story):
            entries.append(Entry(hit, story))
    return entries
