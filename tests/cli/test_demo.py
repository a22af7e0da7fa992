import shlex

from tests.support.cli import (
    output,
)


def test_the_demo_plays_and_its_why_command_works(demo):
    db, played = demo
    command = shlex.split(played.splitlines()[-1])[2:]

    assert played.count("reply_chain_cooldown") == 7
    assert all(word in played for word in ("noise", "other_bot", "human_stop", "booking (6)"))
    assert output(*command, cwd=db.parent).endswith("free again at 21:08:10\n")
