"""Who spoke lately, and to whom. The intent score is made from it."""

from msgspec import Struct, field

from reticent.events.chat import Decided
from reticent.events.evidence import Reason
from reticent.events.terms import Addressed, Target
from reticent.rules.calendar import NEVER

RECENT_MEMBERS = 100
# Looking a member up on its enum is slow, and a replay does it for every event.
_BOT, _OTHER, _NO_CALL = Target.BOT, Target.OTHER, Addressed.NONE


class Member(Struct, omit_defaults=True, gc=False):
    """A recent speaker's turns, which the intent score is made from."""

    version: int = 0  # Of their last message, whose words hold their name.
    turn: int = 0
    aimed: Target = Target.ROOM  # Whom they last addressed outright.
    called_ms: int = NEVER  # Set while their last message is the bot's bare name.
    approached_turn: int = 0  # When another person last addressed them.
    topic: int | None = None  # Of the call or the answer.
    answered_ms: int = NEVER
    answered_turn: int = 0
    said_since: int = 0
    asked: bool = False


class Talk(Struct):
    members: dict[int, Member] = field(default_factory=dict)
    bot_spoke_to: int | None = None
    bot_partner: int | None = None  # The last whom it spoke to in particular.
    bot_topic: int | None = None
    bot_asked: bool = False


def bot_spoke(
    talk: Talk, at_ms: int, turn: int, to: int | None, topic: int | None, asks: bool
) -> None:
    talk.bot_spoke_to, talk.bot_topic, talk.bot_asked = to, topic, asks
    if to is not None:
        talk.bot_partner = to
        member = talk.members.get(to) or _join(talk, to)
        member.answered_ms, member.answered_turn, member.topic = at_ms, turn, topic
        member.said_since, member.asked = 0, asks


def member_spoke(talk: Talk, event: Decided, version: int, turn: int) -> None:
    reading, context = event.reading, event.context
    member = talk.members.get(event.heard.sender) or _join(talk, event.heard.sender)
    member.version = version
    member.turn = turn
    member.said_since += 1
    member.called_ms = NEVER
    if reading.call is not _NO_CALL or context.replies is _BOT:
        member.aimed = _BOT
        if reading.bare and event.reason is Reason.NOISE:
            member.called_ms, member.topic = event.at_ms, event.heard.topic
    elif reading.elsewhere or context.names is not None or context.replies is _OTHER:
        member.aimed = _OTHER
        other = context.author if context.names is None else context.names
        if other in talk.members:
            talk.members[other].approached_turn = turn


def _join(talk: Talk, sender: int) -> Member:
    if len(talk.members) >= 2 * RECENT_MEMBERS:
        by_recency = sorted(talk.members.items(), key=lambda m: max(m[1].turn, m[1].answered_turn))
        talk.members = dict(by_recency[-RECENT_MEMBERS:])
    member = talk.members[sender] = Member()
    return member
