"""Totals over decisions: for `stats`, and for the summaries of `simulate`, `replay` and `tune`."""

from collections import Counter, defaultdict
from typing import Any

from reticent.audit.story import Story, stories_of
from reticent.events.base import chat_stream, stream_key
from reticent.events.chat import BotSpoke
from reticent.events.digest import LetterDelivered, NotificationAccepted
from reticent.events.evidence import Reason, ShareEvidence
from reticent.events.reply import ModelTried, ReplySent
from reticent.events.terms import REQUESTS, Addressed, Target
from reticent.rules.calendar import local
from reticent.store.reader import Reader

_NOT_A_PERSON_LEFT_WAITING = (Reason.MERGED, Reason.CONTROL, Reason.CHAT_NOT_ALLOWED)


class Totals:
    def __init__(self) -> None:
        self.messages = self.replies = self.human_messages = self.bot_messages = 0
        self.exempt = self.direct_requests = self.unanswered = 0
        self.fallbacks = self.prompt_tokens = self.completion_tokens = 0
        self.silences: Counter[str] = Counter()
        self._delays: Counter[float] = Counter()  # In tenths, which keeps it small.

    @property
    def share(self) -> float:
        """The bot's part of all that was said by it and by people."""
        return self.bot_messages / max(1, self.bot_messages + self.human_messages)

    def add(self, story: Story) -> None:
        decided, end, reason = story.decided, story.end, story.outcome.reason
        self.messages += 1
        self.human_messages += not (decided.heard.is_bot or decided.heard.edited)
        if reason is not None:
            self.silences[reason] += 1
        if isinstance(end, ReplySent):
            self.replies += 1
            self.bot_messages += not end.shadow
            self.exempt += any(isinstance(f, ShareEvidence) and f.exempt for f in decided.evidence)
            self._delays[round((end.at_ms - decided.at_ms) / 1000, 1)] += 1
        if _is_direct_request(story) and reason not in _NOT_A_PERSON_LEFT_WAITING:
            self.direct_requests += 1
            self.unanswered += reason is not None
        tries = [step.event for step in story.steps if isinstance(step.event, ModelTried)]
        self.fallbacks += len(tries) > 1
        self.prompt_tokens += sum(tried.prompt_tokens for tried in tries)
        self.completion_tokens += sum(tried.completion_tokens for tried in tries)

    def delay(self, quantile: float) -> float | None:
        left = quantile * self._delays.total()
        for delay, count in sorted(self._delays.items()):
            if (left := left - count) <= 0:
                return delay
        return None

    def as_data(self) -> dict[str, Any]:
        return {
            "messages": self.messages,
            "replies": self.replies,
            "share": round(self.share, 4),
            "exempt_replies": self.exempt,
            "silences": dict(self.silences.most_common()),
            "direct_requests": self.direct_requests,
            "unanswered_direct_requests": self.unanswered,
            "median_delay": self.delay(0.5),
            "p95_delay": self.delay(0.95),
            "fallbacks": self.fallbacks,
            "prompt_tokens": self.prompt_tokens,
            "completion_tokens": self.completion_tokens,
        }


def _is_direct_request(story: Story) -> bool:
    """From the reading, so that it counts even when an earlier check refused it."""
    decided = story.decided
    call = decided.reading.call
    is_direct = (
        call is not Addressed.NONE or decided.context.replies is Target.BOT or story.chat > 0
    )
    is_request = call is Addressed.COMMAND or decided.reading.kind in REQUESTS
    return is_direct and is_request and not decided.heard.is_bot


async def statistics(
    reader: Reader, timezone: str, chat: int | None, since_ms: int | None, until_ms: int | None
) -> dict[str, Any]:
    days: dict[tuple[int, str], Totals] = defaultdict(Totals)
    flow: dict[str, Counter[str]] = defaultdict(Counter)
    total = Totals()

    def day(at_ms: int) -> str:
        return local(at_ms, timezone).date().isoformat()

    async for whole in reader.scan():
        page = [s for s in whole if (since_ms or 0) <= s.event.at_ms <= (until_ms or s.event.at_ms)]
        page = [s for s in page if chat is None or s.stream == chat_stream(chat)]
        for story in await stories_of(reader, page):
            days[story.chat, day(story.decided.at_ms)].add(story)
            total.add(story)
        for stored in page:
            match event := stored.event:
                case BotSpoke(counts=True):
                    days[int(stream_key(stored.stream)), day(event.at_ms)].bot_messages += 1
                    total.bot_messages += 1
                case NotificationAccepted():
                    flow[day(event.at_ms)]["in"] += 1
                case LetterDelivered():
                    flow[day(event.at_ms)]["out"] += 1
    return {
        "total": total.as_data(),
        "days": [
            {"chat": c, "day": d} | totals.as_data() for (c, d), totals in sorted(days.items())
        ],
        "notifications": [
            {"day": d, "notifications_in": n["in"], "messages_out": n["out"]}
            for d, n in sorted(flow.items())
        ],
    }
