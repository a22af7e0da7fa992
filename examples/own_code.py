"""A filter and a writer. Put this file beside the config, and name them in it:

gate.filters = ["own_code:no_prices"]
answer.writer = "own_code:from_the_faq"
"""

import re
from pathlib import Path

from reticent import Message, Question

FAQ = Path("faq")  # In each file, the first line holds its keywords and the rest is the answer.


def no_prices(message: Message) -> str | None:
    return "prices" if re.search(r"\b(price|discount)s?\b", message.text, re.IGNORECASE) else None


async def from_the_faq(question: Question) -> str | None:
    asked = set(re.findall(r"\w+", question.text.lower()))
    for page in sorted(FAQ.glob("*.md")):
        keywords, _, answer = page.read_text("utf-8").partition("\n")
        if keywords.split() and asked >= set(keywords.lower().split()):
            return answer
    return None
