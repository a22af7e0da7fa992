import pytest

from tests.support.oncall import times
from tests.support.senders import multipart


async def test_json_a_form_and_multipart_are_read_and_answered_as_gotify_does(http, told):
    fields = {"title": "Бэкап", "message": "12 GB", "priority": "5"}
    answers = [
        await http("/gotify/message", **body)
        for body in ({"json": fields}, {"data": fields}, {"data": multipart(**fields)})
    ]

    assert await told() == ["gotify (3)\n• Бэкап ×3\n  12 GB"]
    answer = {"id": 3, "appid": 1, "priority": 5, "date": "2025-06-15T21:00:00Z"}
    assert answers[2] == (200, fields | answer)


@pytest.mark.parametrize(
    ("priority", "leaves"), [(None, 45), (0, 60), (3, 60), (4, 45), (7, 45), (8, 0)]
)
async def test_priorities_mean_what_they_do_on_a_phone(bot, http, told, priority, leaves):
    extras = {"client::notification": {"click": {"url": "https://nas/"}}}
    await http("/gotify/message", {"message": "Done", "priority": priority, "extras": extras})

    assert (await told())[0].endswith("• Done\n  https://nas/")
    assert times(bot) == [leaves]


@pytest.mark.parametrize(
    ("content_type", "data", "cause"),
    [
        ("application/json", b'{"title": "x"}', "missing `message`"),
        ("application/x-www-form-urlencoded", b"message=%FF", "well-formed"),
        ("multipart/form-data", b"x", "well-formed"),
        ("multipart/form-data; boundary=b", b"--b\r\nno header\r\n\r\nx", "well-formed"),
        ("multipart/form-data; boundary=b", b"--b\r\n\r\nx\r\n--b--\r\n", "well-formed"),
    ],
)
async def test_a_bad_body_is_refused_with_its_cause(http, content_type, data, cause):
    status, answer = await http(
        "/gotify/message", data=data, headers={"Content-Type": content_type}
    )

    assert (status, cause in answer["error"]) == (400, True)
