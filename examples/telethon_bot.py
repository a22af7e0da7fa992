from telethon import TelegramClient, events  # type: ignore[import-untyped, unused-ignore]

from reticent import Reticent
from reticent.integrations import Asked
from reticent.integrations.telethon import attach


async def answer(event: events.NewMessage.Event, asked: Asked) -> str:
    return f"Your model's {asked.length} answer to: {asked.text}"


async def main(client: TelegramClient, token: str) -> None:
    async with Reticent.open("gate.db") as gate:
        attach(client, gate, answer)
        await client.start(bot_token=token)
        await client.run_until_disconnected()
