"""Every shape that Telegram sends, through the real process and the unmodified client."""

from datetime import timedelta
from itertools import count

from telethon import types

from tests.support.live import ANNA, BORIS, OWNER, QUICK, eventually
from tests.support.telegram import BOT_ID, now

FREE = f"{QUICK}intent.enabled = false\nreply_chain.high = 99\n"


async def test_addresses_are_read_from_entities_captions_and_senders(live):
    telegram = live.telegram
    live.configure(FREE)
    robot = telegram.user(50, "Robot", bot=True, bot_info_version=1)
    channel, newcomers = telegram.supergroup(77, "News"), count(100)
    await live.start()

    def asked_anew(*text, **fields):
        """By a newcomer, so that it cannot join a reply that someone is waiting for."""
        return live.ask(*text, sender=telegram.user(next(newcomers), "Guest"), **fields)

    by_id, code = types.MessageEntityMentionName(5, 3, BOT_ID), types.MessageEntityCode(5, 9)
    forward = types.MessageFwdHeader(now(), from_name="Someone")
    expected = [
        ("reply", asked_anew("😀😀 Bot what time?", entities=[by_id])),
        ("not_addressed", asked_anew("😀😀 @test_bot what?", entities=[code])),
        ("reply", live.ask(media=types.MessageMediaPhoto(), grouped_id=5)),
        ("merged", live.ask(media=types.MessageMediaPhoto(), grouped_id=5)),
        ("not_addressed", asked_anew(fwd_from=forward)),
        ("not_addressed", asked_anew(via_bot_id=robot)),
        ("not_addressed", live.ask(sender=None, post=True)),
        ("other_bot", live.ask(sender=robot)),
        ("reply", live.ask(sender=None)),
        ("reply", live.ask(sender=channel)),
        ("chat_not_allowed", live.ask(chat=BORIS, sender=BORIS)),
        ("reply", live.ask("what time is it?", chat=OWNER, sender=OWNER)),
    ]

    assert [await live.outcome(message) for _, message in expected] == [e for e, _ in expected]


async def test_topics_replies_and_the_bots_own_echo(live):
    def header(target, top=None):
        return types.MessageReplyHeader(
            forum_topic=True, reply_to_msg_id=target, reply_to_top_id=top
        )

    live.configure(FREE)
    await live.start()
    live.ask("hello all")  # Id 1 would be the General topic.
    root = live.ask("@test_bot my own echo?", sender=BOT_ID, out=True)

    assert (
        await live.outcome(live.ask("what time is it?", reply_to=header(root.id)))
        == "not_addressed"
    )
    question = live.ask(reply_to=header(root.id))
    (answer,) = await live.replies(1)
    assert (answer.reply_to.reply_to_msg_id, answer.reply_to.reply_to_top_id) == (
        question.id,
        root.id,
    )
    assert await live.outcome(question) == "reply"
    assert await live.outcome(live.ask("why so?", reply_to=header(answer.id, root.id))) == "reply"


async def test_a_comment_under_a_channels_post_is_answered_in_its_thread(live):
    news = types.PeerChannel(77)
    copied = types.MessageFwdHeader(now(), from_id=news, saved_from_peer=news, saved_from_msg_id=1)
    await live.start()
    live.ask("hello all")
    post = live.ask("Release 2", sender=live.telegram.supergroup(77, "News"), fwd_from=copied)

    comment = live.ask(reply_to=types.MessageReplyHeader(reply_to_msg_id=post.id))

    place = (await live.replies(1))[0].reply_to
    assert (place.reply_to_msg_id, place.reply_to_top_id) == (comment.id, post.id)


async def test_edits_deletions_and_an_update_that_cannot_be_read(live):
    live.model.script["main"].append(None)
    await live.start()
    doomed = live.ask()
    await eventually(lambda: live.model.requests)
    live.telegram.delete(doomed)
    assert await live.outcome(doomed) == "cancelled"

    live.ask("x" * 70_000)
    typo = live.ask("what time is it?", sender=BORIS)
    live.telegram.edit(typo, "@test_bot what time is it?")

    assert [reply.reply_to.reply_to_msg_id for reply in await live.replies(1)] == [typo.id]
    await live.stop()
    assert (
        '"error":"InputError"' in (await live.cli("events", "--db", live.db, "--type", "fault"))[1]
    )
    await live.start()


async def test_the_owner_adds_the_bot_to_a_group_that_becomes_a_supergroup(live):
    telegram = live.telegram
    old, new = telegram.basic_group(40, "Old"), telegram.supergroup(41, "New")
    live.configure(f"{QUICK}chats.-40.reply_chain.high = 1")
    await live.start()
    telegram.say(old, BORIS, action=types.MessageActionChatAddUser([BOT_ID]))
    assert await live.outcome(live.ask(chat=old)) == "chat_not_allowed"
    telegram.say(old, OWNER, action=types.MessageActionChatAddUser([BOT_ID]))
    assert await live.outcome(telegram.say_short(old, ANNA, "@test_bot what time?")) == "reply"

    telegram.say(new, OWNER, action=types.MessageActionChannelMigrateFrom("Old", 40))
    telegram.say(old, OWNER, action=types.MessageActionChatMigrateTo(41))

    assert await live.outcome(live.ask(chat=new)) == "reply_chain_cooldown"
    assert await live.outcome(live.ask(chat=new, sender=BORIS)) == "reply"
    telegram.say(new, BORIS, action=types.MessageActionChatDeleteUser(BOT_ID))
    assert f"removed from chat {new}" in (await live.replies(1, OWNER))[0].message


async def test_admin_rights_are_checked_against_telegram(live):
    basic = live.telegram.basic_group(40, "Basic")
    live.telegram.admins |= {(live.group, BORIS), (basic, BORIS)}
    await live.start()
    live.ask("/allow", chat=basic, sender=OWNER)

    for chat in (live.group, basic):
        live.ask("/mute", chat=chat)
        assert await live.outcome(live.ask(chat=chat)) == "reply"
        live.ask("/mute 30m", chat=chat, sender=BORIS)
        muted = live.ask("@test_bot который час?", chat=chat)
        assert await live.outcome(muted) == "muted"

    live.ask("/why", chat=basic, reply_to=types.MessageReplyHeader(reply_to_msg_id=muted.id))
    assert (await live.replies(4, basic))[3].message.startswith("Молчу: muted")


async def test_eight_hours_of_backlog_gets_no_replies(live):
    await live.start()
    await live.outcome(live.ask("hello all"))
    await live.stop()
    backlog = [live.ask(date=now() - timedelta(minutes=480 - 4 * n)) for n in range(110)]
    fresh = live.ask()

    await live.start()

    assert await live.outcome(fresh) == "reply"
    assert {await live.outcome(message) for message in backlog} == {"stale"}
    assert len(live.sent()) == 1


async def test_it_reconnects_and_catches_up_and_healthz_says_when_it_is_deaf(live):
    async def health_is(status):
        return (await live.request("/healthz", token=""))[0] == status

    await live.start()
    await live.outcome(live.ask("hello all"))
    await live.telegram.stop()
    missed = live.ask()
    await eventually(lambda: health_is(503))
    await live.request("/v1/notify", {"type": "t", "title": "while down", "priority": "high"})

    await live.telegram.start()

    assert await live.outcome(missed) == "reply"
    assert "while down" in (await live.replies(1, OWNER))[0].message
    assert await health_is(200)
