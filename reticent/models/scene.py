"""All that is gathered for one reply, before it is put into words for a model."""

from collections.abc import Sequence

from msgspec import Struct

from reticent.events.base import Words
from reticent.events.facts import Claim, Heard
from reticent.events.terms import Medium


class Line(Struct, kw_only=True):
    """A message as the chat now shows it."""

    id: int
    version: int
    at_ms: int
    words: Words
    heard: Heard | None = None  # None for the bot's own.
    reply_to: int | None = None
    transcript: str | None = None
    later_versions: tuple[int, ...] = ()  # Of its edits and its transcript.

    @property
    def medium(self) -> Medium | None:
        return self.heard.medium if self.heard else None


class Attachment(Struct, frozen=True):
    line: Line
    content: bytes | str | None = None  # A photo, or the text of a file or a voice note.
    unseen: str = ""


class Scene(Struct, kw_only=True):
    chat: int
    claim: Claim
    now_ms: int
    timezone: str
    question: list[Line]
    title: str | None = None
    names: Sequence[str] = ()  # The bot's own.
    recent: Sequence[Line] = ()
    thread: Sequence[Line] = ()  # The chain of replies that leads to the question, oldest first.
    recalled: Sequence[Line] = ()
    attachments: Sequence[Attachment] = ()
    reactions: tuple[str, ...] = ()
    summary_seconds: int | None = None
