import re
import tomllib

import pytest

from reticent.config import load_config, parse_config
from reticent.events.errors import ConfigError

URL = "base_url = 'http://127.0.0.1/v1'"
MODELS = f"[[models]]\nname = 'small'\n{URL}\n[[models]]\nname = 'eyes'\n{URL}\nvision = true\n"


def parsed(text):
    return parse_config(tomllib.loads(text))


def test_a_chat_overrides_part_of_answer_and_its_persona_lies_beside_the_config(tmp_path):
    override = "chats.-5.answer = { persona = 'p.txt', models = ['eyes', 'small'] }"
    (tmp_path / "bot.toml").write_text(f"answer.context = 7\n{override}\n{MODELS}")

    config = load_config(tmp_path / "bot.toml")

    own = config.chats[-5].answer
    assert (own.context, own.persona, config.answer.persona) == (7, str(tmp_path / "p.txt"), "")
    assert [model.name for model in own.choose(config.models)] == ["eyes", "small"]


def test_the_policy_knows_what_each_chats_models_can_open():
    policy = parsed(
        f"chats.-5.answer.models = ['small']\n{MODELS}[transcription]\nname = 'ears'\n{URL}"
    ).policy()

    assert policy.senses_in(-1) == {"text", "photo", "voice"}
    assert policy.senses_in(-5) == {"text", "voice"}
    assert parsed("").policy().senses == set()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (
            f"chats.-5.answer.models = ['big']\n{MODELS}",
            '`chats."-5".answer.models`: no [[models]]',
        ),
        ("answer.models = []", "`answer.models`"),
        ("reactions.allowed = ['❤️', '✅']", "`reactions.allowed`: Telegram has no reaction '✅'"),
        (f"{MODELS}extra.stream = true", "`models[1].extra.stream`"),
        (f"{MODELS}extra.since = 2026-01-01", "`models[1].extra`"),
        (f"{MODELS}price_in = nan", "`models[1].price_in`"),
        ("[transcription]\nname = 'w'\nbase_url = 'http://host:port'", "`transcription.base_url`"),
        (
            f"[transcription]\nname = 'w'\n{URL}\nvision = true",
            "unknown key `transcription.vision`",
        ),
    ],
)
def test_a_value_that_cannot_work_is_named(text, named):
    with pytest.raises(ConfigError, match=re.escape(named)):
        parsed(text)
