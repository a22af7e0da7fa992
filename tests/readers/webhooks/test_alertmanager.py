import re

import pytest

from tests.support.senders import alert

REMINDER = {"notification_reason": "repeat interval elapsed"}


@pytest.fixture
def post(http):
    async def send(*alerts, **fields):
        status, answer = await http("/v1/alertmanager", {"alerts": alerts} | fields)
        assert status == 200, answer
        return [not receipt["duplicate"] for receipt in answer["accepted"]]

    return send


def states(texts):
    return re.findall(r"• ([A-Z ]+: \w+)", "\n".join(texts))


async def test_every_change_of_state_is_reported_and_a_retry_counts_once(bot, post, told):
    for status in 3 * ["firing", "resolved"]:
        assert await post(alert(status=status)) == [True]
        await bot.restart(crash=True)
        assert await post(alert(status=status)) == [False]
        assert states(await told()) == [f"{status.upper()}: DiskFull"]


async def test_the_same_body_hours_later_is_a_reminder(bot, post, told):
    await post(alert("Backup"))
    await told()
    assert await post(alert("Backup")) == [False]
    await bot.wait(3 * 3600)

    assert [await post(alert("Backup")) for _ in range(2)] == [[True], [False]]
    assert await told() == ["alerts\n• STILL FIRING: Backup (warning)\n  since 2025-06-15 20:00"]


@pytest.mark.parametrize("after", [5, 3 * 3600])
async def test_a_group_posted_whole_for_a_newcomer_repeats_nothing(bot, post, after):
    await post(alert("Old"))
    await bot.wait(after)

    assert await post(alert("Old"), alert("New")) == [False, True]
    await bot.wait(15)
    assert await post(alert("Old"), alert("New")) == [False, False]
    await bot.wait(3600)
    assert await post(alert("Old"), alert("New")) == [True, True]


async def test_a_stated_reason_is_believed_and_its_copies_count_once(bot, post):
    await post(alert())
    await bot.wait(290)
    assert await post(alert(), **REMINDER) == [True]
    await bot.wait(15)
    assert await post(alert(), **REMINDER) == [False]
    await bot.wait(3600)
    assert await post(alert(), notification_reason="some alerts resolved") == [False]
    assert await post(alert(), **REMINDER) == [True]


@pytest.mark.parametrize("pause", [0, 10, 50])
@pytest.mark.parametrize(("posts", "last"), [(3, "FIRING"), (4, "RESOLVED"), (5, "FIRING")])
async def test_the_last_line_about_a_flapping_urgent_alert_is_true(
    bot, post, told, pause, posts, last
):
    for n in range(posts):
        await post(alert("Db", "resolved" if n % 2 else "firing", f"20:0{n // 2}", "critical"))
        await bot.wait(pause)
    texts = await told()

    assert states(texts)[-1].endswith(f"{last}: Db")
    assert f"flapped {(posts - 1) // 2}×" in texts[-1]


async def test_a_late_copy_of_an_earlier_firing_changes_nothing(post, told):
    over = alert(status="resolved", endsAt="2025-06-15T20:10:00Z")
    for one in (alert(), over, alert(starts="20:30")):
        await post(one)

    assert await post(over) == await post(alert()) == [False]
    assert await told() == ["alerts (3)\n• FIRING: DiskFull (warning)\n  since 20:30, flapped 1×"]
    assert await post(over | {"endsAt": "2025-06-15T20:40:00Z"}) == [True]  # Merged by the sender.


async def test_a_rule_on_priority_keeps_a_resolution_with_its_firing(bot, post, told):
    await bot.restart("[[notify.rules]]\nif_priority = 'high'\ntype = 'pager'")
    for status, header in (("firing", "❗ pager"), ("resolved", "pager"), ("firing", "❗ pager")):
        await post(alert(status=status, severity="critical"))
        assert [text.splitlines()[0] for text in await told()] == [header]


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({}, "A = 81.5\n  http://g/panel"),
        ({"panelURL": ""}, "A = 81.5\n  http://g/rule"),
        ({"values": None, "panelURL": None}, "[ var='A' value=81.5 ]\n  http://g/rule"),
        ({"values": {"A": 0, "B": None}, "panelURL": "", "generatorURL": ""}, "A = 0"),
    ],
)
async def test_grafanas_value_and_one_link_are_shown_and_are_no_change(post, told, fields, shown):
    extras = {"values": {"A": 81.5}, "valueString": "[ var='A' value=81.5 ]"}
    extras |= {"panelURL": "http://g/panel", "generatorURL": "http://g/rule"}
    await post(alert("Heat", **extras | fields))

    assert await post(alert("Heat", values={"A": 90}, panelURL="http://g/later")) == [False]
    assert await told() == [f"alerts\n• FIRING: Heat (warning)\n  since 20:00\n  {shown}"]


async def test_legacy_grafana_has_a_state_too(http, told):
    rule = {"ruleId": 3, "ruleName": "Heat", "ruleUrl": "http://g/3", "evalMatches": None}
    for state in ("alerting", "alerting", "ok", "no_data"):
        await http("/v1/alertmanager", rule | {"state": state})

    assert await told() == ["alerts (3)\n• FIRING: Heat\n  since 21:00, flapped 1×\n  http://g/3"]


async def test_an_oversized_alert_is_cut_and_costs_neither_its_link_nor_the_others(post, told):
    huge = alert("Huge", annotations={"description": "x" * 70_000}, generatorURL="http://p/1")
    await post(huge, alert("N" * 70_000), alert("Small"))
    (text,) = await told()

    assert "x…\n  http://p/1\n" in text
    assert "• FIRING: Small" in text


async def test_what_is_unreadable_or_left_out_is_reported_once_beside_the_rest(post, told):
    body = (7, alert(startsAt="soon", annotations=None), {"labels": "x"})

    assert await post(*body, truncatedAlerts=4) == 3 * [True]
    assert await post(*body, truncatedAlerts=4) == 3 * [False]
    (text,) = await told()
    assert "FIRING: DiskFull" in text
    assert "• 2 more alerts could not be read\n  `alerts[0]`" in text
    assert "• 4 more alerts were left out" in text


async def test_a_null_label_is_no_label(post, told):
    await post(alert(labels={"alertname": "Heat", "instance": None}))

    assert await told() == ["alerts\n• FIRING: Heat\n  since 20:00"]
