"""What one try of a model gives back."""

from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from reticent.models.prompt import Prompt


class ModelError(Exception):
    """Its text is safe to store."""

    is_outage = True


class Unsuited(ModelError):
    """The model works, but not for this message."""

    is_outage = False


class Ending(StrEnum):
    WHOLE = "whole"
    CUT = "cut off"
    CUT_IN_DOUBT = "cut off, perhaps in its reasoning"
    REFUSED = "refused"
    TOOL_CALL = "called a tool"
    FAILED = "failed while writing"


class Completion(Struct, frozen=True):
    text: str
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0
    ending: Ending = Ending.WHOLE
    was_blind: bool = False  # It turned the photos down, and answered without them.


class Endpoint(Protocol):
    name: str
    deadline_ms: int
    vision: bool

    async def complete(self, prompt: Prompt) -> Completion:
        """Raises `ModelError`."""
