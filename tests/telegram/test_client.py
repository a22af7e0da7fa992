from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

import pytest

from reticent.config import load_config
from reticent.credentials import BotCredentials
from reticent.events.errors import ConfigError
from reticent.telegram.client import BotClient

KEY = bytes(range(240, 256))
TLS = b"\xee" + KEY + b"example.org"


@pytest.fixture
def client_with(tmp_path):
    def make(secret):
        path = tmp_path / "reticent.toml"
        url = f"mtproxy://{quote(secret, safe='')}@127.0.0.1:443"
        path.write_text(f"[telegram]\nsession = '{tmp_path / 'bot'}'\nproxy = '{url}'")
        return BotClient(load_config(path).telegram, BotCredentials(1, "hash", "1:token"), None)

    return make


@pytest.mark.parametrize(
    ("secret", "key"),
    [
        (KEY.hex(), KEY),
        ("DD" + KEY.hex().upper(), KEY),
        (b64encode(b"\xdd" + KEY).decode(), KEY),
        (urlsafe_b64encode(KEY).decode().rstrip("="), KEY),
        ("ee" * 16, b"\xee" * 16),
    ],
    ids=["hex", "dd", "base64", "url-safe", "a key that begins with ee"],
)
async def test_an_mtproxy_secret_reaches_telethon_as_its_key(client_with, secret, key):
    client = client_with(secret)

    assert client._connection.normalize_secret(client._proxy[2]) == key
    await client.disconnect()


@pytest.mark.parametrize(
    ("secret", "advice"),
    [
        (TLS.hex(), "fake-TLS"),
        (urlsafe_b64encode(TLS).decode().rstrip("="), "fake-TLS"),
        ("", "32 hex digits"),
        ("abc123", "32 hex digits"),
        ("не ключ", "32 hex digits"),
    ],
)
async def test_a_secret_that_cannot_work_is_refused_and_not_shown(client_with, secret, advice):
    with pytest.raises(ConfigError, match=f"telegram.proxy.*{advice}") as refusal:
        client_with(secret)

    assert not secret or secret not in str(refusal.value)
