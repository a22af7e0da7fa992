"""A state, its fold and a clock: all that the pure rules need of an actor."""

SECOND, MINUTE, HOUR = 1_000, 60_000, 3_600_000
NOON = 1_768_478_400_000  # 15 January 2026, in UTC.


class Timeline:
    def __init__(self, state, evolve):
        self.state, self._evolve = state, evolve
        self.now, self.log = NOON, []

    def record(self, *events):
        """Returns the last version. Where a rule gave None for an event, nothing happens."""
        for event in filter(None, events):
            self.log.append(event)
            self._evolve(self.state, event, len(self.log))
        return len(self.log)

    def wait(self, ms):
        self.now += ms
