from telethon import TelegramClient, events  # type: ignore[import-untyped, unused-ignore]

from reticent import Decision, Reticent
from reticent.integrations.telethon import attach


async def answer(event: events.NewMessage.Event, decision: Decision) -> str:
    return f"Your model's {decision.length} answer to: {event.raw_text}"


async def main(client: TelegramClient, token: str) -> None:
    async with Reticent.open("gate.db") as gate:
        attach(client, gate, answer)
        await client.start(bot_token=token)
        await client.run_until_disconnected()
