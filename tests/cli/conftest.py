from contextlib import chdir

import pytest

from tests.support.cli import write_config, write_lines
from tests.support.commands import json_lines, output


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with chdir(folder):
        return folder / "demo.db", output("demo")


@pytest.fixture
def simulate(tmp_path):
    def run(rows, *flags, config="", db="chat.db"):
        settings = write_config(tmp_path / "settings.toml", config)
        feed = write_lines(tmp_path / "in.jsonl", rows)
        return json_lines("simulate", feed, "--config", settings, "--db", tmp_path / db, *flags)

    return run
