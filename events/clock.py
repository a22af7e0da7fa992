"""The machine's clock was ahead, and has been put right."""

from reticent.events.base import Event


class ClockSetBack(Event, frozen=True, tag="clock_set_back"):
    """Every moment of this stream's state from `since_ms` on moves back by `by_ms`."""

    since_ms: int  # Of the first event that now lies in the future.
    by_ms: int
