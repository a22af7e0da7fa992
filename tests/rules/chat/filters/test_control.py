import pytest

from reticent.rules.chat.filters import control
from tests.support.bot import GROUP, OWNER, START

REMARK = "сегодня отличная погода"


async def test_a_stale_command_acts_without_an_answer(bot):
    await bot.say("/mode loud", admin=True, at=START - 9000)
    await bot.wait(30)

    assert bot.wire.posts == []
    assert await bot.say("сегодня отличная погода") == "reply"


async def test_why_and_status_answer_once_a_minute_in_the_chats_language(bot):
    await bot.say("кто идёт обедать?")
    await bot.say("/why", reply_to=1, sender=2)
    await bot.say("/status")
    await bot.wait(60)
    await bot.say("anyone for lunch?")
    await bot.say("/why")
    await bot.wait(60)
    await bot.say("/status")

    russian, english, status = bot.wire.texts(GROUP)
    assert russian == "Молчу: not_addressed\nОбращались не к боту."
    assert english.startswith("Silent: not_addressed\nIt was not addressed to the bot.")
    assert "0 of the last 50" in status
    assert bot.model.prompts == []


@pytest.mark.parametrize(
    ("orders", "loud"),
    [
        ([("/mode loud here", 5)], [5]),
        ([("/mode loud", 5), ("/mode quiet here", 6)], [None, 5]),
        ([("/mode loud", 5), ("/mode default", 6)], []),
        ([("/mode loud", 5), ("/mode quiet here", 6), ("/mode default here", 6)], [None, 5, 6]),
        ([("/mode loud here", None), ("/mode default", None)], [None]),
        ([("/mode loud", 5), ("/mode louder", 5)], [None, 5, 6]),
    ],
)
async def test_a_topic_has_its_own_mode_and_default_hands_it_back(bot, orders, loud):
    for text, topic in orders:
        await bot.say(text, topic=topic, admin=True)
    await bot.restart()

    taken = [t for t in (None, 5, 6) if await bot.say(REMARK, topic=t, sender=t or 4) == "reply"]
    assert taken == loud


async def test_default_follows_the_settings_as_they_change(bot):
    await bot.say("/mode quiet", admin=True)
    await bot.say("/mode default", admin=True)
    await bot.restart("[gate]\nmode = 'loud'")

    assert await bot.say(REMARK) == "reply"


async def test_topics_with_orders_are_bounded(bot, monkeypatch):
    monkeypatch.setattr(control, "MAX_ORDERS", 2)
    for topic in (5, 6, 7):
        await bot.say("/mode loud here", topic=topic, admin=True)
    await bot.say("/mode default here", topic=5, admin=True)
    await bot.say("/mute here", topic=8, admin=True)

    assert await bot.say(REMARK, topic=7) == "not_addressed"
    assert await bot.say(topic=8) == "muted"


@pytest.mark.parametrize(
    ("fields", "answers"), [({}, 1), ({"admin": True}, 12), ({"sender": OWNER}, 12)]
)
async def test_admins_and_the_owner_are_not_held_to_one_answer_a_minute(bot, fields, answers):
    await bot.burst([bot.message(text, **fields) for text in ("/why", "/status") * 6])
    await bot.wait(1)

    assert len(bot.wire.posts) == answers


async def test_help_has_a_minute_of_its_own(bot):
    for text in ("/help", "/start@johnny_bot", "/status", "/help"):
        await bot.say(text)
    await bot.wait(60)
    await bot.say("/start@johnny_bot")

    assert bot.replied_to() == [1, 3, 5]


@pytest.mark.parametrize("name", ["start", "help", "stats", "chats", "reload", "snooze", "ack"])
async def test_a_host_bots_commands_stay_its_own(bot, name):
    async def decided(text, chat):
        message = bot.message(text, chat=chat, sender=OWNER)
        decision = await bot.service.hear(message, external=True)
        return decision.reason, decision.addressed, decision.kind

    for chat in (GROUP, OWNER):
        for form in ("/{}", "/{}@johnny_bot", "/{}@johnny_bot how do I check the logs?"):
            assert await decided(form.format(name), chat) == await decided(form.format("foo"), chat)
    assert await bot.say(f"/{name}") == "control"
