"""The settings of notifications."""

from typing import Annotated

from msgspec import Meta, field

from reticent.events.section import Seconds, Section
from reticent.events.terms import Urgency

OWNER = 0  # As a recipient: whoever `owner.id` names when the message leaves.


class NotifyRule(Section, frozen=True):
    if_type: str | None = None
    if_title: str | None = None
    if_body: str | None = None
    if_priority: Urgency | None = None
    type: str | None = None
    priority: Urgency | None = None


_TIME = r"([01]?\d|2[0-3]):[0-5]\d"


class Notify(Section, frozen=True):
    normal: Seconds = 45
    low: Seconds = 60
    max_wait: Seconds = 300
    max_wait_low: Seconds = 1800
    repeat_window: Seconds = 300
    quiet_hours: Annotated[str, Meta(pattern=rf"^({_TIME} ?[-–] ?{_TIME})?$")] = ""
    recipients: dict[str, Annotated[tuple[int, ...], Meta(min_length=1)]] = field(
        default_factory=dict
    )
    rules: tuple[NotifyRule, ...] = ()
