"""Memory and /summary."""

from reticent import admin
from tests.models.conftest import prompt_for
from tests.models.test_context import section

ABOUT_BACKUPS = "@johnny_bot which tool was that for the backup?"


async def chatter(bot, count=30, **fields):
    await bot.burst([bot.message("lovely weather", sender=9, **fields) for _ in range(count)])


async def yesterday(bot):
    bot.model.script.append("Use restic.")
    await bot.say("our backups failed", sender=2)
    await prompt_for(bot, "/ask how do I make backups")
    await bot.say("secret backups", chat=-2)
    await chatter(bot)
    await bot.restart(crash=True, down_for=86_400)


async def test_it_recalls_the_senders_exchange_first_and_nothing_of_other_chats(bot):
    await yesterday(bot)

    prompt = await prompt_for(bot, ABOUT_BACKUPS)

    recalled = ["/ask how do I make backups", "Use restic.", "our backups failed"]
    assert section(prompt, "memory") == recalled
    assert "recalled message 2, message 1" in await bot.why()


async def test_memory_can_be_turned_off_and_repeats_nothing_of_the_context(bot):
    await bot.say("our backups failed", sender=2)
    assert "<memory>" not in (await prompt_for(bot, ABOUT_BACKUPS)).context
    await chatter(bot)
    await bot.restart("answer.recall = 0")

    assert "<memory>" not in (await prompt_for(bot, ABOUT_BACKUPS)).context


async def test_what_was_forgotten_is_not_recalled(bot):
    await yesterday(bot)
    await admin.request(bot.path, admin.Erase(1))

    assert section(await prompt_for(bot, ABOUT_BACKUPS), "memory") == ["our backups failed"]


async def test_a_summary_gets_its_topics_day_or_the_period_that_it_names(bot):
    for text, hours in (("too old", 20), ("morning", 5), ("just now", 0)):
        await bot.say(text, topic=3, sender=2)
        await bot.wait(hours * 3600)
    await chatter(bot, topic=3)
    await bot.say("other topic", topic=4)

    day = await prompt_for(bot, "/summary", topic=3)
    hours = await prompt_for(bot, "/summary@johnny_bot 3h", topic=3)

    assert section(day, "context") == ["morning", "just now", *["lovely weather"] * 30]
    assert section(hours, "context")[0] == "just now"
    assert "asks for a summary" in day.system and day.max_tokens == 1500
    assert "32 messages to sum up" in await bot.why(bot.last_id - 1)


async def test_a_long_day_is_cut_at_its_start_and_the_model_is_told(bot):
    await bot.burst([bot.message(f"{n} {'word ' * 100}", sender=2) for n in range(120)])

    prompt = await prompt_for(bot, "/summary")

    assert section(prompt, "context")[-1].startswith("119 ")
    assert len(prompt.context) < 41_000 and "Only the end of that time fits" in prompt.context


async def test_a_summary_is_limited_as_ask_is(bot):
    outcomes = [await bot.say(command) for command in ("/ask the time", "/summary") * 4]

    assert outcomes == ["reply"] * 6 + ["reply_chain_cooldown"] * 2
