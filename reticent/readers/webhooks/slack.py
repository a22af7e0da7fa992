"""A Slack-style incoming webhook, which most other tools can send."""

import re
from collections.abc import Iterator
from typing import Any
from xml.sax.saxutils import unescape

from msgspec import Struct

from reticent.events.notification import Notification
from reticent.readers.records import convert
from reticent.readers.webhooks.common import joined, titled

_LINK = re.compile(r"<(?:(\w++:[^<>|\s]++)|([@#!][^<>|\s]++))(?:\|([^<>]*+))?>")


class _Field(Struct):
    title: Any = None
    value: Any = None


class _Attachment(Struct):
    pretext: str | None = None
    title: str | None = None
    title_link: str | None = None
    text: str | None = None
    fields: list[_Field] | None = None
    blocks: list[Any] | None = None
    footer: str | None = None
    fallback: str | None = None


class _Body(Struct):
    text: str | None = None
    blocks: list[Any] | None = None
    attachments: list[_Attachment] | None = None


def read(body: dict[str, Any], type_: str) -> Notification | None:
    """None if it holds no text."""
    sent = convert(body, _Body)
    parts = [sent.text, *_texts_in(sent.blocks), *map(_text_of, sent.attachments or ())]
    text = joined(*(unescape(_LINK.sub(_shown, part)).strip() for part in parts if part))
    return titled(type_, None, text, "normal") if text else None


def _text_of(attachment: _Attachment) -> str:
    fields = (
        ": ".join(str(part) for part in (one.title, one.value) if part not in (None, ""))
        for one in attachment.fields or ()
    )
    blocks = _texts_in(attachment.blocks)
    text = joined(attachment.pretext, attachment.title, attachment.text, *fields, *blocks)
    return joined(text or attachment.fallback, attachment.footer, attachment.title_link)


def _texts_in(block: Any) -> Iterator[str]:
    """Every kind of block keeps its words under `text`, and a button its target under `url`."""
    if isinstance(block, list):
        for inner in block:
            yield from _texts_in(inner)
    elif isinstance(block, dict):
        for key in ("text", "fields", "elements", "accessory", "url"):
            inner = block.get(key)
            yield from [inner] if isinstance(inner, str) else _texts_in(inner)


def _shown(link: re.Match[str]) -> str:
    url, mention, label = link.groups()
    if url:
        return f"{label} ({url})" if label and label != url else url
    return label or mention.replace("!", "@", 1)
