import asyncio

from telegram import Message
from telegram.ext import Application

from reticent import Decision, Reticent
from reticent.integrations.ptb import attach


async def answer(message: Message, decision: Decision) -> str:
    return f"Your model's {decision.length} answer to: {message.text}"


async def main(token: str) -> None:
    async with Reticent.open("gate.db") as gate, Application.builder().token(token).build() as app:
        attach(app, gate, answer)
        assert app.updater is not None
        await asyncio.gather(app.start(), app.updater.start_polling(), asyncio.Event().wait())
