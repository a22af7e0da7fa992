"""docs/events.md is true of the structs."""

import re
from typing import get_args

from reticent.events.system import AnyEvent
from tools.event_catalogue import PAGE, regenerated


def test_every_event_and_field_is_listed_and_explained():
    page = PAGE.read_text("utf-8")
    explained = re.findall(r"^\| `(\w+)` \| \S.*? \| .*\|$", page, re.MULTILINE)

    assert page == regenerated(page), "run `python -m tools.event_catalogue`"
    assert {event.__struct_config__.tag for event in get_args(AnyEvent)} <= set(explained)
