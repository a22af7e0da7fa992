"""The command line's own `main`, run in this process: a new one spends a second on imports."""

import io
import json
import logging
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from reticent.cli import main


def reticent(*arguments):
    """From a test that is async, call it through `asyncio.to_thread`."""
    argv, status = ["run.py", *map(str, arguments)], 0
    with (
        patch("sys.argv", argv),
        patch.object(logging.root, "handlers", []),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
    ):
        try:
            main()
        except SystemExit as ending:
            status = ending.code
    return CompletedProcess(argv, status, out.getvalue(), err.getvalue())


def output(*arguments):
    done = reticent(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def json_lines(*arguments):
    return [json.loads(line) for line in output(*arguments, "--json").splitlines()]


def refusal(*arguments):
    """The one line of an error."""
    done = reticent(*arguments)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr
