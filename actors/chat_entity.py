"""What the steps of a chat share: its log and state, its settings and its senders."""

from reticent.actors.entity import Entity, Host
from reticent.actors.sender import Senders
from reticent.events.base import stream_key
from reticent.events.policy import ChatSettings
from reticent.rules.chat.evolve import evolve
from reticent.rules.chat.state import ChatState


class ChatEntity(Entity[ChatState]):
    state_type = ChatState
    evolve = staticmethod(evolve)

    def __init__(self, host: Host, stream: str) -> None:
        super().__init__(host, stream)
        self.chat = int(stream_key(stream))
        self.senders = Senders(host.scheduler)

    @property
    def settings(self) -> ChatSettings:
        return self.host.policy.for_chat(self.chat, self.state.moved_from)
