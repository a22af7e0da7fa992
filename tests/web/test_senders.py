import logging
from base64 import b64encode, urlsafe_b64encode

import pytest

from tests.support.senders import ADMIN, SENDER, alert, http_to

BODY = {"type": "t", "topic": "t", "title": "x", "message": "x", "text": "x", "msg": "x"}
BODY |= {"alerts": [alert()]}
NTFY = [
    ("POST", "/ntfy/t"),
    ("PUT", "/ntfy/t"),
    ("GET", "/ntfy/t/trigger"),
    ("POST", "/ntfy"),
    ("PUT", "/"),
]
OTHERS = [f"/v1/{name}" for name in ("notify", "alertmanager", "apprise", "kuma", "slack")]


@pytest.fixture
async def status(bot, caplog):
    caplog.set_level(logging.DEBUG)
    async with http_to(bot) as http:

        async def of(method, path, token=None, **options):
            return (await http(path, BODY, token, method, **options))[0]

        yield of
    logged = "".join(caplog.handler.format(record) for record in caplog.get_records("call"))
    stored = b"".join(
        path.read_bytes() for path in bot.path.parent.glob("bot.db*") if path.is_file()
    )
    for secret in (SENDER, auth(f"Bearer {SENDER}")):
        assert secret not in logged
        assert secret.encode() not in stored


def auth(value):
    return urlsafe_b64encode(value.encode()).decode().rstrip("=")


async def test_a_senders_token_may_come_in_the_url(status):
    for method, path in [*NTFY, *(("POST", path) for path in [*OTHERS, "/gotify/message"])]:
        tries = [await status(method, f"{path}?token={token}") for token in (SENDER, "wrong", "")]
        assert tries == [200, 401, 401], path
    assert await status("POST", "/gotify/message", headers={"X-Gotify-Key": SENDER}) == 200


async def test_ntfys_auth_is_taken_on_its_routes_and_beats_the_header(status):
    basic = "Basic " + b64encode(f"any:{SENDER}".encode()).decode()
    for method, path in NTFY:
        for query in (f"auth={auth(f'Bearer {SENDER}')}", f"authorization={auth(basic)}"):
            assert await status(method, f"{path}?{query}", "wrong") == 200
    for garbled in (auth("Bearer wrong"), auth(SENDER), "a", "%FF%D1%8F", "_-_-"):
        assert await status("POST", f"/ntfy/t?auth={garbled}", SENDER) == 401


async def test_a_token_in_a_url_opens_no_admin_route_and_no_foreign_page_may_post(status):
    assert await status("POST", f"/v1/snooze?token={ADMIN}") == 401
    for path in ("/", "/gotify/message"):
        assert await status("POST", path, ADMIN, headers={"Sec-Fetch-Site": "cross-site"}) == 401
