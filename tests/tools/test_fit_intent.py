import json

import pytest

from tools.intent_data import FOLLOW_UP, irc_chats, telegram_chats

HELPER, RIVAL = 1, 2


def export_in(folder):
    """Two members answer each question, and the asker writes back to one, in that one's words."""
    messages = []

    def say(sender, text, to=None):
        id_ = len(messages) + 1
        message = {"id": id_, "type": "message", "date": "2025-01-01T00:00:00", "text": text}
        message |= {"date_unixtime": str(1_750_000_000 + 30 * id_), "from_id": f"user{sender}"}
        messages.append(message | {"from": f"Member{sender}", "reply_to_message_id": to})
        return id_

    for n in range(12):
        question = say(10 + n, "how do I make it faster?")
        advice = {"cache": say(HELPER, "add a cache", question)}
        advice["index"] = say(RIVAL, "add an index", question)
        word = "cache" if n % 2 else "index"
        say(10 + n, f"which {word}?", advice[word])
    (folder / "result.json").write_text(json.dumps({"messages": messages}))
    return folder / "result.json"


async def test_the_fit_finds_what_tells_the_labels_apart(tmp_path):
    fit_intent = pytest.importorskip("tools.fit_intent", exc_type=ImportError)
    data = await fit_intent.examples("one", telegram_chats(export_in(tmp_path)))
    follow_ups = [example for example in data if example.group == FOLLOW_UP]

    weights = fit_intent.fit(data)

    assert sorted(example.label for example in follow_ups) == 12 * [False] + 12 * [True]
    assert all(sum(example.linked) == 1 for example in follow_ups)
    assert max(weights, key=weights.get) == "shared_words"
    assert all(fit_intent.is_taken(e, weights) == e.label for e in follow_ups)


def test_an_irc_line_is_meant_for_whom_it_links_to(tmp_path):
    lines = [f"[12:{n:02}] <{'ann' if n % 2 else 'bob'}> ann or bob, {n}" for n in range(29)]
    (tmp_path / "a.ascii.txt").write_text("\n".join(lines))
    links = [f"{n if n % 4 == 1 else max(0, n - 1)} {n} -" for n in range(29)]
    (tmp_path / "a.annotation.txt").write_text("\n".join(links))

    (chat,) = irc_chats(tmp_path / "a.ascii.txt")

    assert [(line.own, line.label, line.reply_to) for line in chat[:4]] == [
        (True, False, None),
        (False, False, None),
        (True, False, 2),
        (False, True, None),
    ]
    assert chat[1].text == "ann or Johnny, 1"
