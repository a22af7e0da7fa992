"""Refuses input that the store could not hold, before it can fail a whole commit."""

from reticent.events.errors import InputError
from reticent.events.inputs import Message

MAX_TEXT_CHARS = 65_536
MAX_NAME_CHARS = 256
MAX_TYPE_CHARS = 64
MAX_SPANS = 4_096
MAX_ID = 2**63 - 1
MAX_SECONDS = 32_503_680_000  # The year 3000: anything later is milliseconds by mistake.


def check_message(message: Message) -> Message:
    for field in ("chat", "id", "sender", "topic", "album", "reply_to"):
        number = getattr(message, field)
        if number is not None and abs(number) > MAX_ID:
            raise InputError(f"`{field}` does not fit in 64 bits")
    check_time("at", message.at)
    check_time("received_at", message.received_at)
    check_text("text", message.text, MAX_TEXT_CHARS)
    check_text("answer", message.answer, MAX_TEXT_CHARS)
    for field in ("name", "username", "media", "chat_title", "chat_username"):
        check_text(field, getattr(message, field), MAX_NAME_CHARS)
    if len(message.spans) > MAX_SPANS:
        raise InputError(f"more than {MAX_SPANS:,} `spans`")
    if any(not 0 <= span.start <= span.end <= len(message.text) for span in message.spans):
        raise InputError("one of the `spans` lies outside the text")
    return message


def check_time(field: str, seconds: float | None) -> None:
    if seconds is not None and not 0 <= seconds < MAX_SECONDS:
        raise InputError(f"`{field}` is {seconds:g}: give Unix seconds, not milliseconds")


def check_text(field: str, text: str | None, limit: int) -> None:
    if text is None:
        return
    if len(text) > limit:
        raise InputError(f"`{field}` is longer than {limit:,} characters")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"`{field}` is not valid Unicode") from None
