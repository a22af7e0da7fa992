import asyncio
import logging
from contextlib import suppress

import aiohttp
import pytest
from aiohttp import web

from reticent.web import connections
from reticent.web.server import guarded, listening

POST = b"POST /in HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer key\r\nContent-Length: 4\r\n\r\n"


@pytest.fixture
def gate():
    opened = asyncio.Event()
    opened.set()
    return opened


@pytest.fixture
def routes(gate):
    async def echo(request):
        body = await request.read()
        await gate.wait()
        return web.Response(body=body)

    async def broken(request):
        raise KeyError(request.path_qs)

    return [
        guarded(web.route("*", "/in", echo), "key"),
        guarded(web.post("/url", echo), "key", offered=lambda r: r.query.get("token", "")),
        web.get("/broken", broken),
    ]


@pytest.fixture
async def dial():
    writers = []

    async def send(port, data):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(data)
        writers.append(writer)
        return reader, writer

    yield send
    for writer in writers:
        writer.close()


async def rest_of(reader):
    """Returns once the server has hung up."""
    with suppress(ConnectionError):
        return await asyncio.wait_for(reader.read(), 10)
    return b""


async def test_a_connection_that_owes_a_request_is_closed_but_a_slow_handler_is_not(
    routes, gate, dial, monkeypatch, caplog
):
    monkeypatch.setattr(connections, "REQUEST_SECONDS", 0.3)
    gate.clear()
    async with listening(routes, "127.0.0.1", 0) as port:
        slow, _ = await dial(port, POST + b"body")
        halves = [await dial(port, data) for data in (b"", POST[:30], POST + b"bo")]

        assert [await rest_of(reader) for reader, _ in halves] == [b""] * 3
        gate.set()
        assert (await rest_of(slow)).endswith(b"\r\n\r\nbody")

    assert caplog.text == ""


async def test_silent_connections_make_room_for_one_that_speaks(routes, dial, monkeypatch):
    monkeypatch.setattr(connections, "_open_files_limit", lambda: 60)
    async with listening(routes, "127.0.0.1", 0) as port:
        silent = [(await dial(port, b""))[0] for _ in range(30)]
        speaker, _ = await dial(port, POST + b"body")

        assert (await speaker.readuntil(b"body")).startswith(b"HTTP/1.1 200")
        assert [await rest_of(reader) for reader in silent[:11]] == [b""] * 11
        assert not any(reader.at_eof() for reader in silent[11:])


async def test_a_bad_request_leaves_no_traceback_and_no_url_in_the_log(routes, dial, caplog):
    caplog.set_level(logging.DEBUG)
    lines = [
        b"POST /url?token=hush y HTTP/1.1",
        b"POST /url?token=hush" + b"a" * 9_000 + b" HTTP/1.1",
        b"GET http://[x/?token=hush HTTP/1.1",
        b"GET http://x:y/?token=hush HTTP/1.1",
        b"GET /broken?token=hush HTTP/1.1",
    ]
    async with listening(routes, "127.0.0.1", 0) as port:
        _, hasty = await dial(port, POST + b"bo")
        for line in lines:
            await rest_of((await dial(port, line + b"\r\nHost: x\r\nConnection: close\r\n\r\n"))[0])
            hasty.close()

    loud = [r.getMessage().splitlines()[0] for r in caplog.records if r.levelno > logging.DEBUG]
    assert loud == ["an HTTP request failed: KeyError"]
    assert "hush" not in caplog.text


async def test_a_url_token_opens_only_routes_that_take_one_and_another_site_only_pages(routes):
    async with listening(routes, "127.0.0.1", 0) as port, aiohttp.ClientSession() as http:

        async def status(method, path, **headers):
            async with http.request(method, f"http://127.0.0.1:{port}{path}", headers=headers) as r:
                return r.status

        lent = {"Authorization": "Bearer key", "Sec-Fetch-Site": "cross-site"}
        paths = ("/url?token=key", "/url?token=other", "/in?token=key")
        assert [await status("POST", path) for path in paths] == [200, 401, 401]
        assert [await status(m, "/in", **lent) for m in ("GET", "POST", "PUT")] == [200, 401, 401]
