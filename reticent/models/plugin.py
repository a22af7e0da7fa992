"""An operator's `answer.writer`, asked as a model is: under a deadline, and cleaned after."""

from reticent.models.completion import Completion, ModelError
from reticent.models.prompt import DECLINE, Prompt
from reticent.plugins import Question, call, load


class PluginEndpoint:
    deadline_ms, vision = 20_000, False

    def __init__(self, reference: str) -> None:
        self.name, self._write = reference, load(reference, "answer.writer")

    async def complete(self, prompt: Prompt) -> Completion:
        assert prompt.scene is not None
        claim, asked = prompt.scene.claim, prompt.scene.question
        texts = (text for line in asked for text in (line.words.text, line.transcript) if text)
        question = Question(
            chat=prompt.scene.chat,
            id=claim.id,
            sender=claim.sender,
            text="\n".join(texts),
            name=asked[0].words.name,
            topic=claim.topic,
            kind=claim.kind.value,
            length=claim.length.value,
            messages=prompt.messages(),
            max_tokens=prompt.max_tokens,
        )
        try:
            reply = await call(self._write, question)
        except (Exception, SystemExit) as error:  # Its text may quote the message.
            raise ModelError(f"raised {type(error).__name__}") from None
        if not isinstance(reply, str | None):
            raise ModelError(f"returned {type(reply).__name__}, not text")
        return Completion(DECLINE if reply is None else reply)
