from aiogram import Bot, Dispatcher, types

from reticent import Reticent
from reticent.integrations import Asked
from reticent.integrations.aiogram import attach


async def answer(message: types.Message, asked: Asked) -> str:
    return f"Your model's {asked.length} answer to: {asked.text}"


async def main(bot: Bot, dispatcher: Dispatcher) -> None:
    async with Reticent.open("gate.db") as gate:
        attach(dispatcher, gate, answer)
        await dispatcher.start_polling(bot)
