"""Who spoke lately, and to whom. The intent score is made from it."""

from msgspec import Struct, field

from reticent.events.chat import Decided
from reticent.events.evidence import Reason
from reticent.events.terms import REQUESTS, Addressed, Target
from reticent.rules.calendar import NEVER

RECENT_MEMBERS = 100
RECENT_TOPICS = 64
RECENT_TURNS = 24  # In each topic.
WORDS_KEPT_MS = 3_600_000  # An older turn still counts, but not by its words.
# Looking a member up on its enum is slow, and a replay does it for every event.
_BOT, _OTHER, _ROOM, _NO_CALL = Target.BOT, Target.OTHER, Target.ROOM, Addressed.NONE


class Turn(Struct, array_like=True, gc=False):
    """One message in a topic."""

    at_ms: int
    version: int  # Of the event that holds its words.
    by: int | Target  # A member, or the bot.
    to: int | Target  # A member, the bot, the room, or some other whom we cannot tell.
    asks: bool
    id: int | None = None  # A member's, by which an edit finds its place.


class Member(Struct, omit_defaults=True, gc=False):
    """Where a recent speaker stands with the bot."""

    version: int = 0  # Of their last message, whose words hold their name.
    turn: int = 0  # When they last spoke or were answered.
    called_ms: int = NEVER  # Set while their last message is the bot's bare name.
    topic: int | None = None  # Of the call or the answer.
    answered_ms: int = NEVER
    said_since: int = 0
    asked: bool = False


class Talk(Struct):
    members: dict[int, Member] = field(default_factory=dict)
    topics: dict[int, list[Turn]] = field(default_factory=dict)  # 0 is outside any topic.


def bot_spoke(
    talk: Talk,
    at_ms: int,
    turn: int,
    to: int | None,
    topic: int | None,
    asks: bool,
    version: int,
    is_reply: bool,
) -> None:
    aim = to if to is not None else _OTHER if is_reply else _ROOM
    _add(talk, topic, Turn(at_ms, version, _BOT, aim, asks))
    if to is not None:
        member = talk.members.get(to) or _join(talk, to)
        member.answered_ms, member.turn, member.topic = at_ms, turn, topic
        member.said_since, member.asked = 0, asks


def member_spoke(talk: Talk, event: Decided, version: int, turn: int) -> None:
    heard, reading, context = event.heard, event.reading, event.context
    member = talk.members.get(heard.sender) or _join(talk, heard.sender)
    member.version = version
    member.turn = turn
    member.said_since += 1
    member.called_ms = NEVER
    aim: int | Target = _ROOM
    if reading.call is not _NO_CALL or context.replies is _BOT:
        aim = _BOT
        if reading.bare and event.reason is Reason.NOISE:
            member.called_ms, member.topic = event.at_ms, heard.topic
    elif reading.elsewhere or context.names is not None or context.replies is _OTHER:
        other = context.author if context.names is None else context.names
        aim = _OTHER if other is None or other == heard.sender else other
    asks = reading.kind in REQUESTS
    _add(talk, heard.topic, Turn(event.at_ms, version, heard.sender, aim, asks, event.id))


def _add(talk: Talk, topic: int | None, turn: Turn) -> None:
    topics = talk.topics
    if turns := topics.get(topic or 0):
        turns.append(turn)
        if len(turns) > RECENT_TURNS:
            del turns[0]
        return
    if len(topics) >= RECENT_TOPICS:
        del topics[min(topics, key=lambda key: topics[key][-1].at_ms)]
    topics[topic or 0] = [turn]


def _join(talk: Talk, sender: int) -> Member:
    if len(talk.members) >= 2 * RECENT_MEMBERS:
        by_recency = sorted(talk.members.items(), key=lambda m: m[1].turn)
        talk.members = dict(by_recency[-RECENT_MEMBERS:])
    member = talk.members[sender] = Member()
    return member
