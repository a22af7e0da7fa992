"""The ordered models: one try each, under its own deadline."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from reticent.actors.ports import Job
from reticent.credentials import redact
from reticent.events.checks import MAX_TEXT_CHARS
from reticent.events.evidence import Reason
from reticent.events.reply import ModelTried
from reticent.models.prompt import Prompt, clean, declines
from reticent.rules.markdown import pieces_of


class ModelError(Exception):
    """Its text is safe to store."""


class Completion(Struct, frozen=True):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Endpoint(Protocol):
    name: str
    deadline_ms: int

    async def complete(self, prompt: Prompt) -> Completion: ...


class Fallback:
    def __init__(self, endpoints: Sequence[Endpoint], skip_ms: int) -> None:
        self._endpoints, self._skip_ms = endpoints, skip_ms
        self._resting_until_ms = [0] * len(endpoints)

    async def answer(self, job: Job, prompt: Prompt) -> str | Reason:
        now_ms = job.clock.now_ms()
        resting = [now_ms < until_ms for until_ms in self._resting_until_ms]
        for n, endpoint in enumerate(self._endpoints):
            # Skipping saves time only while another model is left to ask.
            if resting[n] and not all(resting):
                job.report(ModelTried(now_ms, job.claim.id, endpoint.name, "skipped"))
                continue
            if (answer := await _try(endpoint, job, prompt)) is not None:
                self._resting_until_ms[n] = 0
                return answer
            self._resting_until_ms[n] = job.clock.now_ms() + self._skip_ms
        return Reason.MODEL_FAILED


async def _try(endpoint: Endpoint, job: Job, prompt: Prompt) -> str | Reason | None:
    began_ms, completion = job.clock.now_ms(), Completion("")
    answer: str | Reason | None = None
    try:
        completion = await job.clock.within(endpoint.deadline_ms, endpoint.complete(prompt))
    except TimeoutError:
        result = "timeout"
    except ModelError as error:
        result = str(error)
    else:
        text = redact(clean(completion.text))[:MAX_TEXT_CHARS]
        if declines(text):
            result, answer = "declined", Reason.MODEL_DECLINED
        else:
            result, answer = ("answered", text) if pieces_of(text) else ("empty", None)
    now_ms, tokens = job.clock.now_ms(), (completion.prompt_tokens, completion.completion_tokens)
    job.report(ModelTried(now_ms, job.claim.id, endpoint.name, result, now_ms - began_ms, *tokens))
    return answer
