import pytest

from tests.support.cli import json_lines, output, write_config, write_lines


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder / "demo.db", output("demo", cwd=folder)


@pytest.fixture
def simulate(tmp_path):
    def run(rows, *flags, config="", db="chat.db"):
        settings = write_config(tmp_path / "settings.toml", config)
        feed = write_lines(tmp_path / "in.jsonl", rows)
        return json_lines("simulate", feed, "--config", settings, "--db", tmp_path / db, *flags)

    return run
