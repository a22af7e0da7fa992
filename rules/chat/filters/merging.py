"""Several messages that are one question share one reply."""

from reticent.events.evidence import (
    MergeEvidence,
    Reason,
)
from reticent.events.terms import Addressed
from reticent.rules.chat.case import Case, Verdict
from reticent.rules.chat.filters.addressing import direct_address, is_for_someone_else

MAX_BURST_MS = 60_000  # A burst holds up the chat's queue, so it cannot go on for ever.
MAX_BURST_PARTS = 100


def merging(case: Case) -> Verdict | None:
    heard = case.heard
    if heard.album is not None and (into := case.state.albums.get(heard.album)) is not None:
        return Verdict(Reason.MERGED, MergeEvidence(into)) if into != case.id else None
    gap_ms = case.settings.merge.seconds * 1000
    if not gap_ms:
        return None
    if direct_address(case) is Addressed.NONE and is_for_someone_else(case.reading, case.context):
        return None
    for waiting in case.state.replies.values():
        claim = waiting.claim
        if (
            (claim.sender, claim.topic) == (heard.sender, heard.topic)
            and case.at_ms - waiting.last_part_ms <= gap_ms
            and case.at_ms - claim.at_ms <= MAX_BURST_MS
            and len(waiting.parts) < MAX_BURST_PARTS
            and not waiting.draft
        ):
            return Verdict(Reason.MERGED, MergeEvidence(claim.id))
    return None
