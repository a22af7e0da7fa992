"""Uptime Kuma's webhook. Its `monitor` may hold passwords, so only named fields are read."""

from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field

from reticent.events.errors import InputError
from reticent.events.notification import Notification, Report
from reticent.readers.records import convert
from reticent.readers.webhooks.common import first_link, joined, moment, titled

_DOWN, _UP = 0, 1
_STATES = {_DOWN: "Down", _UP: "Up", 2: "Pending", 3: "Maintenance"}


class _Heartbeat(Struct):
    status: int
    monitor: int | None = field(default=None, name="monitorID")
    msg: str | None = None
    time: str | None = None
    important: bool | None = None  # The state has just changed.


class _Monitor(Struct):
    id: int | None = None
    name: str | None = None
    url: str | None = None


class _Body(Struct):
    msg: str | None = None
    heartbeat: _Heartbeat | None = None
    monitor: _Monitor | None = None


def read(body: dict[str, Any], type_: str) -> Notification:
    sent = convert(body, _Body)
    beat, monitor = sent.heartbeat, sent.monitor or _Monitor()
    if beat is None:  # The Test button, or a certificate or a domain that is about to expire.
        if not joined(sent.msg):
            raise InputError("missing `heartbeat` and `msg`")
        return titled(type_, None, joined(sent.msg), "normal")
    id_ = monitor.id or beat.monitor
    name = joined(monitor.name) or f"monitor {id_}"
    state = _STATES.get(beat.status, f"Status {beat.status}")
    cause = joined(f"{state}: {beat.msg}" if beat.msg else state)
    if beat.status not in (_DOWN, _UP):
        return titled(type_, name, cause, "normal")
    return Notification(
        type=type_,
        title=name,
        body=cause,
        priority="high",
        alert=f"kuma:{id_ or name}",
        resolved=beat.status == _UP,
        report=Report(
            episode=beat.time if beat.important else None,
            since=moment(beat.time),
            reminder=True,  # Kuma never retries.
            stamp=beat.time,
            link=_without_secrets(monitor.url or ""),
        ),
    )


def _without_secrets(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2]
    is_plain = parts.scheme in ("http", "https") and url.count("@") == parts.netloc.count("@")
    return first_link(f"{parts.scheme}://{host}{parts.path}") if host and is_plain else None
