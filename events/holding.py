"""The wait of a question to the room, in `patient` mode."""

from reticent.events.base import MessageEvent
from reticent.events.evidence import Evidence, Reason


class WaitEnded(MessageEvent, frozen=True, tag="wait_ended"):
    """The last word on a held question. With no `reason`, a reply is reserved."""

    policy: int
    rules: int
    reason: Reason | None = None
    evidence: tuple[Evidence, ...] = ()
