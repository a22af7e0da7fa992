"""Filter 4, reply-chain: one tumbling window of replies for each (chat, sender)."""

from reticent.events.chat import SenderEvent, SlotReturned, SlotTaken
from reticent.events.evidence import ChainEvidence
from reticent.events.facts import Chain, Claim
from reticent.events.policy import ReplyChain
from reticent.events.terms import Priority

EMPTY = Chain()


def take_slot(
    limits: ReplyChain, chain: Chain, claim: Claim, private: bool
) -> tuple[SlotTaken | None, ChainEvidence]:
    if claim.at_ms >= chain.closes_ms:
        chain = Chain(claim.at_ms, claim.at_ms + round(limits.window * 1000))
    if private:
        setting, limit = "private", limits.private
    elif claim.priority is Priority.HIGH:
        setting, limit = "high", limits.high
    else:
        setting, limit = "low_medium", limits.low_medium
    evidence = ChainEvidence(chain.used, limit, setting, chain.opened_ms, chain.closes_ms)
    if chain.used >= limit:
        return None, evidence
    return SlotTaken(claim.at_ms, claim.id, claim.sender, chain.closes_ms), evidence


def return_slot(chain: Chain, claim: Claim, now_ms: int) -> SlotReturned | None:
    """A slot goes back only to the window that gave it."""
    if chain.used and chain.opened_ms <= claim.at_ms and now_ms < chain.closes_ms:
        return SlotReturned(now_ms, claim.id, claim.sender)
    return None


def evolve(chain: Chain, event: SenderEvent) -> Chain:
    if isinstance(event, SlotReturned):
        return Chain(chain.opened_ms, chain.closes_ms, chain.used - 1)
    if event.closes_ms != chain.closes_ms:
        return Chain(event.at_ms, event.closes_ms, 1)
    return Chain(chain.opened_ms, chain.closes_ms, chain.used + 1)
