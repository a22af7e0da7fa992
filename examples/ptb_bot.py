import asyncio

from telegram import Message
from telegram.ext import Application

from reticent import Reticent
from reticent.integrations import Asked
from reticent.integrations.ptb import attach


async def answer(message: Message, asked: Asked) -> str:
    return f"Your model's {asked.length} answer to: {asked.text}"


async def main(token: str) -> None:
    async with Reticent.open("gate.db") as gate, Application.builder().token(token).build() as app:
        attach(app, gate, answer)
        assert app.updater is not None
        await asyncio.gather(app.start(), app.updater.start_polling(), asyncio.Event().wait())
