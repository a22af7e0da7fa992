"""Marks, from the chat to `stats`, `replay --config` and `tune`."""

import asyncio

import pytest

from tests.support.bot import ASK, GROUP, NO_DELAY
from tests.support.cli import write_config
from tests.support.commands import json_lines, output, refusal

ROOM = "кто знает, где купить зонт?"
FOLLOW_UP, ASIDE = "а на маке как?", "Коллеги, всем привет! Сегодня отличная погода"


async def mark_wrong(bot, id_):
    await bot.say("/wrong@johnny_bot", sender=50, reply_to=id_, admin=True)
    await bot.wait(7200)


def run(command, bot, *arguments):
    return asyncio.to_thread(command, *arguments, "--db", bot.path)


@pytest.fixture
async def marked(bot):
    """1 should have had a reply, 3 should not, and 5 is not marked."""
    await bot.say(ROOM, name="Анна")
    await mark_wrong(bot, 1)
    await bot.say(ASK, name="Анна")
    await bot.wait(20)
    await mark_wrong(bot, 3)
    await bot.say("а где тут купить чай?", sender=2)


async def test_stats_lists_the_marks_of_the_period(marked, bot):
    (found,) = await run(json_lines, bot, "stats")
    (later,) = await run(json_lines, bot, "stats", "--since", "2025-06-15T22:00")
    shown = await run(output, bot, "stats")

    assert [(m["id"], m["ruling"], m["reason"], m["text"]) for m in found["marks"]] == [
        (3, "should_have_been_silent", None, ASK),
        (1, "should_have_replied", "not_addressed", ROOM),
    ]
    assert [mark["id"] for mark in later["marks"]] == [3]
    assert f"--message 1  not_addressed: should have replied (/wrong ×1)\n  Анна: {ROOM}" in shown


async def test_another_policy_shows_its_changes_and_the_marks_that_it_mends(marked, bot, tmp_path):
    normal = write_config(tmp_path / "normal.toml", "[gate]\nmode = 'normal'")

    (found,) = await run(json_lines, bot, "replay", "--config", normal)
    shown = await run(output, bot, "replay", "--config", normal)

    assert [(c["id"], c["effect"]) for c in found["changes"]] == [(1, "mends"), (5, None)]
    assert found["marks"] == {"marked": 2, "wrong": 2, "mended": 1, "broken": 0}
    assert f"message 1: not_addressed → reply (mends a marked decision)\n  Анна: {ROOM}" in shown
    assert "Of 2 marked decisions, 2 were wrong: this mends 1 and breaks 0." in shown


async def test_a_failed_model_is_not_mended_by_a_policy_but_silence_breaks_it(bot, tmp_path):
    bot.model.script.append("")
    await bot.say(ASK)
    await bot.wait(20)
    await mark_wrong(bot, 1)

    effects = []
    for settings in ("", "[budget]\nreplies_per_day = 0"):
        config = write_config(tmp_path / "other.toml", settings)
        (found,) = await run(json_lines, bot, "replay", "--config", config)
        effects.append((found["marks"]["mended"], found["marks"]["broken"]))

    assert (await bot.outcome(1), effects) == ("model_failed", [(0, 0), (0, 1)])


@pytest.mark.parametrize(("threshold", "text"), [(1, FOLLOW_UP), (0, ASIDE)])
async def test_tune_moves_the_threshold_once_there_are_enough_marks(bot, tmp_path, threshold, text):
    await bot.restart(f"{NO_DELAY}[intent]\nthreshold = {threshold}")
    for marks in range(10):
        if marks == 9:
            assert "9 marks bear on the intent threshold" in await run(refusal, bot, "tune")
        await bot.say(ASK)
        await bot.wait(30)
        await bot.say(text)
        await bot.wait(30)
        await mark_wrong(bot, bot.last_id)

    (tuned,) = await run(json_lines, bot, "tune", "--chat", GROUP)
    config = write_config(tmp_path / "tuned.toml", NO_DELAY + tuned["toml"])
    (tried,) = await run(json_lines, bot, "replay", "--config", config)

    assert (tuned["intent"]["trials"][0]["wrong"], tuned["intent"]["best"]["wrong"]) == (10, 0)
    assert tried["marks"] == {"marked": 10, "wrong": 10, "mended": 10, "broken": 0}
    assert "[intent]\nthreshold = 0." in await run(output, bot, "tune", "--max-share", 1)
