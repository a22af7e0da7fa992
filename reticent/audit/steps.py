"""What happened to a reserved reply, in plain words."""

from collections.abc import Callable

from reticent.events import chat as e
from reticent.events.reply import ModelTried, ReplyEnded, ReplySent, SendDeferred

Row = tuple[str, str]


def step_row(event: object, clock: Callable[[int], str]) -> Row | None:
    match event:
        case ModelTried():
            tokens = event.prompt_tokens + event.completion_tokens
            cost = f", {event.prompt_tokens}+{event.completion_tokens} tokens" if tokens else ""
            return (
                "model",
                f"{event.model}: {event.result} after {event.took_ms / 1000:.1f} s{cost}",
            )
        case SendDeferred():
            return "send", f"{event.error} at {clock(event.at_ms)}"
        case ReplySent():
            unposted = "" if event.sent_ids else " (simulated, or reported with no id)"
            ids = "".join(f", message {id_}" for id_ in event.sent_ids)
            return "sent", f"at {clock(event.at_ms)}{ids}{unposted}"
        case ReplyEnded():
            detail = f" ({event.detail})" if event.detail else ""
            doubt = "; it may have been shown" if event.maybe_shown else ""
            return "ended", f"{event.reason}{detail} at {clock(event.at_ms)}{doubt}"
        case e.SlotReturned():
            return "slot", "given back"
        case e.Amended():
            return "edited", f"at {clock(event.at_ms)}, which earns no second reply"
    return None
