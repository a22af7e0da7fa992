"""Both Bot API adapters, fed through their framework's own dispatcher."""

import asyncio
import time
from contextlib import asynccontextmanager
from itertools import count
from types import SimpleNamespace

import pytest
from aiohttp import web

from reticent import Message, Reticent, Span
from tests.support.bot import GROUP, NO_DELAY, START
from tests.support.live import eventually

ME = {"id": 555, "is_bot": True, "first_name": "Helper", "username": "helper_bot"}
TOKEN, ADMIN = "555:test", 9
ASK = "@helper_bot which port does ssh use?"


class BotApi:
    """The few methods of the Bot API that the frameworks call."""

    def __init__(self):
        self.sent, self._ids = [], count(1000)

    async def handle(self, request):
        given = dict(await request.post())
        match request.match_info["method"]:
            case "getMe":
                result = ME
            case "getChatMember":
                status = "creator" if int(given["user_id"]) == ADMIN else "member"
                result = {"status": status, "user": ME, "is_anonymous": False}
            case "sendMessage":
                self.sent.append(given["text"])
                result = message(next(self._ids), given["text"], **{"from": ME})
        return web.json_response({"ok": True, "result": result})


def message(id, text, sender=1, **fields):
    chat = {"id": GROUP, "type": "supergroup", "title": "Club"}
    user = {"id": sender, "is_bot": False, "first_name": "Anna"}
    said = {"text": text} if text else {}
    if text.startswith("/"):
        said["entities"] = [{"type": "bot_command", "offset": 0, "length": len(text.split()[0])}]
    return {"message_id": id, "date": int(time.time()), "chat": chat, "from": user} | said | fields


@asynccontextmanager
async def on_aiogram(url, gate, answer, on_help):
    from aiogram import Bot, Dispatcher
    from aiogram.client.session.aiohttp import AiohttpSession
    from aiogram.client.telegram import TelegramAPIServer
    from aiogram.filters import Command

    from reticent.integrations.aiogram import attach

    dispatcher = Dispatcher()
    attach(dispatcher, gate, answer)
    dispatcher.message.register(on_help, Command("help"))
    assert "edited_message" in dispatcher.resolve_used_update_types()
    async with Bot(TOKEN, AiohttpSession(api=TelegramAPIServer.from_base(url))) as bot:
        yield lambda update: dispatcher.feed_raw_update(bot, update)


@asynccontextmanager
async def on_ptb(url, gate, answer, on_help):
    from telegram import Update
    from telegram.ext import Application, CommandHandler

    from reticent.integrations.ptb import attach

    builder = Application.builder().token(TOKEN).base_url(f"{url}/bot").updater(None)
    async with builder.build() as app:
        attach(app, gate, answer)
        app.add_handler(CommandHandler("help", lambda update, context: on_help(update)))
        yield lambda update: app.process_update(Update.de_json(update, app.bot))


@pytest.fixture(params=[on_aiogram, on_ptb])
async def host(request, bot):
    await bot.restart(f"{NO_DELAY}[cooldown]\nseconds = 0\n[gate]\nmode = 'patient'")
    api, app, gate = BotApi(), web.Application(), Reticent(bot.service)
    host = SimpleNamespace(sent=api.sent, helped=[], asked=[], result="An answer.", gate=gate)
    app.router.add_post("/{token}/{method}", api.handle)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()

    async def answer(event, asked):
        host.asked.append(asked.text)
        return await host.result(event) if callable(host.result) else host.result

    async def on_help(event):
        host.helped.append(event)

    async def say(id, text, kind="message", **fields):
        await feed({"update_id": id, kind: message(id, text, date=START + int(bot.now), **fields)})
        return await host.outcome(id)

    async def outcome(id):
        await eventually(lambda: is_idle())
        return await bot.story(id) and await bot.outcome(id)

    async def is_idle():
        return not await gate.pending()

    async def post(id, text, **fields):
        await feed({"update_id": id, "message": message(id, text, date=START, **fields)})

    host.say, host.post, host.outcome = say, post, outcome
    url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    async with request.param(url, gate, answer, on_help) as feed:
        yield host
    await runner.cleanup()


async def test_it_answers_what_the_gate_takes_and_leaves_the_hosts_commands_alone(host):
    texts = ["lunch was great", "/help", "/help@helper_bot with the rest", ASK]

    outcomes = [await host.say(id, text) for id, text in enumerate(texts, start=1)]

    assert outcomes == ["not_addressed", None, None, "reply"]
    assert (len(host.helped), host.sent) == (2, ["An answer."])
    assert await host.say(5, "and ftp?", reply_to_message=message(1000, "An answer.")) == "reply"


async def test_a_handler_that_sends_and_returns_nothing_still_has_the_limit(host):
    host.result = None

    outcomes = [await host.say(id, ASK) for id in range(1, 10)]

    assert outcomes == ["reply"] * 6 + ["reply_chain_cooldown"] * 3


async def test_every_reservation_is_ended(host):
    async def raises(event):
        raise RuntimeError

    async def is_muted_meanwhile(event):
        await host.gate.decide(Message(chat=GROUP, id=50, sender=2, text="/mute", admin=True))
        return "Too late."

    outcomes = []
    for id, host.result in enumerate((raises, "", is_muted_meanwhile), start=1):  # noqa: B020
        outcomes.append(await host.say(id, ASK))

    assert (outcomes, host.sent) == (["model_failed", "model_declined", "cancelled"], [])


async def test_only_an_admin_mutes(host):
    await host.say(1, "/mute")
    assert await host.say(2, ASK) == "reply"
    await host.say(3, "/mute", sender=ADMIN)

    assert await host.say(4, ASK) == "muted"


async def test_entities_topics_albums_and_edits_are_mapped(host, bot):
    code = [{"type": "code", "offset": 3, "length": 11}]
    in_topic = {
        "message_thread_id": 40,
        "is_topic_message": True,
        "reply_to_message": message(40, ""),
    }
    photo = {"photo": [{"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1}]}
    album = photo | {"media_group_id": "g1", "caption": ASK}

    assert (
        await host.say(41, "🙂 @helper_bot is a name", entities=code, **in_topic) == "not_addressed"
    )
    story = await bot.story(41)
    assert story.words.spans == (Span("code", 2, 13),)
    assert (story.decided.heard.topic, story.decided.heard.reply_to) == (40, None)
    assert await host.say(41, ASK, kind="edited_message", edit_date=START, **in_topic) == "reply"
    assert [await host.say(id, "", **album) for id in (42, 43)] == ["reply", "merged"]
    assert await host.say(44, "", new_chat_members=[ME]) is None


async def test_a_held_question_is_answered_when_its_wait_ends(host, bot):
    assert await host.say(1, "does anyone know a good dentist?") == "waiting_for_people"
    assert await host.say(2, "one near the station would be best") == "merged"
    await bot.wait(600)
    await eventually(lambda: host.sent or bot.wait(0.5))

    assert (await host.outcome(1), host.sent) == ("reply", ["An answer."])
    assert host.asked == ["does anyone know a good dentist?\none near the station would be best"]


async def test_a_slow_answer_is_not_overtaken(host):
    first_may_end = asyncio.Event()

    async def answer(event):
        if event.message_id == 1:
            await first_may_end.wait()
        return f"To {event.message_id}."

    host.result = answer
    for id in (1, 2):
        await host.post(id, ASK, sender=id)
    await eventually(lambda: host.asked)
    await host.gate.decide(Message(chat=GROUP, id=3, sender=3, text="time for the others to run"))
    assert len(host.asked) == 1
    first_may_end.set()

    assert (await host.outcome(2), host.sent) == ("reply", ["To 1.", "To 2."])
