"""Replies that a caller writes and sends: only its report, or their age, ends them."""

from msgspec import Struct

from reticent.actors.chat_entity import ChatEntity
from reticent.actors.ending import end_reply
from reticent.events.base import Words
from reticent.events.chat import BotSpoke
from reticent.events.evidence import Reason
from reticent.events.reply import ReplySent
from reticent.rules.chat import replies
from reticent.rules.language.classifier import asks_a_question


class Report(Struct):
    """How a caller's own reply ended. Answered with whether it was still reserved."""

    id: int
    failure: Reason | None
    sent_id: int | None = None
    text: str = ""


FromCaller = Report


class Reporting:
    def __init__(self, actor: ChatEntity) -> None:
        self._actor = actor

    async def advance(self, now_ms: int) -> list[int]:
        """End what has expired, and say when to look again."""
        actor, settings, wakes = self._actor, self._actor.settings, []
        for waiting in [w for w in actor.state.replies.values() if w.claim.external]:
            if now_ms >= (expires_ms := replies.expires_ms(settings, waiting)):
                await end_reply(actor, waiting, Reason.EXPIRED, replies.UNREPORTED)
            else:
                wakes.append(expires_ms)
        return wakes

    async def handle(self, report: FromCaller) -> bool:
        actor = self._actor
        now_ms, waiting = actor.clock.now_ms(), actor.state.replies.get(report.id)
        is_reserved = waiting is not None and waiting.claim.external
        sent_ids = () if report.sent_id is None else (report.sent_id,)
        for sent_id in sent_ids:
            if sent_id not in actor.state.authors:
                # A reply that comes after its reservation expired is in the chat all the same.
                actor.record(BotSpoke(now_ms, sent_id, not is_reserved, report.id))
        if waiting is None or not is_reserved:
            return False
        if report.failure is not None:
            await end_reply(actor, waiting, report.failure, "")
        else:
            sent = ReplySent(now_ms, report.id, sent_ids, asks_a_question(report.text))
            actor.record_words(sent, Words(report.text), waiting.claim.sender)
        return True
