import gc
import os
import runpy
from pathlib import Path

import pytest
from hypothesis import settings

GUARD = Path(__file__).parent / "support" / "guard"
runpy.run_path(str(GUARD / "sitecustomize.py"))
os.environ["PYTHONPATH"] = str(GUARD)
for name in list(os.environ):
    if name.startswith(("TELEGRAM_", "OPENAI_")) or name.upper().endswith(("_PROXY", "_TOKEN")):
        del os.environ[name]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

gc.set_threshold(50_000)  # Imports make a million objects, which the collector would walk often.


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def bot(tmp_path):
    from tests.support.bot import Bot  # Not at the top, where it would hold up the workers' start.

    started = Bot(tmp_path / "bot.db")
    await started.restart()
    yield started
    await started.stop()


@pytest.fixture
async def live(tmp_path):
    from tests.support.live import Live

    world = Live(tmp_path)
    await world.open()
    yield world
    await world.close()
