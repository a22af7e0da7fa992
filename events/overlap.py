"""How a message's words stand to those said before it, in numbers that outlive the text."""

from reticent.events.base import Value


class Overlap(Value, frozen=True):
    """Counts of a message's word stems."""

    shared: tuple[int, ...] = ()  # With each turn before it, the last first. The rest are 0.
    fresh: int = 0  # In none of those turns.
