"""The gate in a bot that runs on aiogram, python-telegram-bot or Telethon."""

from reticent.decision import Decision

__all__ = ["Asked"]


class Asked(Decision, frozen=True, kw_only=True):
    """A reserved decision, with the `text` of its message and of all that was merged into it."""

    text: str
