"""An admin has muted the bot."""

from reticent.events.evidence import (
    MuteEvidence,
    Reason,
)
from reticent.rules.chat.case import Case, Verdict


def mute(case: Case) -> Verdict | None:
    if case.at_ms < case.state.muted_until_ms:
        return Verdict(Reason.MUTED, MuteEvidence(case.state.muted_until_ms))
    return None
