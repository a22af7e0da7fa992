import asyncio
from contextlib import chdir

from telethon import TelegramClient, events

from examples import telethon_bot
from tests.support.live import eventually
from tests.support.telegram import TOKEN


async def test_the_example_gates_a_real_client_and_leaves_its_handlers_alone(live):
    client, helped = TelegramClient(str(live.folder / "bot.session"), 1, "hash"), []
    live.db = live.folder / "gate.db"

    @client.on(events.NewMessage(pattern="/help"))
    async def on_help(event):
        helped.append(event.id)

    with chdir(live.folder):
        running = asyncio.create_task(telethon_bot.main(client, TOKEN))
        await eventually(lambda: client._authorized)
    said = [live.ask(text) for text in ("/help", "lunch was great", "@test_bot what time is it?")]
    outcomes = [await live.outcome(message) for message in said[1:]]
    await client.disconnect()
    await running

    assert (outcomes, helped) == (["not_addressed", "reply"], [said[0].id])
    assert [sent.message for sent in live.sent()] == [
        "Your model's normal answer to: @test_bot what time is it?"
    ]
