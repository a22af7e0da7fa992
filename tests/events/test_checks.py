"""Nothing that a caller passes can harm the store."""

import asyncio
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from enum import IntEnum

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reticent import Decision, InputError, Message, Reticent, Span, read_events
from reticent.audit.verify import verify
from reticent.events.checks import check_message
from reticent.store.backup import verify as verify_file
from tests.support.bot import GROUP, OWNER, Bot

GOOD = {"chat": GROUP, "id": 1, "sender": 7, "text": "/ask which port?"}


class Name(str):
    pass


class Level(IntEnum):
    ONE = 1


SCALARS = st.one_of(
    st.sampled_from(
        [None, True, 0, -1, 2**63, 2**63 - 1, -(2**63), 10**400, 1.5, "", "1", "\ud800"]
    ),
    st.sampled_from([b"x", "\0", Name("x"), Level.ONE, object(), datetime(2025, 1, 1), Decimal(1)]),
    st.floats(),
    st.text(max_size=5),
)
ODD = st.one_of(
    SCALARS,
    st.lists(SCALARS, max_size=2),
    st.dictionaries(SCALARS, SCALARS, max_size=1),
    st.tuples(st.tuples(SCALARS, SCALARS)),
    st.tuples(st.builds(Span, st.just("mention") | SCALARS, st.just(0), st.just(1), SCALARS)),
)
ARGUMENTS = {
    "decide": GOOD | dict.fromkeys(set(Message.__struct_fields__) - set(GOOD)),
    "sent": {"chat": GROUP, "id": 1, "sent_id": 50, "text": "Port 22."},
    "failed": {"chat": GROUP, "id": 1, "reason": "cancelled"},
    "notify": {"type": "x", "title": "t", "body": "", "priority": "high", "id": None},
    "why": {"chat": GROUP, "id": 1},
    "identify": {"id": 777, "username": "johnny_bot"},
    "wait_turn": {"chat": GROUP, "id": 99, "outcome": "reply"},
}
PLACES = [(call, field) for call, fields in ARGUMENTS.items() for field in sorted(fields)]


async def attempt(gate, call, arguments):
    if call == "decide":
        return await gate.decide(Message(**arguments))
    if call == "wait_turn":
        return await gate.wait_turn(Decision(**arguments))
    return await getattr(gate, call)(**arguments)


@settings(max_examples=12)
@given(st.lists(ODD, min_size=len(PLACES), max_size=len(PLACES)))
def test_any_argument_is_refused_or_works_and_the_store_still_replays(tmp_path_factory, values):
    async def play(bot):
        await bot.restart()
        gate = Reticent(bot.service)
        for n, ((call, field), value) in enumerate(zip(PLACES, values, strict=True), start=1):
            usual = GOOD | {"id": n} if call == "decide" else ARGUMENTS[call]
            with suppress(InputError):
                await attempt(gate, call, usual | {field: value})
            with suppress(InputError):
                await (gate.decide if n % 2 else gate.wait_turn)(value)
        await gate.notify("x", "the last word", priority="high")
        await bot.settle()
        await bot.wait(10)
        assert bot.system.actor_error is None and "the last word" in str(bot.wire.texts(OWNER))
        await bot.restart(crash=True)
        assert (await verify(bot.reader)).changed == 0 < await verify_file(bot.reader)
        assert not await bot.reader.rows("SELECT * FROM events WHERE type = 'fault'")
        await bot.stop()

    asyncio.run(play(Bot(tmp_path_factory.mktemp("odd") / "bot.db")))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("forwarded", None),
        ("sender", None),
        ("id", 1.5),
        ("id", "1"),
        ("id", True),
        ("text", None),
        ("text", b"bytes"),
        ("name", 5),
        ("name", object()),
        ("at", datetime(2025, 1, 1)),
        ("at", float("nan")),
        ("spans", (Span("bold", 0, 1),)),
        ("links", ("https://example.org",)),
    ],
)
def test_the_error_names_the_field(field, value):
    with pytest.raises(InputError, match=f"^`{field}"):
        check_message(Message(**GOOD | {field: value}))


def test_lists_and_subclasses_become_plain_values():
    given = Message(**GOOD | {"id": Level.ONE, "name": Name("A"), "spans": [Span("code", 0, 1)]})

    checked = check_message(given)

    assert checked == Message(**GOOD, name="A", spans=(Span("code", 0, 1),))
    assert (type(checked.id), type(checked.name)) == (int, str)


@pytest.mark.parametrize("field", ["db", "config", "deliver", "filters"])
@pytest.mark.parametrize("value", [5, b"x", "a\0b", [5]])
async def test_open_checks_its_arguments_before_it_makes_a_store(tmp_path, field, value):
    with pytest.raises(InputError, match=f"`{field}`"):
        async with Reticent.open(**{"db": tmp_path / "gate.db"} | {field: value}):
            pass

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("wrong", [{"after": -1}, {"after": "1"}, {"follow": None}, {"db": None}])
async def test_read_events_checks_its_arguments(bot, wrong):
    with pytest.raises(InputError, match=f"`{next(iter(wrong))}`"):
        await anext(read_events(**{"db": bot.path} | wrong))
