"""The recent conversation of one chat and topic, read from that chat's stream alone."""

from msgspec import Struct

from reticent.actors.ports import Job
from reticent.events import chat as e
from reticent.events.base import chat_stream
from reticent.events.evidence import Reason
from reticent.events.reply import ReplyDrafted, ReplySent
from reticent.store.reader import Reader, Stored
from reticent.store.search import Query, newest

_TYPES = ("decided", "amended", "withdrawn", "reply_drafted", "reply_sent")
_EVENTS_PER_LINE = 20  # Other topics' messages lie in between.


class Line(Struct):
    speaker: str | None  # None is the bot.
    text: str


async def recent_lines(reader: Reader, job: Job, count: int) -> list[Line]:
    query = Query(stream=chat_stream(job.chat), types=_TYPES)
    lines: dict[tuple[int, bool], Line] = {}  # By message id, and whether it is the reply to it.
    drafts: dict[int, str] = {}
    in_topic: set[int] = set()
    for stored in reversed(await newest(reader, query, count * _EVENTS_PER_LINE)):
        words = stored.words
        match event := stored.event:
            case e.Decided() | e.Amended() if event.heard.topic == job.claim.topic:
                in_topic.add(event.id)
                if _is_earlier_talk(stored, event, job) and (line := _line_of(stored)):
                    lines[event.id, False] = line
            case e.Withdrawn():
                lines.pop((event.id, False), None)
            case ReplyDrafted() if words:
                drafts[event.id] = words.text
            case ReplySent() if event.id in in_topic and (event.sent_ids or words):
                if text := words.text if words else drafts.get(event.id):
                    lines[event.id, True] = Line(None, text)
    return list(lines.values())[-count:] if count else []


async def quoted_line(reader: Reader, job: Job) -> Line | None:
    """The message that the question replies to, however old."""
    stream, line = chat_stream(job.chat), None
    asked = await reader.at_versions(stream, job.versions[:1])
    if not asked or not isinstance(question := asked[0].event, e.Decided | e.Amended):
        return None
    if question.heard.reply_to is None:
        return None
    for stored in await reader.about(stream, question.heard.reply_to):
        if isinstance(stored.event, e.Decided | e.Amended):
            line = _line_of(stored)
        elif isinstance(stored.event, e.Withdrawn):
            line = None
        elif isinstance(stored.event, e.BotSpoke) and stored.event.reply_to is not None:
            for step in await reader.about(stream, stored.event.reply_to):
                if isinstance(step.event, ReplyDrafted) and step.words:
                    line = Line(None, step.words.text)
    return line


def _is_earlier_talk(stored: Stored, event: e.Decided | e.Amended, job: Job) -> bool:
    is_command = isinstance(event, e.Decided) and event.reason is Reason.CONTROL
    is_earlier = stored.version < min(job.versions, default=stored.version + 1)
    return is_earlier and not is_command and event.id != job.claim.id


def _line_of(stored: Stored) -> Line | None:
    words = stored.words
    if words is None or not (words.text or words.media):
        return None
    return Line(words.name or "someone", words.text or f"({words.media})")
