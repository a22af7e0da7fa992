"""Folds a page of the log to the state that `evolve` would give, in fewer steps.

Most of a log is members talking. A stretch of that is shown to the windows at once, and they skip
what its later messages would only push out again.
"""

from collections.abc import Iterable

from reticent.events.chat import ChatEvent, Decided, SlotReturned, SlotTaken
from reticent.events.evidence import Reason
from reticent.events.reply import ModelTried, ReplyDrafted, ReplyEnded, SendStarted
from reticent.rules.chat import authors, room, talk
from reticent.rules.chat.evolve import (
    FOLLOWED_UP,
    OUTSIDE_THE_WINDOW,
    evolve,
    follow_up,
)
from reticent.rules.chat.state import ChatState

_MORE_THAN_TALK = OUTSIDE_THE_WINDOW | {Reason.WAITING_FOR_PEOPLE}
# These neither read nor change who spoke. Any other event ends a stretch.
_BESIDE_THE_TALK = frozenset({SlotTaken, SlotReturned, ModelTried, ReplyDrafted, SendStarted})


def catch_up(state: ChatState, events: Iterable[ChatEvent], before: int) -> None:
    """The `events` are those that follow the version `before`."""
    stretch: list[tuple[int, Decided]] = []
    topic = None
    for version, event in enumerate(events, before + 1):
        if type(event) is Decided:
            heard, reason = event.heard, event.reason
            is_odd = heard.edited or heard.is_bot or heard.channel_post or heard.album is not None
            if not (is_odd or reason in _MORE_THAN_TALK):
                if heard.topic != topic:
                    _end(state, stretch)
                    topic = heard.topic
                stretch.append((version, event))
                if reason in FOLLOWED_UP:
                    follow_up(state, event, version)
                continue
        is_unseen = type(event) is ReplyEnded and not event.maybe_shown
        if not (is_unseen or type(event) in _BESIDE_THE_TALK):
            _end(state, stretch)
        evolve(state, event, version)
    _end(state, stretch)


def _end(state: ChatState, stretch: list[tuple[int, Decided]]) -> None:
    if stretch:
        state.arrived_ms, state.replies_to_bots = stretch[-1][1].at_ms, 0
        authors.note_all(state, stretch)
        state.turn += len(stretch)
        talk.members_spoke(state.talk, stretch)
        room.members_spoke(state.room, stretch)
        stretch.clear()
