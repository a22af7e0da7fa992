import pytest

from reticent.actors.ports import SendError
from reticent.audit.verify import verify
from tests.support.bot import ASK, GROUP, HANG, NO_DELAY


async def test_an_album_shares_one_reply(bot):
    parts = [
        bot.message(text, album=7, media="photo", reply_to_bot=True)
        for text in ("", "что тут?", "и тут?")
    ]

    assert await bot.burst(parts) == ["noise", "reply", "merged"]


async def test_a_burst_shares_one_reply_that_sees_all_of_it(bot):
    await bot.restart("[merge]\nseconds = 3")
    decisions = []
    for text in (ASK, "тот, что у nginx", "на втором сервере"):
        decisions.append(await bot.say(text))
        await bot.wait(2)
    await bot.wait(2)

    assert [*decisions, await bot.say()] == ["reply", "merged", "merged", "reply"]
    assert "у nginx\nна втором" in bot.model.prompts[0].question


@pytest.mark.parametrize("first", ["Too early.", HANG], ids=["drafted", "being written"])
@pytest.mark.parametrize("crash", [False, True])
async def test_what_is_added_before_the_reply_is_sent_is_read_too(bot, first, crash):
    bot.model.script.append(first)
    await bot.say("@johnny_bot подскажи по докеру")
    await bot.wait(0.5)
    assert await bot.say("контейнер падает с кодом 137") == "merged"
    assert "written again" in await bot.why()
    if crash:
        await bot.restart(crash=True)
    assert await bot.say("лимит памяти 512 мегабайт") == "merged"
    await bot.wait(30)

    assert (bot.wire.texts(GROUP), len(bot.model.prompts)) == (["An answer."], 2)
    assert "кодом 137\nлимит памяти" in bot.model.prompts[-1].question
    assert (await bot.story(1)).reply_text == "An answer."
    assert (await verify(bot.reader)).changed == 0


@pytest.mark.parametrize(
    "fields",
    [{"sender": 2}, {"topic": 5}, {"text": "@oleg_k глянешь?"}, {"text": ASK}, {"reply_to": 90}],
)
async def test_what_is_not_part_of_the_question_stays_apart(bot, fields):
    await bot.say()

    assert await bot.say(**{"text": "контейнер падает с кодом 137"} | fields) != "merged"


async def test_nothing_joins_a_reply_that_has_gone_or_may_have(bot):
    await bot.restart(NO_DELAY)
    bot.wire.faults.append(SendError("timeout", maybe_shown=True))
    await bot.say()

    assert await bot.say("контейнер падает с кодом 137") != "merged"


async def test_thanks_in_advance_costs_no_second_generation(bot):
    await bot.say()

    assert await bot.say("спасибо") == "merged"
    await bot.wait(30)
    assert (len(bot.model.prompts), bot.replied_to()) == (1, [1])


@pytest.mark.parametrize("chat", [GROUP, 1])
async def test_a_paste_that_telegram_split_gets_one_reply(bot, chat):
    log = "worker 7 exited on signal 9\n" * 130
    decisions = []
    for text in (f"Johnny, why does it crash?\n{log}", log, "the last line of the log"):
        decisions.append(await bot.say(text, chat=chat))
        await bot.wait(0.1)
    await bot.wait(30)

    assert (decisions, bot.replied_to(chat)) == (["reply", "merged", "merged"], [1])
    assert bot.model.prompts[-1].question.endswith("the last line of the log")


async def test_adding_part_after_part_buys_no_more_generations_than_the_chain_allows(bot):
    bot.model.script.extend([HANG] * 50)
    await bot.say()
    for n in range(30):
        await bot.wait(1.5)
        await bot.say(f"и ещё одна подробность {n}")

    assert len(bot.model.prompts) == 12


async def test_a_part_is_read_though_the_senders_window_has_just_closed(bot):
    await bot.say()
    await bot.wait(299)
    bot.model.script.extend([HANG] * 9)
    await bot.say()
    for n in range(5):
        await bot.wait(1.5)
        await bot.say(f"и ещё одна подробность {n}")

    assert [prompt.question.count("подробность") for prompt in bot.model.prompts] == [0, 0, 1, 2]


async def test_the_rest_of_a_paste_passes_a_stop_with_its_first_part(bot):
    await bot.say(sender=2)
    await bot.wait(30)
    await bot.say("хватит спорить", sender=3)
    texts = [f"{ASK}\n" + "worker 7 exited on signal 9\n" * 130, "the last line", "you are slow"]

    assert [await bot.say(text) for text in texts] == ["reply", "merged", "human_stop"]
