"""What happens in Telegram while the bot is stopped, slowed or cut off."""

import re

import pytest
from telethon.tl.functions.channels import GetParticipantsRequest
from telethon.tl.functions.messages import SendMessageRequest
from telethon.tl.functions.updates import GetDifferenceRequest
from telethon.tl.functions.users import GetUsersRequest

from tests.support.live import ANNA, BORIS, OWNER, QUICK, eventually


async def stopped_after_a_run(live):
    await live.start()
    await live.outcome(live.ask("hello all"))
    await live.stop()


async def test_a_group_that_the_owner_added_it_to_while_it_was_stopped_is_served(live):
    telegram = live.telegram
    await stopped_after_a_run(live)
    owners, strangers = telegram.supergroup(41, "Ours"), telegram.supergroup(42, "Theirs")
    telegram.add_bot(owners, by=OWNER)
    telegram.add_bot(strangers, by=BORIS)
    early = live.ask(chat=owners)

    await live.start()

    assert await live.outcome(live.ask(chat=owners, sender=BORIS)) == "reply"
    assert await live.outcome(early) == "reply"
    assert await live.outcome(live.ask(chat=strangers)) == "chat_not_allowed"


async def test_edits_and_deletions_made_while_it_was_stopped_count(live):
    basic = live.telegram.basic_group(40, "Basic")
    live.configure(chats=[basic])
    await stopped_after_a_run(live)
    doomed, typos = [], []
    for chat in (live.group, basic):
        doomed.append(live.ask(chat=chat))
        typos.append(live.ask("what time is it?", chat=chat, sender=BORIS))
        live.telegram.delete(doomed[-1])
        live.telegram.edit(typos[-1], "@test_bot what time is it?")

    await live.start()

    assert [await live.outcome(message) for message in doomed] == ["cancelled"] * 2
    for typo in typos:
        assert (await live.replies(1, typo.chat_id))[0].reply_to.reply_to_msg_id == typo.id


async def test_a_burst_with_holes_and_a_dropped_connection_is_heard_whole_and_in_order(live):
    await live.start()
    await live.outcome(live.ask("hello all"))

    burst = [live.ask(f"chatter number {n}", push=n not in (5, 300)) for n in range(400)]
    await live.outcome(burst[200])
    burst += [live.ask(f"more chatter {n}") for n in range(200)]
    live.telegram.drop()

    await live.outcome(burst[-1])
    _, decided = await live.cli("events", "--db", live.db, "--type", "decided")
    assert re.findall(r'"id":(\d+)', decided)[1:] == [str(m.id) for m in burst]


@pytest.mark.parametrize("fault", ["bare_429", "framed_429"])
async def test_a_transport_flood_error_is_waited_out_for_longer_each_time(live, fault):
    await live.start()
    await live.outcome(live.ask("hello all"))
    for request in (SendMessageRequest, GetUsersRequest, GetDifferenceRequest):
        live.telegram.fail(request, fault)

    live.ask()
    await eventually(lambda: "-429" in live.log)
    missed = live.ask(sender=BORIS)

    assert await live.outcome(missed) == "reply"
    assert len(live.sent()) == 2
    await live.stop()
    pauses = [float(seconds) for seconds in re.findall(r"-429.*again in ([\d.]+) s", live.log)]
    assert pauses[1] == 2 * pauses[0]
    assert "revoked" not in live.log


async def test_commands_share_one_wait_for_an_admin_list_that_never_comes(live):
    live.waits["reticent.telegram.admins.WAIT_SECONDS"] = 0.2
    live.telegram.fail(GetParticipantsRequest, *["mute_after"] * 4)
    await live.start()
    for sender in (ANNA, ANNA, 13, 14):
        live.ask("/mute", sender=sender)

    assert await live.outcome(live.ask(sender=BORIS)) == "reply"
    assert len(live.telegram.asked(GetParticipantsRequest)) == 1
    assert live.log.count("slow to name the admins") == 1


async def test_an_admin_who_is_demoted_loses_the_commands_at_once(live):
    live.telegram.admins.add((live.group, BORIS))
    await live.start()
    live.ask("/mute", sender=BORIS)
    assert await live.outcome(live.ask()) == "muted"

    live.telegram.demote(live.group, BORIS, by=OWNER)
    live.ask("/unmute", sender=BORIS)

    assert await live.outcome(live.ask()) == "muted"


@pytest.mark.parametrize("announce", [True, False])
async def test_digests_follow_a_group_that_became_a_supergroup(live, announce):
    old, new = live.telegram.basic_group(40, "Old"), live.telegram.supergroup(41, "New")
    live.configure(f"{QUICK}notify.recipients.ops = [{old}]", chats=[old])
    await live.start()
    live.telegram.migrate(old, new, OWNER, announce=announce)

    await live.request("/v1/notify", {"type": "ops", "title": "disk", "priority": "high"})

    assert "disk" in (await live.replies(1, new))[0].message
    assert await live.outcome(live.ask(chat=new)) == "reply"
