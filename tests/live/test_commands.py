"""Commands and reactions, through the real Telethon client."""

from telethon import types

from reticent.store.reader import open_reader
from tests.support.live import ANNA, BORIS, OWNER, QUICK, eventually


def reply_to(message=None, topic=None):
    if topic is None:
        return types.MessageReplyHeader(reply_to_msg_id=message.id)
    return types.MessageReplyHeader(reply_to_msg_id=topic, forum_topic=True)


async def answer(live, text, sender=BORIS, chat=None, **fields):
    before = len(live.sent(chat))
    live.ask(text, chat=chat, sender=sender, **fields)
    return (await live.replies(before + 1, chat))[before].message


async def console(live, text, **fields):
    return await answer(live, text, OWNER, OWNER, **fields)


async def test_an_admin_runs_a_group_and_a_member_cannot(live):
    live.telegram.admins.add((live.group, BORIS))
    await live.start()
    assert "/mute" not in await answer(live, "/start@test_bot", ANNA)
    assert "/mute" in await answer(live, "/help")
    hello = live.ask("hello everyone here")
    assert await live.outcome(live.ask("/mute")) == "control"

    assert "in this topic" in await answer(live, "/mute here", reply_to=reply_to(topic=7))
    assert await live.outcome(live.ask(reply_to=reply_to(topic=7))) == "muted"
    assert "not answer" in await answer(live, "/ignore", reply_to=reply_to(hello))
    assert await live.outcome(question := live.ask()) == "ignored"
    for _ in range(2):
        assert "Silent: ignored" in await answer(live, "/why", reply_to=reply_to(question))
    assert "again" in await answer(live, "/unignore", reply_to=reply_to(hello))
    assert await live.outcome(live.ask()) == "reply"

    assert len(live.model.requests) == 1
    assert "no change" in (await live.cli("replay", "--db", live.db))[1]


async def test_marks_reach_the_decision_and_the_owner_sees_them(live):
    async def why(message, marks):
        async def recorded():
            return len(await reader.select("type = 'marked'")) == marks

        async with open_reader(live.db) as reader:
            await eventually(recorded)
        return await console(live, f"/why https://t.me/c/1000000001/{message.id}")

    await live.start()
    question, silent = live.ask(), live.ask("anyone for lunch?", sender=BORIS)
    (reply,) = await live.replies(1)
    await live.outcome(question)

    live.telegram.react(reply, BORIS, "👎")
    assert "should have been silent (👎 ×1)" in await why(reply, 1)
    live.telegram.react(reply, BORIS)
    assert "marked" not in await why(question, 2)
    assert "Noted" in await answer(live, "/wrong", OWNER, reply_to=reply_to(silent))
    assert "should have replied" in await why(silent, 3)


async def test_the_owners_console(live):
    await live.start()
    await live.outcome(live.ask())
    assert await live.outcome(live.ask("/chats", chat=ANNA)) == "chat_not_allowed"

    assert f"Club ({live.group}): quiet mode, 1 of 500" in await console(live, "/chats")
    assert "Tokens: 30 in, 4 out." in await console(live, "/stats")
    live.configure(f"{QUICK}gate.mdoe = 'loud'")
    assert "gate.mdoe" in await console(live, "/reload")
    live.configure(f"{QUICK}gate.mode = 'loud'\nlanguage = 'ru'")
    assert await console(live, "/reload") == "Настройки перечитаны."

    assert "режим loud" in await console(live, "/chats")
    assert await live.outcome(live.ask("the weather is lovely today", sender=BORIS)) == "reply"
    assert live.sent(ANNA) == []


async def test_the_owner_acks_and_snoozes_notifications(live):
    await live.start()
    await live.request("/v1/notify", {"type": "disk", "title": "Full", "priority": "high"})
    (digest,) = await live.replies(1, OWNER)

    assert "1" in await console(live, "/ack", reply_to=reply_to(digest))
    assert "disk" in await console(live, "/snooze disk 2h")
    assert "disk: snoozed until" in await console(live, "/snooze")
