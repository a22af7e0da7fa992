import pytest

from tests.support.bot import GROUP, HANG

ARGUE = {"text": "ты ничего не понимаешь в жизни", "reply_to_bot": True}


@pytest.mark.parametrize(
    "phrase",
    [
        "хватит спорить",
        "ребят, хорош флудить",
        "не корми бота",
        "please stop arguing",
        "Джонни, хватит",
    ],
)
async def test_a_stop_cancels_arguments_and_spares_requests(bot, phrase):
    bot.model.script.append(HANG)
    await bot.say(**ARGUE)
    await bot.say(sender=3)

    assert await bot.say(phrase, sender=2) == "human_stop"
    await bot.wait(60)
    assert [await bot.outcome(1), bot.replied_to()] == ["cancelled", [2]]
    assert [await bot.say(**ARGUE), await bot.say(), await bot.say("/ask x")] == [
        "human_stop",
        "reply",
        "reply",
    ]
    await bot.wait(540)
    assert await bot.say(**ARGUE) == "reply"


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("не хватит памяти", {}),
        ("хватит места на диске?", {}),
        ("how do I stop arguing with my boss?", {}),
        ("`stop arguing`", {}),
        ("хватит спорить", {"forwarded": True}),
        ("хватит спорить", {"is_bot": True}),
        ("хватит спорить", {"chat": 2}),
    ],
)
async def test_what_is_no_stop(bot, text, fields):
    chat = fields.get("chat", GROUP)
    await bot.say(chat=chat)

    assert await bot.say(text, sender=2, **fields) != "human_stop"
    assert await bot.say(**ARGUE, chat=chat) == "reply"


async def test_a_stop_counts_only_if_the_bot_has_been_talking(bot):
    await bot.say()
    await bot.wait(310)

    assert await bot.say("хватит спорить", sender=2) == "not_addressed"


async def test_those_whom_the_bot_was_answering_are_held_to_technical_requests(bot):
    taunt = {"text": "ну и почему ты замолчал?", "reply_to_bot": True}
    await bot.say(**ARGUE)
    await bot.say(**ARGUE, sender=2)
    await bot.wait(30)
    await bot.say("хватит спорить", sender=2)
    await bot.restart(crash=True)

    assert await bot.say(**taunt) == "human_stop"
    assert "was arguing" in await bot.why()
    assert [await bot.say(**taunt, sender=who) for who in (2, 3)] == ["reply", "reply"]
    assert await bot.say("как проверить логи nginx?", reply_to_bot=True) == "reply"
    assert await bot.say("хватит спорить") == "human_stop"
    assert await bot.say(**taunt) == "human_stop"
    await bot.wait(601)
    assert await bot.say(**taunt) == "reply"


@pytest.mark.parametrize(
    ("fields", "is_a_stop"),
    [
        ({"text": "Johnny, be quiet"}, True),
        ({"text": "помолчи", "reply_to_bot": True}, True),
        ({"text": "помолчи", "reply_to": 1}, False),
        ({"text": "помолчи"}, False),
    ],
)
async def test_be_quiet_is_a_stop_when_said_to_the_bot(bot, fields, is_a_stop):
    await bot.say(**ARGUE)

    assert (await bot.say(sender=2, **fields) == "human_stop") == is_a_stop
