"""How a message's words stand to those said before it, in numbers that outlive the text."""

from reticent.events.base import Value


class Overlap(Value, frozen=True):
    """Counts of a message's word stems."""

    bot: int = 0  # Also in the bot's last messages.
    own: int = 0  # Also in the sender's last messages.
    others: int = 0  # Also in other members' last messages.
    fresh: int = 0  # In neither the bot's nor the sender's.
