"""What Alertmanager, Grafana, Apprise and ntfy senders post, as notifications."""

from collections.abc import Mapping
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from hashlib import blake2b
from typing import Any, Literal

from msgspec import Struct, field

from reticent.events.errors import InputError
from reticent.events.notification import Notification
from reticent.readers.records import convert

Level = Literal["high", "normal", "low"]

MAX_ALERTS = 5_000
_SEVERITY: dict[str, Level] = {
    **dict.fromkeys(("critical", "crit", "fatal", "emergency", "page", "disaster"), "high"),
    **dict.fromkeys(("high", "error", "failure"), "high"),
    **dict.fromkeys(("info", "information", "informational", "low", "none", "debug"), "low"),
}
_NTFY_PRIORITY: dict[str, Level] = {
    **dict.fromkeys(("1", "min", "2", "low"), "low"),
    **dict.fromkeys(("", "0", "3", "default"), "normal"),
    **dict.fromkeys(("4", "high", "5", "max", "urgent"), "high"),
}
_SHOWN_APART = ("alertname", "instance", "severity")


class _Alert(Struct, rename="camel"):
    labels: dict[str, Any]
    annotations: dict[str, Any] | None = None
    status: str | None = None
    starts_at: str = ""
    fingerprint: str = ""


class _Group(Struct):
    alerts: list[_Alert]
    status: str = "firing"
    notification_reason: str = ""
    truncated: int = field(default=0, name="truncatedAlerts")


class _LegacyGrafana(Struct, rename="camel"):
    state: str
    rule_name: str = ""
    title: str = ""
    message: str | None = None
    rule_url: str = ""
    tags: dict[str, Any] | None = None
    eval_matches: list[dict[str, Any]] | None = None


class _Apprise(Struct):
    message: str
    title: str | None = None
    type: str = "info"


class _Ntfy(Struct):
    topic: str
    title: str = ""
    message: str = ""
    priority: int | str = ""
    click: str = ""


def from_alertmanager(body: dict[str, Any], type_: str, now_ms: int) -> list[Notification]:
    if "alerts" not in body and "state" in body:
        return [_from_legacy_grafana(convert(body, _LegacyGrafana), type_)]
    group = convert(body, _Group)
    if len(group.alerts) > MAX_ALERTS:
        raise InputError(f"more than {MAX_ALERTS:,} alerts in one body; set `max_alerts`")
    # A group is posted whole at every change and retry. Only a reminder repeats on purpose.
    is_reminder = group.notification_reason == "repeat interval elapsed"
    occasion = str(now_ms // 300_000) if is_reminder else ""
    found = [_from_alert(alert, group.status, type_, occasion) for alert in group.alerts]
    if group.truncated:
        title = f"{group.truncated} more alerts were left out by the sender"
        found.append(Notification(type=type_, title=title))
    return found


def _from_alert(alert: _Alert, group_status: str, type_: str, occasion: str) -> Notification:
    labels = {key: str(value) for key, value in alert.labels.items()}
    notes = {key: str(value) for key, value in (alert.annotations or {}).items() if value}
    resolved = (alert.status or group_status) == "resolved"
    key = _short_hash(alert.fingerprint or sorted(labels.items()))
    title = labels.get("alertname", "alert")
    title += f" on {labels['instance']}" if labels.get("instance") else ""
    title += f" ({labels['severity']})" if labels.get("severity") else ""
    lines = [notes.pop(name) for name in ("summary", "description", "message") if name in notes]
    lines.append(", ".join(f"{name}: {note}" for name, note in notes.items()))
    lines.append(" ".join(f"{k}={v}" for k, v in labels.items() if k not in _SHOWN_APART))
    priority = _SEVERITY.get(labels.get("severity", "").lower(), "normal")
    return Notification(
        type=type_,
        title=title,
        body="\n".join(filter(None, dict.fromkeys(lines))),
        priority="normal" if resolved and priority == "high" else priority,
        id=_short_hash((key, alert.starts_at, resolved, occasion)) if alert.starts_at else None,
        alert=key,
        resolved=resolved,
    )


def _from_legacy_grafana(alert: _LegacyGrafana, type_: str) -> Notification:
    values = ", ".join(f"{m.get('metric')} = {m.get('value')}" for m in alert.eval_matches or ())
    severity = str((alert.tags or {}).get("severity", "")).lower()
    name, resolved = alert.rule_name or alert.title or "alert", alert.state == "ok"
    return Notification(
        type=type_,
        title=name,
        body="\n".join(filter(None, (alert.message, values, alert.rule_url))),
        priority="normal" if resolved else _SEVERITY.get(severity, "normal"),
        alert=_short_hash(name),
        resolved=resolved,
    )


def from_apprise(body: dict[str, Any], type_: str) -> Notification:
    sent = convert(body, _Apprise)
    # `info` is what Apprise sends when told nothing, so it is no lower than usual.
    return _titled(type_, sent.title, sent.message, "high" if sent.type == "failure" else "normal")


def from_ntfy_json(body: dict[str, Any]) -> Notification:
    return _from_ntfy(convert(body, _Ntfy))


def from_ntfy(type_: str, text: str, options: Mapping[str, str]) -> Notification:
    """`options` holds the headers and query parameters, by their names in lower case."""

    def option(name: str, *aliases: str) -> str:
        given = next((options[key] for key in (f"x-{name}", name, *aliases) if key in options), "")
        try:
            return str(make_header(decode_header(given))) if given.startswith("=?") else given
        except (HeaderParseError, LookupError, UnicodeError):
            raise InputError(f"the {name} header is not valid RFC 2047") from None

    priority = option("priority", "prio", "p")
    if priority.startswith("u="):
        priority = ""  # A browser's or a proxy's own header of the same name.
    message = text or option("message", "m").replace("\\n", "\n")
    return _from_ntfy(_Ntfy(type_, option("title", "t"), message, priority, option("click")))


def _from_ntfy(sent: _Ntfy) -> Notification:
    priority = _NTFY_PRIORITY.get(str(sent.priority).strip().lower())
    if priority is None:
        raise InputError("`priority` is 1 to 5, or min, low, default, high, max or urgent")
    message = "\n".join(filter(None, (sent.message.strip() or "triggered", sent.click)))
    return _titled(sent.topic, sent.title, message, priority)


def _titled(type_: str, title: str | None, message: str, priority: Level) -> Notification:
    if not title or not title.strip():
        title, _, message = message.strip().partition("\n")
    return Notification(type=type_, title=title, body=message, priority=priority)


def _short_hash(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=10).hexdigest()
