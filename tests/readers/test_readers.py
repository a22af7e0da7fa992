"""Exports, JSON Lines and the config, as people really save them."""

import html
import json
import re
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent import ConfigError, InputError
from reticent.config import load_config
from reticent.readers.files import read_messages
from tests.support.bot import START
from tests.support.cli import json_lines, output, refusal, write_lines

LINE = {"chat": -5, "id": 1, "at": START, "sender": 2, "text": "привет"}
TEXTS = st.text(st.characters(codec="utf-8"), max_size=40)


def entry(id, text="hi", **fields):
    sent = {"date": "2025-06-15T23:00:00", "from": "Anna", "from_id": "user7"}
    return {"id": id, "type": "message", "text": text} | sent | fields


def export(*messages, **header):
    return {"name": "Club", "type": "public_supergroup", "id": 42, "messages": messages} | header


def page(*bodies, first_id=1):
    date = '<div class="pull_right date details" title="15.06.2025 23:00:00 UTC+02:00">23:00</div>'
    messages = "".join(
        f'<div class="message default" id="message{n}"><div class="body">{date}{body}</div></div>'
        for n, body in enumerate(bodies, start=first_id)
    )
    return f'<html><div class="page_header">Club</div><div class="history">{messages}</div></html>'


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def reader(content, name="result.json"):
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return list(read_messages(folder / name, "Europe/Berlin"))

    return reader


def test_an_export_gives_marked_ids_times_and_joined_text(read):
    runs = ["see ", {"type": "code", "text": "@bot"}, ""]
    first, second = read(
        export(
            entry(-999, runs, forwarded_from=None, photo="x.jpg"),
            {"id": 2, "type": "unsupported"},
            {"id": 3, "type": "service", "action": "pin_message"},
            entry(
                4,
                date_unixtime="1000",
                from_id="channel42",
                reply_to_message_id=1,
                reply_to_peer_id="user1",
            ),
        )
    )

    assert (first.chat, first.id, first.sender, first.at) == (-1000000000042, -999, 7, START)
    assert (first.text, first.spans[0].start, first.forwarded, first.media) == (
        "see @bot",
        4,
        True,
        "photo",
    )
    assert (second.at, second.admin, second.reply_to) == (1000, True, 0)


def test_a_whole_account_with_old_tagged_ids_in_any_key_order(read):
    chats = [
        export(entry(1, from_id=2**32 + 7), type="private_group", id=2**33 + 5),
        export(entry(1), type="personal_chat", id=7),
    ]
    account = {"about": "…", "chats": {"list": chats[:1]}, "left_chats": {"list": chats[1:]}}

    messages = read(json.dumps(account, sort_keys=True))

    assert [(message.chat, message.sender) for message in messages] == [(-5, 7), (7, 7)]


def test_the_size_limit_is_for_one_message_and_not_for_the_export(read):
    assert len(read(export(*(entry(n, "x" * 4096) for n in range(1, 1201))))) == 1200


def test_nesting_cannot_multiply_an_exports_size(read):
    """A cap alone would miss this: the parser reports what it had when memory ran out."""
    read(export(entry(1)))  # Imports are not the file's cost.
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="nested"):
            read('{"messages": [{"text": ' + "[" * 5000)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


def test_a_message_in_a_topic_is_no_reply_to_its_root(read):
    created = {"id": 50, "type": "service", "action": "topic_created"}
    in_old_topic = [entry(n, reply_to_message_id=9) for n in (51, 52, 53)]
    others = [entry(n, reply_to_message_id=to) for n, to in ((54, 50), (55, 54), (56, 8))]

    threads = [(m.topic, m.reply_to) for m in read(export(created, *in_old_topic, *others))]

    assert threads == [(9, None)] * 3 + [(50, None), (50, 54), (None, 8)]


@given(TEXTS, st.integers(65_300, 65_536))
def test_telegrams_own_escapes_are_repaired_wherever_they_fall(read, text, padding):
    text = "\x01\\x02" * 30 + text
    written = json.dumps(export(entry(1, text)), ensure_ascii=False)
    written = re.sub(r"\\\\|\\u00([01].)", lambda m: rf"\x{m[1]}" if m[1] else m[0], written)

    assert read(written.replace(" ", " " * padding, 1))[0].text == text


@pytest.mark.parametrize("saved_as", [int, float, str])
def test_an_old_exports_ids_are_the_same_however_they_were_saved(read, saved_as):
    member, group = saved_as(2**32 + 7), saved_as(2**33 + 42)

    found = read(export(entry(1, from_id=member), entry(2, from_id=group), id=group))

    assert [(m.chat, m.sender) for m in found] == [
        (-(10**12) - 42, 7),
        (-(10**12) - 42, -(10**12) - 42),
    ]


def test_a_later_exports_bare_id_is_kept_whole(read):
    (found,) = read(export(entry(1, from_id="6000000000", date_unixtime=str(START))))

    assert found.sender == 6_000_000_000


def test_html_pages_are_read_in_order_with_stable_ids(tmp_path):
    link = '<a href="messages.html#go_to_message1">it</a>'
    reply = f'<div class="reply_to details">In reply to {link}</div>'
    anna, text = (
        '<div class="from_name">\nAnna \n </div>',
        '<div class="text">\na &lt; b<br><code>x</code>\n  </div>',
    )
    forward = f'<div class="forwarded body"><div class="from_name">Boris</div>{text}</div>'
    (tmp_path / "messages.html").write_text(page(anna + text, forward))
    (tmp_path / "messages10.html").write_text(page(anna, first_id=4))
    (tmp_path / "messages2.html").write_text(page(anna + reply + text, first_id=3))

    messages = list(read_messages(tmp_path, "UTC"))

    assert [(m.id, m.reply_to, m.forwarded) for m in messages[1:3]] == [
        (2, None, True),
        (3, 1, False),
    ]
    assert {(m.sender, m.name, m.at) for m in messages} == {(messages[0].sender, "Anna", START)}
    assert (messages[0].text, messages[0].spans[0].start) == ("a < b\nx", 6)


@given(st.text(st.sampled_from("ab <>&\"'\n😀я"), max_size=30))
def test_html_and_json_give_the_same_text(read, text):
    body = html.escape(text).replace("\n", "<br>")

    (from_html,) = read(page(f'<div class="text">\n{body}\n   </div>'), "messages.html")

    assert from_html.text == read(export(entry(1, text)))[0].text == text


@given(
    TEXTS,
    st.sampled_from(["", "\ufeff"]),
    st.sampled_from(["\n", "\r\n", "\n\n ", "\r"]),
    st.booleans(),
)
def test_lines_survive_any_text_mark_and_ending(read, text, mark, ending, ascii_only):
    line = json.dumps(LINE | {"text": text}, ensure_ascii=ascii_only)

    assert [m.text for m in read(mark + line + ending + line, "in.jsonl")] == [text, text]


@given(
    st.sampled_from([*LINE, "spans", "album", "media"]),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | TEXTS, st.lists, max_leaves=3
    ),
)
def test_any_value_is_read_or_refused_clearly(read, field, value):
    for content, name in (
        (json.dumps(LINE | {field: value}), "in.jsonl"),
        (export(entry(1) | {field: value}), "result.json"),
    ):
        try:
            assert len(read(content, name)) == 1
        except InputError as error:
            assert name in str(error)


@pytest.mark.parametrize(
    "change",
    [
        {"at": "2025-06-15T23:00:00"},
        {"at": "2025-06-15 21:00:00Z"},
        {"at": str(START), "id": "1"},
        {"topic": None, "note": 1},
    ],
)
def test_other_spellings_of_a_line_mean_the_same(read, change):
    assert read(json.dumps(LINE | change), "in.json") == read(json.dumps(LINE), "in.jsonl")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (json.dumps(LINE | {"at": START * 1000}), "in.jsonl", "not milliseconds"),
        (
            json.dumps(LINE | {"at": "01/02/2025"}),
            "in.jsonl",
            "line 1: `at`: '01/02/2025' is not a time",
        ),
        (json.dumps(LINE | {"reply_too": 1}), "in.jsonl", "did you mean `reply_to`"),
        (json.dumps([LINE], indent=1), "in.json", "line 1: this is a JSON array"),
        ("5", "in.jsonl", "line 1: expected one JSON object"),
        (json.dumps(export(entry(1, type="Service"))), "result.json", "message 1: `type`"),
        (json.dumps(LINE).encode("utf-16"), "in.jsonl", "not UTF-8"),
        (
            json.dumps(export(entry(1), entry(2)))[:-30],
            "result.json",
            "after message 1: not valid JSON",
        ),
        (json.dumps({"about": "…"}), "result.json", "no `messages`"),
        ("<html>hello</html>", "messages.html", "not a page of a Telegram export"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(read, content, name, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read(content, name)


CAPS = {"RLIMIT_DATA": 400 << 20, "RLIMIT_CPU": 20}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("start", "name", "cause"),
    [
        ('{"text": "', "in.jsonl", "longer than 1 MiB"),
        (json.dumps(LINE | {"text": "x" * 70_000}) + "\n", "in.jsonl", "65,536 characters"),
        ('{"x": ' + "[" * 500_000 + "\n", "in.jsonl", "nested"),
        ('{"messages": [{"text": "' + "x" * 5_000_000, "result.json", "larger than 4 MiB"),
        ('{"messages": [{"text": ' + "[" * 500_000, "result.json", "nested"),
        ("<html>", "messages.html", "larger than 32 MiB"),
    ],
    ids=["line", "text", "nesting", "value", "export nesting", "page"],
)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, start, name, cause):
    with (tmp_path / name).open("w") as file:
        file.write(start)
        file.truncate(1 << 30)

    assert cause in refusal("simulate", tmp_path / name, caps=CAPS)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_no_pattern_is_slow_on_hostile_text(tmp_path):
    """At sixteen times Telegram's length, one quadratic pattern would pass the cap by itself."""
    units = [
        "a",
        "a.",
        "a-",
        "a@",
        "`",
        "```\n",
        "х",
        "ха",
        "ha",
        "/",
        "@",
        " ",
        "\n ",
        "(",
        "a'",
        "Aa",
        "-",
        "1",
    ]
    units += ["Johnny ", "не ", "www.", "SELECT ", "a://", "a+", ".", "at a."]
    texts = [
        (start + "\n" * bool(start) + unit * 65_536)[:65_534] + "\n!"
        for unit in units
        for start in ("", "/mute")
    ]
    rows = [LINE | {"id": n, "text": text, "answer": text} for n, text in enumerate(texts)]
    feed = write_lines(tmp_path / "in.jsonl", rows)

    assert len(
        output("simulate", feed, "--bot", "Johnny", "--json", caps=CAPS).splitlines()
    ) == len(rows)


def test_a_forum_export_is_decided_and_replays(tmp_path):
    created = {"id": 1, "type": "service", "action": "topic_created", "actor": "Helper"}
    helper = entry(2, reply_to_message_id=1, **{"from": "Helper", "from_id": "user9"})
    questions = [entry(n, "how do I start?", reply_to_message_id=to) for n, to in ((3, 1), (4, 2))]
    (tmp_path / "result.json").write_text(json.dumps(export(created, helper, *questions)))

    lines = json_lines("simulate", tmp_path, "--bot", "Helper", "--db", tmp_path / "chat.db")

    assert [line["addressed"] for line in lines] == ["none", "reply"]
    assert json_lines("replay", "--db", tmp_path / "chat.db")[0]["changed"] == 0


def test_a_config_saved_on_windows_merges_a_chats_overrides(tmp_path):
    text = '\ufeff[reply_chain]\r\nwindow = 60\r\n[chats."-5".reply_chain]\r\nhigh = 2\r\n'
    (tmp_path / "c.toml").write_bytes(text.encode())

    chain = load_config(tmp_path / "c.toml").policy().for_chat(-5).reply_chain

    assert (chain.high, chain.window) == (2, 60)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("language = 'RU'", "`language`: 'RU' is not one of en, ru"),
        ("gate.mode = 'Loud'", "`gate.mode`: 'Loud' is not one of quiet, patient, normal, loud"),
        ("watch.priority = 'top'", "`watch.priority`: 'top' is not one of low, normal, high"),
        (
            "chats.-5.gate.mode = 'shy'",
            "gate.mode`: 'shy' is not one of quiet, patient, normal, loud",
        ),
        ("[[notify.rules]]\nif_priority = 'top'", "'top' is not one of low, normal, high"),
        ("gate.mode = 'x - at `$.y'", "`gate.mode`"),
        ("bot.username = 't.me/johnny_bot'", "`bot.username`"),
        ("cooldown.seconds = nan", "`cooldown.seconds`"),
        ("bot_share.soft = 30", "`bot_share.soft`"),
        ("chats.-5.reply_chain.high = -1", '`chats."-5".reply_chain.high`'),
        ("chats.-5.notify.low = 1", '`chats."-5".notify`'),
        ("chats.club.gate.mode = 'loud'", '`chats."club"`'),
        ("timezone = 'Mars'", "`timezone`"),
        ("notify.quiet_hours = 'night'", "`notify.quiet_hours`"),
        ("[[notify.rules]]\nif_title = '('", "`notify.rules[0].if_title`"),
        ("[[models]]\nname = 'x'", "`base_url`"),
        ("telegram.proxy = 'socks5://me:hunter2@host'", "`telegram.proxy`"),
        ("[gate\n", "line 1"),
    ],
)
def test_an_impossible_setting_is_named(tmp_path, text, key):
    (tmp_path / "c.toml").write_text(text)

    with pytest.raises(ConfigError, match=re.escape(key)) as refused:
        load_config(tmp_path / "c.toml")
    assert "hunter2" not in str(refused.value)
