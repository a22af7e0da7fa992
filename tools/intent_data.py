"""Labelled chats for the intent score, made from people's own conversations.

A member who often answers others plays the bot, in a chat of its own. A line is meant for the bot
if it is linked to one of that member's.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from random import Random

BOT_NAME = "Johnny"
FOLLOW_UP, BYSTANDER, NEW_SUBJECT, IRC = "follow-up", "bystander", "new subject", "irc"
AMID_TALK = "new subject amid talk"

_HOUR = 3600
_HIDDEN_ONE_IN = 3
_LEAST_ANSWERS, _LEAST_IRC_LINES = 10, 15
_REPLIES_TO_A_TOPIC = 10
_IRC_CONTEXT_LINES = 100
_IRC_EPOCH = 1_750_000_000
_IRC_LINE = re.compile(r"^(?:\S+ \d{4}-\d\d-\d\d )?\[(\d\d):(\d\d)(?::(\d\d))?\] <([^>]+)>\s?(.*)$")
_NICK = re.compile(r"[\w\[\]\\`^{}|-]+")


@dataclass(frozen=True, slots=True)
class Line:
    id: int
    at: int
    sender: int
    name: str
    text: str
    topic: int | None = None
    reply_to: int | None = None
    media: str | None = None
    forwarded: bool = False
    own: bool = False
    group: str | None = None  # Set on the lines that are scored.
    label: bool = False  # Whether it is meant for the bot.
    parents: tuple[int, ...] = ()  # The lines that it follows from; none for a new subject.


Chat = list[Line]


def telegram_chats(export: Path) -> Iterator[Chat]:
    lines = _read_export(export)
    answers = Counter(line.sender for line in lines.values() if _parent(lines, line))
    for bot in sorted(sender for sender, count in answers.items() if count >= _LEAST_ANSWERS):
        for third in range(_HIDDEN_ONE_IN):
            yield list(_with_hidden_links(lines, bot, third))
    yield from _with_new_subjects(lines, NEW_SUBJECT)
    yield from _with_new_subjects(lines, AMID_TALK)


def irc_chats(log: Path) -> Iterator[Chat]:
    """Only the bot's lines say whom they answer, as a real bot's do."""
    said, links = _read_log(log)
    ids = {who: n for n, who in enumerate(sorted({who for _, who, _ in said.values()}), start=1)}
    activity = Counter(who for n, (_, who, _) in said.items() if n in links)
    for bot in sorted(who for who, count in activity.items() if count >= _LEAST_IRC_LINES):
        chat = []
        for n, (at, who, text) in said.items():
            parents = [p for p in links.get(n, ()) if p in said and said[p][1] != who]
            line = Line(n + 1, _IRC_EPOCH + at, ids[who], who, _renamed(text, bot))
            if who == bot:
                line = replace(_as_bot(line), reply_to=max(parents) + 1 if parents else None)
            elif n in links:
                label = any(said[p][1] == bot for p in parents)
                earlier = tuple(p + 1 for p in sorted(links[n]) if p != n)
                line = replace(line, group=IRC, label=label, parents=earlier)
            chat.append(line)
        yield chat


def _read_export(path: Path) -> dict[int, Line]:
    """A link to a topic's root is no reply: it becomes the topic."""
    found = json.loads(path.read_text("utf-8"))["messages"]
    links = Counter(message.get("reply_to_message_id") for message in found)
    absent = links.keys() - {message["id"] for message in found} - {None}
    roots = {id_ for id_ in absent if links[id_] >= _REPLIES_TO_A_TOPIC}
    roots |= {message["id"] for message in found if message.get("action") == "topic_created"}
    lines: dict[int, Line] = {}
    for message in (message for message in found if message["type"] == "message"):
        link, parts = message.get("reply_to_message_id"), message["text"]
        date = datetime.fromisoformat(message["date"]).replace(tzinfo=UTC)
        file = message.get("media_type", "file") if "file" in message else None
        lines[message["id"]] = Line(
            message["id"],
            int(message.get("date_unixtime") or date.timestamp()),
            int(message["from_id"].removeprefix("user")),
            message["from"] or "Deleted Account",
            "".join(part if isinstance(part, str) else part["text"] for part in parts),
            topic=link if link in roots else lines[link].topic if link in lines else None,
            reply_to=None if link in roots else link,
            media="photo" if "photo" in message else file,
            forwarded="forwarded_from" in message,
        )
    return lines


def _parent(lines: dict[int, Line], line: Line) -> Line | None:
    """The message of another member that this one links to."""
    found = lines.get(line.reply_to)
    return found if found and found.sender != line.sender else None


def _as_bot(line: Line) -> Line:
    return replace(line, name=BOT_NAME, own=True)


def _with_hidden_links(lines: dict[int, Line], bot: int, third: int) -> Iterator[Line]:
    """The chat within an hour of the bot's messages, with a third of the others' links hidden."""
    spoken = [line.at for line in lines.values() if line.sender == bot]
    spoke, answered = defaultdict(int), defaultdict(int)
    for line in lines.values():
        if not any(abs(line.at - at) <= _HOUR for at in spoken):
            continue
        target = _parent(lines, line)
        if line.sender == bot:
            spoke[line.topic] = line.at
            if target:
                answered[line.topic, target.sender] = line.at
            yield _as_bot(line)
        elif target and line.id % _HIDDEN_ONE_IN == third:
            group, label = None, target.sender == bot
            if line.at - answered[line.topic, line.sender] <= _HOUR:
                group = FOLLOW_UP
            elif line.at - spoke[line.topic] <= _HOUR and not label:
                group = BYSTANDER
            yield replace(line, reply_to=None, group=group, label=label, parents=(target.id,))
        else:
            yield line


def _with_new_subjects(lines: dict[int, Line], group: str) -> Iterator[Chat]:
    """A message that opened a conversation, moved to 3 to 54 minutes after an answer.

    It follows the answer directly, or else, amid talk, whatever was really said until then.
    """
    answers = [line for line in lines.values() if line.text and _parent(lines, line)]
    for opener, answer in zip(_openers(lines), answers[group == AMID_TALK :: 3], strict=False):
        at = answer.at + round(3 * 60 * 18 ** Random(answer.id).random())
        history = [
            _as_bot(line) if line.sender == answer.sender else line
            for line in lines.values()
            if answer.at - line.at <= _HOUR
            and (line.at < at if group == AMID_TALK else line.id <= answer.id)
        ]
        asker = lines[answer.reply_to]
        moved = Line(history[-1].id + 1, at, asker.sender, asker.name, opener.text, asker.topic)
        yield [*history, replace(moved, group=group)]


def _openers(lines: dict[int, Line]) -> Iterator[Line]:
    """Messages with no link that came after two silent hours in their topic."""
    last_at: dict[int | None, int] = {}
    for line in lines.values():
        silence = line.at - last_at.get(line.topic, line.at)
        if silence > 2 * _HOUR and line.text and line.reply_to is None and not line.forwarded:
            yield line
        last_at[line.topic] = line.at


def _read_log(path: Path) -> tuple[dict[int, tuple[int, str, str]], dict[int, set[int]]]:
    """Each line's time, nick and text, and the earlier lines that each labelled one links to."""
    said, last_at, offset = {}, 0, 0
    for n, raw in enumerate(path.read_text("utf-8", errors="replace").split("\n")):
        if found := _IRC_LINE.match(raw):
            at = int(found[1]) * _HOUR + int(found[2]) * 60 + int(found[3] or 0) + offset
            while at < last_at - 600:  # The logs' clocks wrap at 12 or 24 hours.
                at, offset = at + 12 * _HOUR, offset + 12 * _HOUR
            last_at = max(at, last_at)
            said[n] = (last_at, found[4].strip().lower(), found[5].strip())
    links = defaultdict(set)
    annotation = path.with_name(path.name.replace(".ascii.", ".annotation."))
    for raw in filter(str.strip, annotation.read_text("utf-8").splitlines()):
        earlier, later = sorted(map(int, raw.split()[:2]))
        links[later].add(earlier)
    first = min(links) - _IRC_CONTEXT_LINES
    return {n: line for n, line in said.items() if n >= first}, links


def _renamed(text: str, nick: str) -> str:
    return _NICK.sub(lambda word: BOT_NAME if word[0].lower() == nick else word[0], text)
