"""What the intent score is made from: the turns before a message, its wording and its overlap.

A feature's name is what `why` prints. Counts and times enter as logarithms.
"""

from math import log2

from msgspec import Struct

from reticent.events.overlap import Overlap
from reticent.events.reading import Reading
from reticent.events.terms import Target
from reticent.rules.chat.talk import Turn

_BOT, _ROOM = Target.BOT, Target.ROOM
_READING_MS = 60_000  # A pause shorter than this says nothing: the answer was being read.
_FADES_MS = 120_000

Features = dict[str, float]


class Scene(Struct, gc=False):
    """A topic's recent turns, sorted by how they stand to one sender. Each list is in order."""

    sender: int
    at_ms: int
    turns: list[Turn]
    bots: list[Turn]
    own: list[Turn]
    others: list[Turn]
    answer: int | None  # Where in `turns` the bot last spoke to the sender.
    cue: int  # The bot's turn that they would be replying to: the answer's end, or its last.


def scene_of(turns: list[Turn], sender: int, at_ms: int) -> Scene | None:
    """None if the bot has no turn among them."""
    bots, own, others = [], [], []
    answer, cue, is_answering = None, -1, False
    for n, turn in enumerate(turns):
        if turn.by is _BOT:
            bots.append(turn)
            if turn.to == sender:
                answer, is_answering = n, True
            elif turn.to is not _ROOM:
                is_answering = False
            if is_answering or answer is None:
                cue = n
        elif turn.by == sender:
            own.append(turn)
        else:
            others.append(turn)
    return Scene(sender, at_ms, turns, bots, own, others, answer, cue) if bots else None


def features(scene: Scene, reading: Reading, overlap: Overlap) -> Features:
    since = scene.turns[scene.cue + 1 :]
    said = sum(turn.by == scene.sender for turn in since)
    heard = sum(turn.by is not _BOT for turn in since) - said
    pause = log2(max(1, (scene.at_ms - scene.turns[scene.cue].at_ms) / _READING_MS))
    found = {
        "base": 1,
        "their_messages_since": log2(1 + said),
        "others_messages_since": log2(1 + heard),
        "shares_words_with_the_bot": log2(1 + overlap.bot),
        "shares_words_with_others": log2(1 + overlap.others),
        **_wording(reading),
        **_rivals(scene),
    }
    if scene.answer is None:
        return found | _bystander(scene, overlap, pause)
    found |= _answered(scene, scene.answer, overlap, heard)
    if said or heard:
        return found | {"time_since_the_answer": pause}
    return found | _next_to_speak(scene, reading, overlap, pause)


def _wording(reading: Reading) -> Features:
    return {
        "greets": reading.greets,
        "speaks_to_everyone": reading.room,
        "anyone_could_answer": reading.open,
        "says_you": reading.you,
        "names_the_bot": reading.about,
    }


def _rivals(scene: Scene) -> Features:
    """Who else the sender may be talking to."""
    approach = next((turn for turn in reversed(scene.others) if turn.to == scene.sender), None)
    last_own = scene.own[-1] if scene.own else None
    is_waiting = approach is not None and (last_own is None or _precedes(scene, last_own, approach))
    after_own = _turn_after(scene, last_own)
    return {
        "another_just_spoke": _freshness(scene, scene.others[-1] if scene.others else None),
        "another_just_spoke_to_them": _freshness(scene, approach),
        "another_awaits_their_answer": is_waiting,
        "another_asked_them": is_waiting and approach is not None and approach.asks,
        "bot_spoke_last_to_nobody": scene.bots[-1].to is _ROOM,
        "bot_spoke_right_after_them": (
            after_own is not None and after_own.by is _BOT and after_own.to is _ROOM
        ),
    }


def _bystander(scene: Scene, overlap: Overlap, pause: float) -> Features:
    aims = [turn.to for turn in scene.own if turn.to is not _ROOM]
    partners = [turn.to for turn in scene.bots if turn.to is not _ROOM]
    answered_unseen = Target.OTHER in partners and not scene.own
    return {
        "time_since_the_bot_spoke": pause,
        "last_addressed_the_bot": bool(aims) and aims[-1] is _BOT,
        "bot_is_talking_to_another": bool(partners) and partners[-1] is not Target.OTHER,
        "bot_answered_an_unseen_message": answered_unseen,
        "takes_up_the_bots_words": overlap.bot > 0,
        "brings_new_words": log2(1 + overlap.fresh),
    }


def _answered(scene: Scene, answer: int, overlap: Overlap, heard: int) -> Features:
    cue = scene.turns[scene.cue]
    is_first = not scene.own or _precedes(scene, scene.own[-1], scene.turns[answer])
    return {
        "bot_answered_them": 1,
        "first_since_the_answer": is_first,
        "nobody_else_spoke_since": not heard,
        "bot_asked_them": is_first and cue.asks,
        "bot_has_spoken_since": scene.bots[-1] is not cue,
        "keeps_to_their_subject": log2(1 + overlap.own),
    }


def _next_to_speak(scene: Scene, reading: Reading, overlap: Overlap, pause: float) -> Features:
    """The floor is theirs, so the only doubt is whether they have come back with a new subject."""
    late = min(pause / 3, 1)
    return {
        "next_to_speak": 1,
        "time_of_silence": pause,
        "bot_had_more_to_add": scene.cue != scene.answer,
        "opens_as_a_reaction": reading.reacts and not reading.greets,
        "late_and_long": late * log2(1 + min(reading.chars, 400) / 40),
        "late_but_on_the_subject": late * bool(overlap.bot or overlap.own),
        "turns_to_the_room": reading.room,
    }


def _freshness(scene: Scene, turn: Turn | None) -> float:
    """1 for a turn that was just taken, and then ever less."""
    return _FADES_MS / (_FADES_MS + max(0, scene.at_ms - turn.at_ms)) if turn else 0


def _precedes(scene: Scene, one: Turn, other: Turn) -> bool:
    return scene.turns.index(one) < scene.turns.index(other)


def _turn_after(scene: Scene, turn: Turn | None) -> Turn | None:
    following = scene.turns[scene.turns.index(turn) + 1 :] if turn else []
    return following[0] if following else None
