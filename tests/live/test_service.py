"""What the systemd unit relies on."""

import re
import socket

from tests.support.forks import ROOT
from tests.support.live import QUICK

UNIT = (ROOT / "deploy" / "reticent.service").read_text()
NO_RESTART = int(re.search(r"^RestartPreventExitStatus=(\d+)$", UNIT, re.MULTILINE)[1])


async def test_a_bad_token_or_config_is_not_restarted(live):
    live.env["TELEGRAM_BOT_TOKEN"] = "7000000001:wrong-token"
    statuses = [(await live.cli("run"))[0]]
    live.configure(f"{QUICK}answer.persona = 'missing.txt'")
    statuses.append((await live.cli("run"))[0])
    live.configure(f"{QUICK}no_such_key = 1")
    statuses += [(await live.cli(command))[0] for command in ("run", "serve")]

    assert statuses == [NO_RESTART] * 4


async def test_a_port_or_a_session_that_is_taken_for_now_is_tried_again(live):
    with socket.create_server(("127.0.0.1", live.port)):
        status, said = await live.cli("run")
    assert (status, "cannot listen on" in said) == (1, True)

    await live.start()
    status, said = await live.cli("run", "--db", "other.db")
    assert (status, "another process is using this session" in said) == (1, True)
