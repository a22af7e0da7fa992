from aiogram import Bot, Dispatcher, types

from reticent import Decision, Reticent
from reticent.integrations.aiogram import attach


async def answer(message: types.Message, decision: Decision) -> str:
    return f"Your model's {decision.length} answer to: {message.text}"


async def main(bot: Bot, dispatcher: Dispatcher) -> None:
    async with Reticent.open("gate.db") as gate:
        attach(dispatcher, gate, answer)
        await dispatcher.start_polling(bot)
