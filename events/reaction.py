"""An emoji in place of words."""

from reticent.events.reply import ReplyEnded


class Reacted(ReplyEnded, frozen=True, tag="reacted"):
    """An ending with no message, so it takes no share. It keeps its chain slot."""

    emoji: str = ""
