"""What a chat's admins and the owner have ordered."""

from typing import assert_never

from msgspec import Struct

from reticent.events.control import Allowed, AnswerOwed, ControlEvent, ModeSet, Muted, Unmuted, Verb
from reticent.events.facts import Legacy
from reticent.events.terms import Mode
from reticent.rules.calendar import NEVER


class Orders(Struct):
    allowed: bool = False
    mode: Mode | None = None
    muted_until_ms: int = 0
    informed_ms: int = NEVER  # The last answer to /why or /status.

    def mode_in(self, topic: int | None) -> Mode | None:
        """None leaves it to the settings."""
        return self.mode

    def muted_until_in(self, topic: int | None) -> int:
        return self.muted_until_ms


def evolve(orders: Orders, event: ControlEvent) -> None:
    match event:
        case AnswerOwed():
            if event.verb in (Verb.WHY, Verb.STATUS):
                orders.informed_ms = event.at_ms
        case Muted():
            orders.muted_until_ms = event.until_ms
        case Unmuted():
            orders.muted_until_ms = 0
        case ModeSet():
            orders.mode = event.mode
        case Allowed():
            orders.allowed = True
        case _:
            assert_never(event)


def inherit(orders: Orders, legacy: Legacy) -> None:
    orders.allowed |= legacy.allowed
    orders.mode = orders.mode or legacy.mode
    orders.muted_until_ms = max(orders.muted_until_ms, legacy.muted_until_ms)
