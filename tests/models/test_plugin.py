import pytest

from tests.support.bot import ASK, GROUP, HANG

WRITER = f"answer.writer = '{__name__}:write'"
script, questions = [], []


async def write(question):
    questions.append(question)
    bot, step = script.pop()
    if step is HANG:
        await bot.clock.sleep(10**9)
    if isinstance(step, Exception):
        raise step
    return step


@pytest.mark.parametrize(
    ("step", "posted", "why"),
    [
        ("<think>plan</think>Port **22**.", ["Port 22."], "answered"),
        (None, [], "model_declined"),
        (HANG, [], "timeout after 20.0 s"),
        (KeyError("private words"), [], "raised KeyError after"),
        (22, [], "returned int, not text"),
    ],
    ids=range(5),
)
async def test_a_writer_stands_in_for_the_models_under_their_rules(bot, step, posted, why):
    script.append((bot, step))
    await bot.restart(WRITER)
    await bot.say("the server is new", sender=2)
    await bot.say(name="Anna")
    await bot.wait(30)

    assert (bot.wire.texts(GROUP), bot.model.prompts) == (posted, [])
    assert why in await bot.why()
    question = questions.pop()
    assert (question.chat, question.id, question.text, question.name) == (GROUP, 2, ASK, "Anna")
    assert "the server is new" in str(question.messages)
