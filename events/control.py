"""The commands that people give the bot, and their effects."""

from enum import StrEnum

from reticent.events.base import Event, MessageEvent, Value
from reticent.events.terms import Mode


class Verb(StrEnum):
    """A control command."""

    WHY = "why"
    STATUS = "status"
    MUTE = "mute"
    UNMUTE = "unmute"
    MODE = "mode"
    ALLOW = "allow"


class Control(Value, frozen=True):
    verb: Verb
    to_us: bool = False
    seconds: int | None = None
    mode: Mode | None = None
    malformed: bool = False


class AnswerOwed(MessageEvent, frozen=True, tag="answer_owed"):
    """A control command is to be answered."""

    verb: Verb
    sender: int
    topic: int | None = None


class Muted(Event, frozen=True, tag="muted"):
    by: int
    until_ms: int


class Unmuted(Event, frozen=True, tag="unmuted"):
    by: int


class ModeSet(Event, frozen=True, tag="mode_set"):
    by: int
    mode: Mode


class Allowed(Event, frozen=True, tag="allowed"):
    by: int


ControlEvent = AnswerOwed | Muted | Unmuted | ModeSet | Allowed
