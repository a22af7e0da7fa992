"""`run` and `serve` with what Windows lacks taken away."""

import signal

import pytest

from tests.conftest import GUARD

LIKE_WINDOWS = f"""
import asyncio, runpy, signal, socket
runpy.run_path({str(GUARD / "sitecustomize.py")!r})

def not_implemented(*arguments):
    raise NotImplementedError

asyncio.SelectorEventLoop.add_signal_handler = not_implemented
pair, family = socket.socketpair, socket.AF_UNIX
socket.socketpair = lambda: pair(family)  # Windows has one of its own.
del socket.AF_UNIX, signal.SIGHUP, asyncio.start_unix_server, asyncio.open_unix_connection
"""


@pytest.mark.parametrize(
    ("command", "ready", "stop"),
    [("run", "logged in", signal.SIGINT), ("serve", "listening", signal.SIGTERM)],
)
async def test_it_starts_says_what_is_missing_and_stops_cleanly(live, command, ready, stop):
    (live.folder / "sitecustomize.py").write_text(LIKE_WINDOWS)
    live.env["PYTHONPATH"] = str(live.folder)

    await live.start(command=command, until=ready, fork=False)

    assert (await live.request("/v1/notify", {"type": "t", "title": "x"}))[0] == 200
    assert "no SIGHUP" in live.log and "no Unix sockets" in live.log
    live.process.send_signal(stop)
    assert await live.process.wait() == 0
