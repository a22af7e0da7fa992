"""What the adapters share: every message is decided, and every reservation is ended."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Generic, TypeVar

from msgspec.structs import replace

from reticent.decision import Decision, Failure
from reticent.events.control import Verb
from reticent.events.errors import ReticentError
from reticent.events.inputs import Message
from reticent.library import Reticent
from reticent.rules.language.commands import parse_command
from reticent.rules.markup import MAX_MESSAGE_UNITS, cut

E = TypeVar("E")  # The framework's own message.

Answer = Callable[[E, Decision], Awaitable[object]]
MAX_HELD = 2_000  # The oldest go first, and most of those have been left to people.
_CONTROL = frozenset(verb.value for verb in Verb)

log = logging.getLogger(__name__)


class Host(ABC, Generic[E]):
    def __init__(self, gate: Reticent, answer: Answer[E]) -> None:
        self.gate, self._answer = gate, answer
        self._held: dict[tuple[int, int], E] = {}
        self._is_identified = False
        gate._beside(self._answer_what_is_due())

    @abstractmethod
    async def identity(self, event: E) -> tuple[int, str]: ...

    @abstractmethod
    async def read(self, event: E, edited: bool) -> Message | None:
        """None for what nobody said, such as a notice that someone joined."""

    @abstractmethod
    async def is_admin(self, event: E, user: int) -> bool: ...

    @abstractmethod
    async def reply(self, event: E, text: str) -> object: ...

    @abstractmethod
    def id_and_text(self, sent: object) -> tuple[int | None, str]:
        """Of whatever the handler returned, if that is a message."""

    async def hear(self, event: E, edited: bool = False) -> None:
        """Never raises and never waits for the answer, so the host's other handlers go on."""
        try:
            await self._hear(event, edited)
        except Exception:
            log.exception("a message could not be decided")

    async def _hear(self, event: E, edited: bool) -> None:
        if not self._is_identified:
            await self.gate.identify(*await self.identity(event))
            self._is_identified = True
        if (message := await self.read(event, edited)) is None:
            return
        command = None if message.forwarded else parse_command(message.text, message.spans)
        if command and command.name in _CONTROL and not (message.admin or message.is_private):
            message = replace(message, admin=await self.is_admin(event, message.sender))
        decision = await self.gate.decide(message)
        key = decision.chat, decision.id
        is_the_hosts = command is not None and decision.addressed != "command"
        if decision.outcome == "reply" and is_the_hosts:
            await self.gate.failed(*key, "cancelled")
        elif decision.outcome == "reply":
            self.gate._beside(self._see_through(event, decision))
        elif decision.reason == "waiting_for_people" or key in self._held:
            self._held[key] = event
            if len(self._held) > MAX_HELD:
                del self._held[next(iter(self._held))]

    async def _answer_what_is_due(self) -> None:
        async for decision in self.gate.due():
            # The framework's message does not survive a restart, and the handler needs it.
            self.gate._beside(
                self._see_through(self._held.pop((decision.chat, decision.id), None), decision)
            )

    async def _see_through(self, event: E | None, decision: Decision) -> None:
        gate, key = self.gate, (decision.chat, decision.id)
        failure: Failure = "model_failed"
        try:
            if event is None:
                await gate.failed(*key, "cancelled")
            elif await gate.wait_turn(decision):
                sent = await self._answer(event, decision)
                if sent == "":
                    await gate.failed(*key, "model_declined")
                    return
                if isinstance(sent, str):
                    if not await gate.wait_turn(decision):  # A mute may have come meanwhile.
                        return
                    failure = "send_failed"
                    sent = await self.reply(event, cut(sent, MAX_MESSAGE_UNITS))
                # A handler that returns nothing may have sent its reply itself, so that counts.
                sent_id, text = self.id_and_text(sent)
                await gate.sent(*key, sent_id=sent_id, text=text)
        except Exception:
            log.exception("the reply to message %d of chat %d failed", decision.id, decision.chat)
            with suppress(ReticentError):  # It will expire instead.
                await gate.failed(*key, failure)
