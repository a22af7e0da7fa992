"""Slash commands."""

import re

from msgspec import Struct

from reticent.events.control import Control, Verb
from reticent.events.inputs import Span
from reticent.events.section import YEAR_SECONDS
from reticent.events.terms import Mode

_COMMAND = re.compile(r"\s*+/(\w++)(?:@(\w++))?(?![\w/])")
_DURATION_PART = re.compile(r"(\d{1,9}+)\s*+([a-zа-я]*+)\s*+")
_UNIT_SECONDS = {"s": 1, "с": 1, "m": 60, "м": 60, "": 60, "h": 3600, "ч": 3600}
_UNIT_SECONDS |= {"d": 86_400, "д": 86_400, "w": 604_800, "н": 604_800}
_VERBS = {name: Verb(name) for name in ("why", "status", "mute", "unmute", "mode", "allow")}
_MODES = {mode.value: mode for mode in Mode}


class Command(Struct, gc=False):
    name: str
    bot: str | None
    rest: str


def parse_command(text: str, spans: tuple[Span, ...]) -> Command | None:
    found = _COMMAND.match(text)
    if found is None or any(span.start < found.end() for span in spans):
        return None
    return Command(found[1].lower(), found[2] and found[2].lower(), text[found.end() :])


def control_of(command: Command) -> Control | None:
    verb = _VERBS.get(command.name)
    if verb is None:
        return None
    to_us, argument = command.bot is not None, command.rest.strip().lower()
    if verb is Verb.MODE:
        mode = _MODES.get(argument)
        return Control(verb, to_us, mode=mode, malformed=mode is None)
    if verb is Verb.MUTE and argument:
        seconds = duration(argument)
        return Control(verb, to_us, seconds=seconds, malformed=seconds is None)
    return Control(verb, to_us)


def duration(text: str) -> int | None:
    """Reads `30m`, `1h 30m`, «2 часа», or a bare number of minutes, as seconds."""
    seconds = position = 0
    while part := _DURATION_PART.match(text, position):
        unit = _UNIT_SECONDS.get(part[2][:1])
        if unit is None or part[2].startswith(("mo", "ms", "мес")):
            return None
        seconds, position = seconds + int(part[1]) * unit, part.end()
    return min(seconds, YEAR_SECONDS) or None
