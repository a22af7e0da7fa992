import json

import pytest

from tests.support.senders import multipart

MONITOR = {"id": 3, "name": "Shop", "basic_auth_pass": "s3cret", "headers": '{"Key": "s3cret"}'}


def beat(status, minute, msg="timeout", url=None, **fields):
    heartbeat = {"monitorID": 3, "status": status, "msg": msg} | fields
    heartbeat["time"] = f"2025-06-15 20:{minute:02}:00.123"
    return {"heartbeat": heartbeat, "monitor": MONITOR | {"url": url}, "msg": "[Shop] …"}


async def test_up_resolves_down_and_a_resend_is_a_reminder(http, told):
    for body, expected in [
        (beat(0, 1, important=True), ["❗ kuma\n• FIRING: Shop\n  since 20:01\n  Down: timeout"]),
        (beat(0, 1, important=True), []),
        (
            beat(0, 2, important=0),
            ["❗ kuma\n• STILL FIRING: Shop\n  since 20:01\n  Down: timeout"],
        ),
        (beat(1, 3, "200 - OK"), ["kuma\n• RESOLVED: Shop\n  Up: 200 - OK"]),
        (beat(3, 4, ""), ["kuma\n• Shop\n  Maintenance"]),
    ]:
        assert (await http("/v1/kuma", body))[0] == 200
        assert await told() == expected


@pytest.mark.parametrize(
    ("url", "last_line"),
    [
        ("https://me:s3cret@shop.example/up?key=s3cret", "https://shop.example/up"),
        ("https://me:s3cret/@shop.example", "Down: timeout"),
        ("https://", "Down: timeout"),
        ("http://[", "Down: timeout"),
    ],
)
async def test_no_password_of_a_monitor_is_shown(http, told, url, last_line):
    await http("/v1/kuma", beat(0, 1, url=url))
    (text,) = await told()

    assert text.endswith(f"\n  {last_line}")
    assert "s3cret" not in text


async def test_a_test_or_an_expiry_warning_shows_its_message_from_a_form_too(http, told):
    body = {"heartbeat": None, "monitor": None, "msg": "Кума Testing"}
    await http("/v1/kuma", body)
    await http("/v1/kuma", data=multipart(data=json.dumps(body)))

    assert await told() == ["kuma (2)\n• Кума Testing ×2"]
    assert await http("/v1/kuma", {}) == (400, {"error": "missing `heartbeat` and `msg`"})
