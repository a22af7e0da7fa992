"""The command line's own `main`, run in this process: a new one spends a second on imports."""

import io
import json
import logging
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from subprocess import CompletedProcess
from unittest.mock import patch

import typer.main

from reticent.cli import app, main


@cache
def build_commands_once():
    """Typer would build them from their signatures again for each command line."""
    typer.main.get_command = cache(typer.main.get_command)
    return typer.main.get_command(app)


def reticent(*arguments):
    """From a test that is async, call it through `asyncio.to_thread`."""
    build_commands_once()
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
