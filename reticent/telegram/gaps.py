"""Keeps what Telethon would drop when it catches up on missed updates."""

from typing import Any

from telethon import types
from telethon._updates.messagebox import ENTRY_ACCOUNT, ENTRY_SECRET, MessageBox, PtsInfo

Batch = tuple[list[Any], list[Any], list[Any]]  # Updates, users and chats.


class ThoroughBox(MessageBox):  # type: ignore[misc]
    """Telethon adopts a difference's position first, and then skips its updates as already seen."""

    def _trace(self, *_: object) -> None:
        """Telethon formats its state several times an update, even with the log off."""

    def apply_difference_type(self, diff: Any, chat_hashes: Any) -> Batch:
        for update in diff.other_updates:
            if isinstance(update, types.UpdateChannelTooLong) and update.pts:
                # For a group joined meanwhile, Telegram says where to start.
                self.try_set_channel_state(update.channel_id, update.pts)
        updates, users, chats = super().apply_difference_type(diff, chat_hashes)
        members = _skipped(diff, updates, ENTRY_SECRET)  # Who added the bot comes before messages.
        return [*members, *updates, *_skipped(diff, updates, ENTRY_ACCOUNT)], users, chats

    def apply_channel_difference(self, request: Any, diff: Any, chat_hashes: Any) -> Batch:
        updates, users, chats = super().apply_channel_difference(request, diff, chat_hashes)
        return [*updates, *_skipped(diff, updates, request.channel.channel_id)], users, chats


def _skipped(diff: Any, kept: list[Any], entry: object) -> list[Any]:
    known = set(map(id, kept))
    return [
        update
        for update in getattr(diff, "other_updates", ())
        if id(update) not in known and getattr(PtsInfo.from_update(update), "entry", None) == entry
    ]
