"""What a long-running process does between messages: retire idle actors, expire old text."""

import logging
from collections.abc import Callable
from itertools import count

from reticent.actors.digest import DigestActor
from reticent.actors.recipient import RecipientActor
from reticent.actors.system import System
from reticent.events.errors import ReticentError
from reticent.store.erasure import expire

SWEEP_MS = 300_000
SWEEPS_PER_EXPIRY = 12
_DAY_MS = 86_400_000

log = logging.getLogger(__name__)


async def keep_house(system: System, retention_days: Callable[[], float]) -> None:
    for sweep in count():
        try:
            if sweep % SWEEPS_PER_EXPIRY == 0 and system.write_error is None:
                before_ms = system.clock.now_ms() - round(retention_days() * _DAY_MS)
                await expire(system.store, before_ms, _undelivered_since_ms(system))
            if sweep:
                await system.retire_idle()
        except ReticentError as error:
            log.warning("housekeeping will try again later: %s", error)
        await system.clock.sleep(SWEEP_MS)


def _undelivered_since_ms(system: System) -> int:
    """Every actor with something undelivered is loaded, and never retires."""
    moments = [system.clock.now_ms()]
    for actor in system.actors.values():
        if isinstance(actor, DigestActor):
            moments += (batch.first_ms for batch in actor.state.batches.values())
            moments += (sealed.digest.first_ms for _, sealed in actor.state.sealed)
        elif isinstance(actor, RecipientActor):
            moments += (digest.first_ms for digest in actor.state.undelivered())
    return min(moments)
