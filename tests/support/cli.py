"""The real command line, in a process of its own."""

import json
import os
import random

from tests.support import forks
from tests.support.bot import GROUP, NAMES, START

ROOT, COMMAND = forks.ROOT, forks.COMMAND


def reticent(*arguments, env=None, **options):
    return forks.run(arguments, os.environ | (env or {}), **options)


def output(*arguments, **options):
    done = reticent(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def json_lines(*arguments):
    return [json.loads(line) for line in output(*arguments, "--json").splitlines()]


def refusal(*arguments, **options):
    """The one line of an error."""
    done = reticent(*arguments, **options)
    assert done.returncode != 0
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_config(path, text=""):
    path.write_text(f"{text}\n{NAMES}", encoding="utf-8")
    return path


TALK = [
    "@johnny_bot как проверить логи?",
    "Johnny, what time is it?",
    "Джонни",
    "а подешевле где найти?",
    "кто знает, где купить зонт?",
    "спасибо большое",
    "nginx",
    "Борис, глянешь деплой?",
    "сегодня отличная погода для прогулки",
    "ты ничего не понимаешь",
    "/ask который час",
]
RARE_TALK = ["хватит спорить", "/mute 1m", "/unmute", "/mode normal", "/why"]


def conversation(seed, length):
    """Seeded rows that touch every rule: replies, edits, albums, bots, topics and commands."""
    rng, at, rows = random.Random(seed), START, []
    for id_ in range(1, length + 1):
        at += rng.choice([0, 0, 1, 3, 8, 20, 45])
        sender = rng.randint(1, 4)
        row = {"chat": GROUP, "id": id_, "at": at, "sender": sender, "admin": sender == 1}
        row["name"] = ["Анна", "Борис", "Vera", "Gleb"][sender - 1]
        row["text"] = rng.choice(RARE_TALK if rng.random() < 0.04 else TALK)
        twists = [
            {"reply_to_bot": True},
            {"reply_to": rng.randint(1, id_)},
            {"answer": "Для чего именно?"},
            {"is_bot": True},
            {"topic": 5},
            {"album": at // 30},
            {"id": rng.randint(1, id_), "edited": True},
        ]
        rows.append(row | (rng.choice(twists) if rng.random() < 0.5 else {}))
    return rows
