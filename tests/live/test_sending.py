"""Replies and digests on the wire, through the real process and the unmodified client."""

import json
import time

from telethon import types
from telethon.tl.functions.messages import SendMessageRequest, SetTypingRequest

from tests.support.live import ANNA, BORIS, OWNER, QUICK, SECRETS, eventually
from tests.support.telegram import Refuse


async def test_text_arrives_intact_with_code_typing_and_no_preview(live):
    live.model.script["main"].append(
        "😀 __init__ 2**3 < [a](b)\n```py\nprint(1)\n```\n" + "word " * 900
    )
    await live.start()
    question = live.ask()

    first, second = await live.replies(2)

    assert first.message.startswith("😀 __init__ 2**3 < [a](b)\nprint(1)\nword")
    assert first.entities == [types.MessageEntityPre(26, 8, "py")]
    assert (first.message + " " + second.message).count("word") == 900
    assert first.reply_to.reply_to_msg_id == question.id
    assert all(request.no_webpage for request in live.telegram.asked(SendMessageRequest))
    await live.stop()
    actions = [type(request.action) for request in live.telegram.asked(SetTypingRequest)]
    assert (actions[0], actions[-1]) == (
        types.SendMessageTypingAction,
        types.SendMessageCancelAction,
    )


async def test_twelve_mentions_and_kill_9_give_six_replies_in_order(live):
    live.telegram.fail(SendMessageRequest, None, "mute_after")
    await live.start()
    questions = [live.ask() for _ in range(12)]
    await live.replies(2)
    await live.kill()

    await live.start()

    assert await live.outcome(questions[5]) == "reply"
    assert await live.outcome(live.ask()) == "reply_chain_cooldown"
    assert [reply.reply_to.reply_to_msg_id for reply in live.sent()] == [
        q.id for q in questions[:6]
    ]
    assert await live.cli("replay", "--db", live.db) == (0, "13 decisions replayed, no change.\n")


async def test_messages_to_one_chat_leave_a_second_apart(live):
    live.waits.clear()
    live.model.script["main"].append("word " * 900)
    await live.start(fork=False)
    began = time.monotonic()
    live.ask()

    await live.replies(2)

    assert time.monotonic() - began > 1
    await live.stop()


async def test_waits_are_waited_out_and_permanent_errors_recorded(live):
    waits = Refuse(420, "FLOOD_WAIT_1"), Refuse(420, "SLOWMODE_WAIT_1"), "drop_after", None
    live.telegram.fail(SendMessageRequest, *waits, Refuse(400, "TOPIC_CLOSED"))
    await live.start()

    assert [await live.outcome(live.ask()), await live.outcome(live.ask())] == [
        "reply",
        "send_failed",
    ]
    assert len(live.sent()) == 1
    assert len({request.random_id for request in live.telegram.asked(SendMessageRequest)[:4]}) == 1
    assert "is failing: TOPIC_CLOSED" in (await live.replies(1, OWNER))[0].message


async def test_the_third_model_answers_and_no_secret_is_written_down(live):
    model = live.model
    tables = [("hung", "deadline = 0.5"), ("down", "api_key_env = 'MODEL_KEY'"), ("good", "")]
    live.configure(models="".join(model.table(*table) for table in tables))
    model.script["hung"].append(None)
    model.script["down"].append(503)
    model.script["good"].append(f"The key is {SECRETS['MODEL_KEY']}")
    await live.start()
    question = live.ask()
    assert await live.outcome(question) == "reply"
    await live.request("/v1/notify", "{broken", token="RETICENT_HTTP_TOKEN")
    await live.request("/metrics", token="RETICENT_HTTP_TOKEN")
    await live.stop()

    assert [(r["model"], r["key"]) for r in model.requests] == [
        ("hung", "Bearer no-key"),
        ("down", "Bearer made-up-model-key"),
        ("good", "Bearer no-key"),
    ]
    steps = json.loads(
        (await live.cli("why", "--db", live.db, "--message", question.id, "--json"))[1]
    )["steps"]
    assert [s["result"] for s in steps if "model" in s] == ["timeout", "HTTP 503", "answered"]
    written = live.log.encode() + b"".join(file.read_bytes() for file in live.folder.iterdir())
    assert b"made-up" not in written


async def test_digests_wait_for_the_owner_to_press_start(live):
    live.telegram.started.remove(OWNER)
    await live.start()
    for title in ("one", "two"):
        assert (await live.cli("notify", "--db", live.db, "--type", title, title))[0] == 0
    await eventually(lambda: live.telegram.asked(SendMessageRequest))

    live.ask("/start", chat=OWNER, sender=OWNER)

    digests = [m.message for m in await live.replies(3, OWNER) if m.reply_to is None]
    assert digests == ["one\n• one", "two\n• two"]


async def test_a_digest_in_a_forum_topic_has_buttons_that_only_its_admins_can_press(live):
    telegram = live.telegram
    forum = telegram.supergroup(41, "Ops", forum=True)
    telegram.admins.add((forum, BORIS))
    live.configure(f"{QUICK}notify.recipients.ops = ['{forum}/7']")
    await live.start()
    await live.request("/v1/notify", {"type": "ops", "title": "disk", "priority": "high"})

    (digest,) = await live.replies(1, forum)

    assert (digest.reply_to.forum_topic, digest.reply_to.reply_to_msg_id) == (True, 7)
    answers = [await telegram.press(digest, user, "Snooze 1h") for user in (ANNA, BORIS)]
    assert ["snoozed" in answer.lower() for answer in answers] == [False, True]


async def test_a_dry_run_posts_nothing_and_keeps_digests_for_a_real_one(live):
    await live.start("--dry-run")
    await live.request("/v1/notify", {"type": "t", "title": "kept", "priority": "high"})

    assert await live.outcome(live.ask()) == "reply"
    assert [live.telegram.sent, live.model.requests, live.telegram.asked(SetTypingRequest)] == [
        [],
        [],
        [],
    ]
    await live.stop()
    await live.start()
    assert "kept" in (await live.replies(1, OWNER))[0].message
