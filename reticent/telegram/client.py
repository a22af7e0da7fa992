"""A Telethon client set up for a bot that must lose nothing and keep no names.

This file and gaps.py touch Telethon's private parts, which is why its version is pinned.
"""

import asyncio
import errno
import sqlite3
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from filelock import FileLock, Timeout
from telethon import TelegramClient, connection, errors, types
from telethon.network import MTProtoSender
from telethon.sessions import SQLiteSession

from reticent.config import Telegram
from reticent.config.mtproxy import mtproxy_key
from reticent.credentials import BotCredentials, hide
from reticent.events.errors import ConfigError, Unavailable
from reticent.telegram.gaps import ThoroughBox

NETWORK_ERRORS = (OSError, EOFError, BufferError, errors.RPCError)
_REMEMBERED_PEERS = 10_000
_REFUSALS = {
    errors.AccessTokenInvalidError: "TELEGRAM_BOT_TOKEN is not valid; copy it from @BotFather",
    errors.AccessTokenExpiredError: "TELEGRAM_BOT_TOKEN was revoked; ask @BotFather for it again",
    errors.ApiIdInvalidError: "TELEGRAM_API_ID or TELEGRAM_API_HASH is wrong; see my.telegram.org",
}

Stored = Callable[[], Awaitable[bool]]  # Waits until every update dispatched so far is on disk.


class NamelessSession(SQLiteSession):  # type: ignore[misc]
    """Keeps ids and access hashes only, so that erasing a person never involves this file."""

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._written: dict[int, object] = {}  # Each update repeats its peers; write them once.
        cursor = self._cursor()
        named = "coalesce(username, phone, name) IS NOT NULL"
        if cursor.execute(f"SELECT count(*) FROM entities WHERE {named}").fetchone()[0]:
            cursor.executescript(
                "UPDATE entities SET username = NULL, phone = NULL, name = NULL; VACUUM;"
            )

    @staticmethod
    def _entity_values_to_row(id_: int, hash_: int, *names: object) -> tuple[object, ...]:
        return id_, hash_, None, None, None

    def process_entities(self, tlo: Any) -> None:
        peers = [*getattr(tlo, "users", ()), *getattr(tlo, "chats", ())]
        hashes = {peer.id: peer.access_hash for peer in peers if _has_full_hash(peer)}
        if peers and len(hashes) == len(peers) and hashes.items() <= self._written.items():
            return
        with suppress(sqlite3.Error):  # A full disk must not cost the update that carried them.
            super().process_entities(tlo)
            self._written.update(hashes)
        if len(self._written) > _REMEMBERED_PEERS:
            self._written.clear()

    def log_out(self, *, keep_key: bool) -> None:
        """Start afresh, but in the same data centre."""
        self._execute("DELETE FROM update_state")
        if not keep_key:
            self.auth_key = None
        self.close()


def _has_full_hash(peer: Any) -> bool:
    return isinstance(peer, types.User | types.Channel) and not peer.min


def session_path(settings: Telegram) -> Path:
    return Path(settings.session.removesuffix(".session") + ".session")


@contextmanager
def holding_session(settings: Telegram) -> Iterator[None]:
    """Telegram destroys a session that is used from two places at once."""
    path = session_path(settings)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(f"{path.resolve()}.lock", timeout=0, mode=0o600))
            path.touch(mode=0o600)
            path.chmod(0o600)  # Its key is a full credential.
            NamelessSession(path).close()
        except Timeout:
            raise Unavailable(f"{path}: another process is using this session") from None
        except (OSError, sqlite3.Error) as error:
            kind = Unavailable if _is_disk_fault(error) else ConfigError
            raise kind(f"`telegram.session`: {path}: {error}") from None
        yield


def _is_disk_fault(error: Exception) -> bool:
    """A full disk may pass, and a wrong path will not."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EIO)
    return isinstance(error, sqlite3.OperationalError)


class _PatientSender(MTProtoSender):  # type: ignore[misc]
    """Ends the connection at a transport flood error, as any network failure would."""

    failure: Exception | None = None

    def _start_reconnect(self, error: Exception | None) -> None:
        if _is_flood(error):  # Telethon would dial again at once, which is what was refused.
            self._reconnect_task = asyncio.create_task(self._disconnect(error))
        else:
            super()._start_reconnect(error)

    async def _disconnect(self, error: Exception | None = None) -> None:
        if _is_flood(error):
            error = ConnectionError("transport error -429, too many connections")
        self.failure = self.failure or error
        await super()._disconnect(error)


def _is_flood(error: Exception | None) -> bool:
    return isinstance(error, errors.InvalidBufferError) and error.code == 429


class BotClient(TelegramClient):  # type: ignore[misc]
    def __init__(
        self, settings: Telegram, credentials: BotCredentials, stored: Stored | None
    ) -> None:
        """With no `stored` it is a mere check, which leaves the backlog to the bot."""
        self.on_reconnect: Callable[[], None] = lambda: None
        self._credentials, self._stored, self._settings = credentials, stored, settings
        listens = stored is not None
        self._closing: asyncio.Future[None] | None = None
        super().__init__(
            NamelessSession(session_path(settings)),
            credentials.api_id,
            credentials.api_hash,
            catch_up=listens,
            receive_updates=listens,
            sequential_updates=True,
            flood_sleep_threshold=0,  # The outbox does the waiting.
            raise_last_call_error=True,
            request_retries=1,  # Enough to follow a move to another data centre.
            connection_retries=None if listens else 0,
            **_proxy_arguments(settings.proxy),
        )
        self._sender.__class__, self._message_box = (
            _PatientSender,
            ThoroughBox(self._log["messagebox"]),
        )

    @property
    def failure(self) -> Exception | None:
        """Why Telethon gave up on the connection, if it did."""
        return self._sender.failure or self._updates_error  # type: ignore[no-any-return]

    @property
    def is_online(self) -> bool:
        return bool(self.is_connected() and self._sender._transport_connected())

    async def log_in(self) -> Any:
        """Returns the bot's own user."""
        await self.connect()
        try:
            me = await self.get_me()
            if me is None and not self._message_box.is_empty():
                raise errors.AuthKeyUnregisteredError(None)
            me = me or await self.sign_in(bot_token=self._credentials.token)
        except tuple(_REFUSALS) as error:
            raise ConfigError(_REFUSALS[type(error)]) from None
        # An authorised session never sends the token, so Telethon would run the old bot.
        if me.id != self._credentials.bot_id:
            raise ConfigError(
                f"{session_path(self._settings)} belongs to bot {me.id}, but TELEGRAM_BOT_TOKEN is "
                f"bot {self._credentials.bot_id}'s; give that bot its own `telegram.session`"
            )
        return me

    async def save_positions(self) -> None:
        """A group with no saved position is not caught up after a crash."""
        await self._save_states_and_entities()

    def disconnect(self) -> "asyncio.Future[None]":
        """Once only: a second would reopen the session file and write old positions to it."""
        if self._closing is None:
            self._closing = asyncio.ensure_future(self._disconnect_coro())
        return asyncio.shield(self._closing)  # It cancels the update loop, which may be the caller.

    async def _preprocess_updates(self, updates: list[Any], users: Any, chats: Any) -> list[Any]:
        """Dispatch at once: these already count as delivered, and a stop would drop a queue."""
        for update in await super()._preprocess_updates(updates, users, chats):
            await self._dispatch_update(update)
        return []

    async def _save_states_and_entities(self) -> None:
        """Save a position only once the store has all before it, so a crash is caught up."""
        account, channels = self._message_box.session_state()
        if self._stored is None or self._message_box.is_empty() or not await self._stored():
            return
        with suppress(sqlite3.Error):
            self.session.set_update_state(0, types.updates.State(**account, unread_count=0))
            for channel, pts in channels.items():
                state = types.updates.State(pts, 0, account["date"], 0, unread_count=0)
                self.session.set_update_state(channel, state)
            self.session.save()

    async def _handle_auto_reconnect(self) -> None:
        await super()._handle_auto_reconnect()
        await self.catch_up()
        self.on_reconnect()


def _proxy_arguments(url: str) -> dict[str, Any]:
    if not url:
        return {}
    parts = urlsplit(url)
    user, password = unquote(parts.username or ""), hide(unquote(parts.password or ""))
    if parts.scheme == "mtproxy":
        transport = connection.ConnectionTcpMTProxyRandomizedIntermediate
        # Telethon strips a leading `dd` or `ee` even from a bare key, and misreads base64.
        secret = "dd" + hide(mtproxy_key(url).hex())
        return {"connection": transport, "proxy": (parts.hostname, parts.port, secret)}
    proxy = {"proxy_type": parts.scheme, "addr": parts.hostname, "port": parts.port, "rdns": True}
    return {"proxy": proxy | {"username": user or None, "password": password or None}}
