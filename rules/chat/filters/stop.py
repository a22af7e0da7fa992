"""Someone has asked for an argument with the bot to stop."""

from reticent.events.evidence import (
    Reason,
    StopEvidence,
)
from reticent.events.terms import REQUESTS, Addressed, Kind
from reticent.rules.chat.case import Case, Verdict
from reticent.rules.chat.filters.addressing import direct_address
from reticent.rules.chat.filters.noise import kind_in_context

_DIRECT = frozenset({Addressed.REPLY, Addressed.MENTION, Addressed.TRIGGER})


def passes_a_stop(addressed: Addressed, kind: Kind, is_bot: bool) -> bool:
    is_direct_request = addressed in _DIRECT and kind in REQUESTS
    return not is_bot and (is_direct_request or addressed is Addressed.COMMAND)


def human_stop(case: Case) -> Verdict | None:
    state = case.state
    if case.reading.stop and not (case.private or case.heard.is_bot) and _bot_is_talking(case):
        lifts_ms = case.at_ms + round(case.settings.stop.seconds * 1000)
        return Verdict(Reason.HUMAN_STOP, StopEvidence(lifts_ms, is_the_order=True))
    if case.at_ms >= state.stopped_until_ms:
        return None
    passes = passes_a_stop(direct_address(case), kind_in_context(case)[0], case.heard.is_bot)
    return Verdict(None if passes else Reason.HUMAN_STOP, StopEvidence(state.stopped_until_ms))


def _bot_is_talking(case: Case) -> bool:
    since_ms = case.at_ms - case.settings.stop.recent * 1000
    turns = case.state.bot_turns
    return bool(case.state.replies) or bool(turns and turns[-1][1] >= since_ms)
