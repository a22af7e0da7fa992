"""Whether an edit is decided again. It never earns a second reply."""

from collections.abc import Sequence
from enum import Enum, auto

from reticent.events.chat import Amended, BotSpoke, Decided
from reticent.events.evidence import Reason
from reticent.events.holding import WaitEnded
from reticent.events.reading import Reading
from reticent.events.reply import ReplyEnded, ReplySent
from reticent.events.terms import Addressed
from reticent.rules.chat.replies import was_never_shown
from reticent.store.reader import Stored

_ANSWERED = (None, Reason.MERGED)
_SEEN_TO = (*_ANSWERED, Reason.WAITING_FOR_PEOPLE, Reason.LEFT_TO_PEOPLE)


class Edit(Enum):
    CHANGES_NOTHING = auto()
    TOO_LATE = auto()
    DECIDED_AGAIN = auto()


def judge_edit(past: Sequence[Stored], text: str, reading: Reading) -> Edit:
    # What was left to the room is the bot's again once the edit calls it.
    has_reply, settled = False, _SEEN_TO if reading.call is Addressed.NONE else _ANSWERED
    for stored in past:
        match stored.event:
            case BotSpoke():
                return Edit.CHANGES_NOTHING
            case Decided() | Amended() as earlier:
                said = stored.words
                if earlier.reading == reading if said is None else said.text == text:
                    return Edit.CHANGES_NOTHING
                if isinstance(earlier, Decided):
                    has_reply = earlier.reason in settled
            case WaitEnded() as end:
                has_reply = end.reason in settled
            case ReplySent() | ReplyEnded() as end if has_reply:
                has_reply = not was_never_shown(end)
    return Edit.TOO_LATE if has_reply else Edit.DECIDED_AGAIN
