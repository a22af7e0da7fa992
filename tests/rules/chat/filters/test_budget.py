from reticent.audit.verify import verify
from reticent.config import parse_config
from reticent.models.completion import Completion
from tests.support.bot import ASK, GROUP, HANG, NO_DELAY, OWNER

# A scripted answer takes 15 tokens, and the day in Berlin ends after an hour.
BERLIN = "timezone = 'Europe/Berlin'\n"


async def ask(bot, **fields):
    outcome = await bot.say(sender=bot.last_id + 1, **fields)
    await bot.wait(20)
    return outcome


async def test_the_budget_lasts_a_local_day(bot):
    await bot.restart("timezone = 'Europe/Berlin'\n[budget]\nreplies_per_day = 2")
    assert [await bot.say(sender=n) for n in range(3)] == ["reply", "reply", "daily_budget"]
    await bot.wait(3599)
    assert await bot.say("/ask время") == "daily_budget"
    await bot.wait(1)

    assert await bot.say() == "reply"


async def test_a_chats_tokens_last_a_day_and_the_owner_is_told_once(bot):
    await bot.restart(f"{BERLIN}budget.tokens_per_day = 30")
    assert [await ask(bot) for _ in range(3)] == ["reply", "reply", "daily_budget"]
    assert "30 of 30 tokens today" in await bot.why()
    await bot.restart(crash=True)
    assert [await ask(bot), await ask(bot, chat=-2)] == ["daily_budget", "reply"]
    await bot.wait(3600)

    assert await ask(bot) == "reply"
    (told,) = bot.wire.texts(OWNER)
    assert f"30 tokens for chat {GROUP} is spent" in told


async def test_the_total_counts_all_chats_through_a_crash_and_replays(bot):
    await bot.restart(BERLIN)
    await ask(bot, chat=-2)  # Before there was a limit.
    await bot.restart(f"{BERLIN}budget.total_tokens_per_day = 45")
    await ask(bot, chat=-3)
    await bot.restart(crash=True)
    assert [await ask(bot, chat=chat) for chat in (-4, -5, -2)] == ["reply", *2 * ["daily_budget"]]
    await bot.restart(down_for=3600)

    assert await ask(bot) == "reply"
    assert ["for all chats is spent" in told for told in bot.wire.texts(OWNER)] == [True]
    assert (await verify(bot.reader)).changed == 0


async def test_a_total_that_is_set_while_running_counts_the_whole_day_once(bot):
    await ask(bot)
    await bot.restart()
    await ask(bot)
    await bot.system.adopt(
        parse_config(
            {"bot": {"username": "johnny_bot"}, "budget": {"total_tokens_per_day": 31}}
        ).policy()
    )

    assert [await ask(bot), await ask(bot)] == ["reply", "daily_budget"]


async def test_a_held_question_meets_the_total_as_it_is_when_the_wait_ends(bot):
    await bot.restart("gate.mode = 'patient'\nbudget.total_tokens_per_day = 15")
    assert await bot.say("Does anyone know how to restart nginx?") == "waiting_for_people"
    await ask(bot, chat=-2)
    await bot.wait(700)

    assert await bot.outcome(1) == "daily_budget"
    assert (await verify(bot.reader)).changed == 0


async def test_a_burst_that_passed_the_gate_together_stops_at_the_budget(bot):
    await bot.restart("budget.tokens_per_day = 20")
    await bot.burst([bot.message(ASK, sender=n) for n in range(5)])
    await bot.wait(60)

    assert (len(bot.model.prompts), bot.replied_to()) == (2, [1, 2])
    assert "cancelled (token budget)" in await bot.why(5)


async def test_calls_with_no_count_are_estimated(bot):
    await bot.restart(f"{NO_DELAY}[budget]\ntokens_per_day = 50")
    bot.model.script.extend([Completion("Uncounted."), HANG])
    await ask(bot, chat=-2)
    await bot.say()
    await bot.say("/mute 1s", admin=True)  # Which abandons the call.
    await bot.wait(10)

    assert [await ask(bot, chat=-2), await ask(bot)] == ["daily_budget", "daily_budget"]


async def test_replies_written_after_midnight_count_in_the_new_day(bot):
    await bot.restart("[budget]\ntokens_per_day = 20")
    await bot.wait(3 * 3600 - 3)
    await bot.burst([bot.message(ASK, sender=n) for n in range(1, 8)])
    await bot.wait(100)

    assert (len(bot.model.prompts), await bot.say(sender=9)) == (2 + 2, "daily_budget")


async def test_a_budget_lowered_below_what_is_spent_is_told_once_and_shown_to_no_group(bot):
    await bot.say()
    await bot.wait(30)
    await bot.restart("[budget]\ntotal_tokens_per_day = 10")

    assert [await bot.say("@johnny_bot why is it so?") for _ in range(2)] == ["daily_budget"] * 2
    await bot.say("/why")
    await bot.wait(400)
    assert sum("budget" in text for text in bot.wire.texts(OWNER)) == 1
    assert "daily_budget" in bot.wire.texts(GROUP)[-1] and "15" not in bot.wire.texts(GROUP)[-1]
