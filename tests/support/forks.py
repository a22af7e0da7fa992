"""The command line in a process of its own, without the seconds that its imports take."""

import asyncio
import atexit
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

ROOT = Path(__file__).parent.parent.parent
COMMAND = [sys.executable, str(ROOT / "run.py")]
_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "SSL_")


def run(arguments, env, cwd=None, input="", timeout=120, caps=None):
    """Like `subprocess.run`, with the output captured as text.

    `caps` are resource limits by name, which need a fork.
    """
    arguments = [*map(str, arguments)]
    if not _can_fork(env):
        assert not caps
        options = {"env": env, "cwd": cwd, "input": input, "timeout": timeout}
        return subprocess.run(
            [*COMMAND, *arguments], capture_output=True, encoding="utf-8", **options
        )
    with ExitStack() as stack:
        files = [stack.enter_context(TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        files[0].write(input)
        files[0].seek(0)
        fds = [file.fileno() for file in files]
        control = stack.enter_context(_fork(arguments, env, cwd, fds, caps=caps))
        control.settimeout(timeout)
        lines = stack.enter_context(control.makefile())
        pid = int(lines.readline())
        try:
            status = int(lines.readline())
        except BaseException:
            os.kill(pid, signal.SIGKILL)
            raise
        for file in files:
            file.seek(0)
        return subprocess.CompletedProcess(arguments, status, files[1].read(), files[2].read())


async def spawn(arguments, env, cwd, input="", fork=True, waits=None):
    """Like `asyncio.create_subprocess_exec`, with pipes for the output.

    `waits` shortens constants, by dotted name. No test may need that: only a fork can do it.
    """
    arguments = [*map(str, arguments)]
    with TemporaryFile("w+", encoding="utf-8") as typed:
        typed.write(input)
        typed.seek(0)
        if not (fork and _can_fork(env)):
            pipes = {"stdin": typed, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            return await asyncio.create_subprocess_exec(
                *COMMAND, *arguments, env=env, cwd=cwd, **pipes
            )
        ours, theirs = zip(os.pipe(), os.pipe(), strict=True)
        control = _fork(arguments, env, cwd, [typed.fileno(), *theirs], waits)
    for fd in theirs:
        os.close(fd)
    reports, stdout, stderr = [await _reader(fd) for fd in (control.detach(), *ours)]
    return _Forked(int(await reports.readline()), reports, stdout, stderr)


class _Forked:
    def __init__(self, pid, reports, stdout, stderr):
        self.pid, self.stdout, self.stderr, self.returncode = pid, stdout, stderr, None
        self._ended = asyncio.create_task(self._end(reports))

    async def wait(self):
        await asyncio.shield(self._ended)
        return self.returncode

    async def communicate(self):
        out, err, _ = await asyncio.gather(self.stdout.read(), self.stderr.read(), self.wait())
        return out, err

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def _end(self, reports):
        self.returncode = int(await reports.read())


async def _reader(fd):
    reader = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(reader)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, os.fdopen(fd, "rb", 0))
    return reader


def _can_fork(env):
    def fixed(variables):
        return {name: value for name, value in variables.items() if name.startswith(_READ_AT_START)}

    return sys.platform == "linux" and fixed(env) == fixed(_server()[1])


def _fork(arguments, env, cwd, fds, waits=None, caps=None):
    control, theirs = socket.socketpair()
    with theirs:
        socket.send_fds(_server()[0], [b"!"], [*fds, theirs.fileno()])
    command = [arguments, str(cwd or Path.cwd()), dict(env), waits or {}, caps or {}]
    control.sendall(json.dumps(command).encode() + b"\n")
    return control


@cache
def _server():
    """Its socket and its environment. It ends when the socket is closed."""
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-m", "tests.support.fork_server", str(theirs.fileno())],
            cwd=ROOT,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # Or Python would take every output for a file that can seek.
        )
    process.stdout.close()
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours, dict(os.environ)
