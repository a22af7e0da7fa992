"""The notifications that wait, with what holds each, and the snoozes in force."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from reticent.actors.composing import read_notes
from reticent.audit.explain import clock_for
from reticent.events.base import RECIPIENT, TYPE, stream_key
from reticent.events.digest import Digest
from reticent.events.holds import Hold
from reticent.events.notify_policy import OWNER, address_of
from reticent.events.policy import Policy
from reticent.rules.notify import acks, debounce, letters, snooze
from reticent.rules.notify.evolve import evolve
from reticent.rules.notify.state import Batch, Kind, TypeState
from reticent.store.folding import load_state, one_by_one
from reticent.store.reader import Reader

MAX_LISTED = 200
IN_THE_QUEUE = "its turn behind earlier digests, or the end of quiet hours"


class Waiting(Struct):
    """Notifications that will leave together. Times are Unix seconds."""

    type: str
    count: int
    priority: str
    first: int  # The oldest one's number,
    title: str  # and its title.
    since: float
    due_at: float | None  # None for a digest in a recipient's queue.
    hold: Hold | None
    waits_for: str


class Snooze(Struct):
    type: str
    until: float
    by: int | None
    held: int


async def type_state(reader: Reader, stream: str) -> TypeState:
    return (await load_state(reader, stream, TypeState, one_by_one(evolve)))[0]


async def waiting(reader: Reader, policy: Policy, now_ms: int) -> list[Waiting]:
    """All that is not in a message yet, soonest first, up to `MAX_LISTED`."""
    found: list[Waiting] = []
    for head in await reader.streams():
        if head.unsettled and head.name.startswith(TYPE):
            state, name = await type_state(reader, head.name), stream_key(head.name)
            found += (_of_batch(policy, name, state, b, now_ms) for b in state.batches.values())
        elif head.unsettled and head.name.startswith(RECIPIENT):
            to, _, _ = await load_state(
                reader, head.name, letters.RecipientState, one_by_one(letters.evolve)
            )
            queued = islice((*to.urgent.queue, *to.routine.queue), MAX_LISTED)
            found += (_of_digest(digest, stream_key(head.name)) for digest in queued)
    found = sorted(found, key=lambda one: (one.due_at or 0, one.since))[:MAX_LISTED]
    notes = await read_notes(reader, [(one.type, one.first) for one in found])
    for one, note in zip(found, notes, strict=True):
        one.title = note.words and note.words.title or "(erased)"
    return found


async def snoozes(reader: Reader, now_ms: int) -> list[Snooze]:
    found = []
    for head in await reader.streams(TYPE):
        state = await type_state(reader, head.name)
        if now_ms < state.snoozed_until_ms:
            until, held = state.snoozed_until_ms / 1000, snooze.held_items(state)
            found.append(Snooze(stream_key(head.name), until, state.snoozed_by, held))
    return sorted(found, key=lambda one: one.until)


def explain_wait(
    policy: Policy, state: TypeState, batch: Batch, due: debounce.Due, clock: Callable[[int], str]
) -> str:
    when = f"due at {clock(max(due.at_ms, batch.last_ms))} with {len(batch.items)} in it"
    match due.hold:
        case Hold.ACK:
            ack = acks.of_batch(state, batch)
            return (
                f"a resolution or a change, since the ack {_by(policy, ack.by)} at "
                f"{clock(ack.at_ms)}; if it stops coming, {when}"
            )
        case Hold.SNOOZE:
            return f"the end of the snooze {_by(policy, state.snoozed_by)}, {when}"
        case Hold.BACKOFF:
            what = "follow-up" if batch.kind is Kind.FOLLOW_UP else "digest"
            return f"something new or the end of its back-off (it repeats the last {what}), {when}"
        case Hold.QUIET_HOURS:
            return f"the end of quiet hours, {when}"
        case Hold.REPEAT_WINDOW:
            return f"the end of its repeat window, {when}"
        case _:
            return f"its digest, {when}"


def _by(policy: Policy, user: int | None) -> str:
    if user is None:
        return "from the command line or HTTP"
    return "by the owner" if user == policy.owner else f"by {user}"


def _of_batch(policy: Policy, name: str, state: TypeState, batch: Batch, now_ms: int) -> Waiting:
    due = debounce.due(policy, state, batch, now_ms)
    return Waiting(
        name,
        len(batch.items),
        debounce.priority_of(batch).value,
        min(batch.items),
        "",
        batch.first_ms / 1000,
        max(due.at_ms, batch.last_ms) / 1000,
        due.hold,
        explain_wait(policy, state, batch, due, clock_for(policy.timezone, now_ms)),
    )


def _of_digest(digest: Digest, recipient: str) -> Waiting:
    to = "the owner" if address_of(recipient) == OWNER else recipient
    return Waiting(
        digest.type,
        len(digest.items),
        digest.priority.value,
        digest.items[0],
        "",
        digest.first_ms / 1000,
        None,
        None,
        f"{IN_THE_QUEUE}, to {to}",
    )
