"""Fits the intent weights, prints their held-out figures, and writes intent_weights.py.

    python -m tools.fit_intent TELEGRAM IRC

TELEGRAM holds exports as */result.json, and IRC holds the labelled logs at any depth. Every chat
goes through the real actors, so what is fitted is what runs. docs/judgement.md has the method.
"""

import argparse
import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef, precision_recall_fscore_support

from reticent.events.base import CHAT, stream_key
from reticent.events.chat import Decided
from reticent.events.inputs import Message
from reticent.events.policy import Bot, ChatSettings, Policy
from reticent.events.terms import Addressed
from reticent.rules.chat.case import Case
from reticent.rules.chat.evolve import evolve
from reticent.rules.chat.filters import intent
from reticent.rules.chat.filters.intent_features import Features, features
from reticent.rules.chat.state import ChatState
from reticent.sim.simulation import simulating, simulation_store
from tools.intent_data import (
    BOT_NAME,
    BYSTANDER,
    FOLLOW_UP,
    IRC,
    NEW_SUBJECT,
    Chat,
    irc_chats,
    telegram_chats,
)

WEIGHTS_FILE = Path(__file__).parent.parent / "rules/chat/filters/intent_weights.py"
HEADER = '''"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the archive of the Telegram group qa_load (github.com/qaload/qa_load, Apache-2.0), with
its members' reply links as labels, and on the Ubuntu IRC logs labelled by Kummerfeld et al., "A
Large-Scale Corpus for Conversation Disentanglement", ACL 2019
(github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""
'''
SETTINGS = ChatSettings(bot=Bot(username="johnny_bot", triggers=(BOT_NAME,)))
POLICY = Policy(SETTINGS, shadow=True)
IRC_FOLDS = 5
# What each group weighs in the fit, all its lines together, if the follow-ups weigh 1.
SHARES = {FOLLOW_UP: 1.0, BYSTANDER: 1.5, NEW_SUBJECT: 0.7, IRC: 2.5}


@dataclass
class Example:
    part: str  # Parts are held out whole.
    group: str
    label: bool
    features: Features | None  # None where no score is fitted,
    taken: bool  # and this is the rules' answer.


async def examples(part: str, chats: Iterable[Chat]) -> list[Example]:
    labelled, found, states = {}, [], defaultdict(ChatState)
    async with simulation_store(None) as store:
        async with simulating(store, POLICY, 0) as simulation:
            for chat, lines in enumerate(chats, start=1):
                for fields in map(asdict, lines):
                    group, label = fields.pop("group"), fields.pop("label")
                    if group:
                        labelled[-chat, fields["id"]] = group, label
                    await simulation.hear(Message(chat=-chat, **fields))
        async for page in store.reader.scan():
            for stored in (stored for stored in page if stored.stream.startswith(CHAT)):
                chat, event = int(stream_key(stored.stream)), stored.event
                if isinstance(event, Decided) and (chat, event.id) in labelled:
                    taken = event.addressed not in (None, Addressed.NONE)
                    scored = features_of(states[chat], chat, event)
                    found.append(Example(part, *labelled[chat, event.id], scored, taken))
                evolve(states[chat], event, stored.version)
    return found


def features_of(state: ChatState, chat: int, was: Decided) -> Features | None:
    recorded = was.context.intent
    if recorded is None or recorded == intent.CERTAIN or was.addressed is None:
        return None
    facts = was.id, was.at_ms, was.heard, was.reading, was.context
    scene = intent.scene_before(Case(POLICY, SETTINGS, state, chat, *facts))
    return features(scene, was.reading, recorded.overlap)


def fit(data: list[Example]) -> dict[str, float]:
    data = [example for example in data if example.features]
    sizes, vectorizer = Counter(example.group for example in data), DictVectorizer(sparse=False)
    model = LogisticRegression(C=0.5, fit_intercept=False, solver="newton-cholesky").fit(
        vectorizer.fit_transform(example.features for example in data),
        [example.label for example in data],
        [SHARES[example.group] * sizes[FOLLOW_UP] / sizes[example.group] for example in data],
    )
    return dict(zip(vectorizer.feature_names_, model.coef_[0].round(2).tolist(), strict=True))


def is_taken(example: Example, weights: dict[str, float]) -> bool:
    if example.features is None:
        return example.taken
    log_odds = sum(weights.get(name, 0) * value for name, value in example.features.items())
    return intent.probability(log_odds) >= SETTINGS.intent.threshold


def held_out(data: list[Example]) -> list[tuple[Example, bool]]:
    """Each example with the answer of weights that were fitted without its part."""
    answers = []
    for part in sorted({example.part for example in data}):
        weights = fit([example for example in data if example.part != part])
        answers += [(e, is_taken(e, weights)) for e in data if e.part == part]
    return answers


def figures(answers: list[tuple[Example, bool]]) -> str:
    labels, taken = defaultdict(list), defaultdict(list)
    for example, answer in answers:
        labels[example.group].append(example.label)
        taken[example.group].append(answer)
    main = IRC if IRC in labels else FOLLOW_UP
    pair = labels[main], taken[main]
    precision, recall, f1, _ = precision_recall_fscore_support(*pair, average="binary")
    text = f"{len(labels[main]):,} lines, precision {precision:.3f} recall {recall:.3f}"
    if main == IRC:
        return f"{text} F1 {f1:.3f}"
    text += f" MCC {matthews_corrcoef(*pair):.3f}"
    for group in (BYSTANDER, NEW_SUBJECT):
        text += f", {group}s taken {fmean(taken[group]):.3f} of {len(taken[group]):,}"
    return text


def report(data: list[Example]) -> None:
    answers = held_out(data)
    telegram = [answer for answer in answers if answer[0].group != IRC]
    for part in sorted({example.part for example, _ in telegram}):
        print(f"{part}: {figures([answer for answer in telegram if answer[0].part == part])}")
    print(f"Telegram: {figures(telegram)}")
    print(f"IRC: {figures([answer for answer in answers if answer[0].group == IRC])}")


def write(weights: dict[str, float]) -> None:
    lines = "".join(f'    "{name}": {weight + 0:.2f},\n' for name, weight in weights.items())
    WEIGHTS_FILE.write_text(f"{HEADER}\nWEIGHTS = {{\n{lines}}}\n", encoding="utf-8")


async def gather(exports: list[Path], logs: list[Path]) -> list[Example]:
    data = []
    for export in exports:
        data += await examples(export.parent.name, telegram_chats(export))
    for n, log in enumerate(logs):
        data += await examples(f"IRC {n % IRC_FOLDS}", irc_chats(log))
    return data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("telegram", type=Path)
    parser.add_argument("irc", type=Path)
    options = parser.parse_args()
    exports = sorted(options.telegram.glob("*/result.json"))
    logs = sorted(options.irc.rglob("*.ascii.txt"), key=lambda log: log.name)
    if len(exports) < 2 or len(logs) < 2:
        parser.error(f"it takes two of each; found {len(exports)} exports and {len(logs)} logs")
    data = asyncio.run(gather(exports, logs))
    report(data)
    write(fit(data))


if __name__ == "__main__":
    main()
