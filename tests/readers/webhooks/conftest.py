import pytest

from tests.support.bot import OWNER
from tests.support.senders import http_to


@pytest.fixture
async def http(bot):
    async with http_to(bot) as client:
        yield client


@pytest.fixture
def told(bot):
    """What the owner reads in the next 400 seconds, and has not read yet."""
    seen = []

    async def new_texts():
        await bot.wait(400)
        fresh = bot.wire.texts(OWNER)[len(seen) :]
        seen.extend(fresh)
        return fresh

    return new_texts
