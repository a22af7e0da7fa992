"""One notification type: what waits, when it is due, and the digests that it becomes."""

import re
from typing import assert_never

from msgspec import Struct, field
from msgspec.structs import replace

from reticent.events.digest import (
    Digest,
    DigestHandedOver,
    DigestSealed,
    NotificationAccepted,
    TypeEvent,
)
from reticent.events.notification import Notification
from reticent.events.notify_policy import OWNER, Notify
from reticent.events.policy import Policy
from reticent.events.terms import Urgency
from reticent.rules.calendar import after_quiet_hours


class Batch(Struct):
    """Notifications that will leave together."""

    random_id: int
    epoch: int
    first_ms: int
    last_ms: int
    items: list[int] = field(default_factory=list)
    first_normal_ms: int | None = None
    last_normal_ms: int | None = None
    urgent: bool = False
    likeness: int | None = None  # Set for the repeats of an urgent one,
    closes_ms: int = 0  # which wait until then.


class TypeState(Struct):
    arrived_ms: int = 0
    batches: dict[int, Batch] = field(default_factory=dict)  # By their first item.
    folding: dict[int, int] = field(default_factory=dict)  # Likeness to the end of its window.
    sealed: list[tuple[int, DigestSealed]] = field(default_factory=list)


def apply_rules(settings: Notify, notification: Notification) -> Notification:
    """The first rule whose conditions all hold sets the type and priority."""
    for rule in settings.rules:
        conditions = (
            (rule.if_type, notification.type),
            (rule.if_title, notification.title),
            (rule.if_body, notification.body),
        )
        if rule.if_priority in (None, notification.priority) and all(
            pattern is None or re.search(pattern, text, re.IGNORECASE)
            for pattern, text in conditions
        ):
            priority = rule.priority.value if rule.priority else notification.priority
            return replace(notification, type=rule.type or notification.type, priority=priority)
    return notification


def folds_until_ms(settings: Notify, state: TypeState, likeness: int, now_ms: int) -> int | None:
    """The window that an urgent one opens, or None if it is a repeat inside one."""
    if now_ms < state.folding.get(likeness, 0):
        return None
    return now_ms + round(settings.repeat_window * 1000)


def due_ms(policy: Policy, batch: Batch, now_ms: int) -> int:
    if batch.urgent:
        return batch.closes_ms
    settings = policy.notify
    if batch.first_normal_ms is None or batch.last_normal_ms is None:
        due = batch.last_ms + settings.low * 1000
    else:
        due = min(
            batch.last_normal_ms + settings.normal * 1000,
            batch.first_normal_ms + settings.max_wait * 1000,
        )
    due = min(due, batch.first_ms + settings.max_wait_low * 1000)
    return after_quiet_hours(max(round(due), now_ms), settings.quiet_hours, policy.timezone)


def seal(policy: Policy, name: str, batch: Batch, now_ms: int) -> DigestSealed:
    if batch.urgent:
        priority = Urgency.HIGH
    else:
        priority = Urgency.LOW if batch.first_normal_ms is None else Urgency.NORMAL
    repeats = batch.likeness is not None
    digest = Digest(
        name, tuple(batch.items), priority, batch.first_ms, batch.random_id, batch.epoch, repeats
    )
    listed = policy.notify.recipients.get(name, (OWNER,))
    recipients = dict.fromkeys(OWNER if who == policy.owner else who for who in listed)
    return DigestSealed(now_ms, digest, tuple(recipients))


def evolve(state: TypeState, event: TypeEvent, version: int) -> None:
    match event:
        case NotificationAccepted():
            state.arrived_ms = event.at_ms
            batch = _batch_for(state, event, version)
            batch.items.append(version)
            batch.last_ms = event.at_ms
            if event.priority is Urgency.NORMAL:
                batch.last_normal_ms = event.at_ms
                if batch.first_normal_ms is None:
                    batch.first_normal_ms = event.at_ms
        case DigestSealed():
            del state.batches[event.digest.items[0]]
            state.sealed.append((version, event))
        case DigestHandedOver():
            del state.sealed[0]
        case _:
            assert_never(event)


def _batch_for(state: TypeState, event: NotificationAccepted, version: int) -> Batch:
    fresh = Batch(event.random_id, event.epoch, event.at_ms, event.at_ms)
    if event.likeness is not None:
        fresh.urgent = True
        if event.folds_until_ms is not None:
            _open_window(state, event.likeness, event.folds_until_ms, event.at_ms)
            return state.batches.setdefault(version, fresh)
        fresh.likeness, fresh.closes_ms = event.likeness, state.folding[event.likeness]
    # After a restore Telegram may know the old batch's random_id, and would swallow newcomers.
    for batch in state.batches.values():
        if (batch.urgent, batch.likeness, batch.epoch) == (
            fresh.urgent,
            fresh.likeness,
            fresh.epoch,
        ):
            return batch
    return state.batches.setdefault(version, fresh)


def _open_window(state: TypeState, likeness: int, until_ms: int, now_ms: int) -> None:
    state.folding.pop(likeness, None)
    while state.folding and state.folding[oldest := next(iter(state.folding))] <= now_ms:
        del state.folding[oldest]
    state.folding[likeness] = until_ms
