"""Fits the intent weights, and writes them to rules/chat/filters/intent_weights.py.

    python tools/fit_intent.py CHATS.jsonl

CHATS.jsonl is `simulate` input in which the bot is called Johnny, its own lines are marked `own`,
and each line to learn from has a `label`: true if it was meant for the bot. The features come from
the real decision path, so what is fitted is exactly what runs. docs/judgement.md has the method.
"""

import asyncio
import json
import sys
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from reticent.audit.story import all_stories
from reticent.events.policy import Bot, ChatSettings, Policy
from reticent.readers.files import read_messages
from reticent.sim.simulation import simulating, simulation_store

WEIGHTS_FILE = Path(__file__).parent.parent / "rules/chat/filters/intent_weights.py"
HEADER = '''"""Log-odds that a message is meant for the bot. Written by tools/fit_intent.py.

Fitted on the Ubuntu IRC logs labelled by Kummerfeld et al., "A Large-Scale Corpus for Conversation
Disentanglement", ACL 2019 (github.com/jkkummerfeld/irc-disentanglement, CC BY 4.0).
"""
'''
POLICY = Policy(ChatSettings(bot=Bot(username="johnny_bot", triggers=("Johnny",))), shadow=True)


async def examples(path):
    """The features and the label of each labelled line that the score is asked about."""
    with path.open(encoding="utf-8") as lines:
        rows = map(json.loads, lines)
        labels = {(row["chat"], row["id"]): row["label"] for row in rows if "label" in row}
    async with simulation_store(None) as store:
        async with simulating(store, POLICY, 0) as simulation:
            for message in read_messages(path, "UTC"):
                await simulation.hear(message)
        return [
            (dict.fromkeys(intent.weights, 1), labels[story.chat, story.decided.id])
            async for story in all_stories(store.reader)
            if (story.chat, story.decided.id) in labels
            and (intent := story.decided.context.intent)
            and "base" in intent.weights
        ]


def main():
    features, labels = zip(*asyncio.run(examples(Path(sys.argv[1]))), strict=True)
    vectorizer = DictVectorizer()
    model = LogisticRegression(fit_intercept=False).fit(vectorizer.fit_transform(features), labels)
    weights = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    lines = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in weights)
    WEIGHTS_FILE.write_text(f"{HEADER}\nWEIGHTS = {{\n{lines}}}\n", encoding="utf-8")
    print(f"Fitted on {len(labels):,} lines, {sum(labels):,} of them meant for the bot.")


if __name__ == "__main__":
    main()
