"""Unmodified Alertmanager and Apprise, each with only a new URL."""

import asyncio
import shutil
import sys
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import aiohttp
import pytest

from tests.store.files import sql
from tests.support.live import OWNER, QUICK, SECRETS, eventually, free_port

ALERTMANAGER = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
APPRISE = shutil.which("apprise", path=Path(sys.executable).parent) or shutil.which("apprise")
TOKEN = SECRETS["RETICENT_HTTP_TOKEN"]
LABELS = {"alertname": "DiskFull", "instance": "db1", "severity": "critical"}

needs_alertmanager = pytest.mark.skipif(not ALERTMANAGER, reason="Alertmanager is not installed")


@asynccontextmanager
async def alertmanager(live, receiver, repeat):
    """Yields a way to tell it of the alert, as Prometheus does."""
    config, port = live.folder / "alertmanager.yml", free_port()
    config.write_text(f"""
route: {{receiver: owner, group_wait: 0s, group_interval: 300ms, repeat_interval: {repeat}}}
receivers: [{{name: owner, {receiver}}}]
""")

    async def tell(**fields):
        async def post():
            with suppress(aiohttp.ClientError):
                url, alerts = (
                    f"http://127.0.0.1:{port}/api/v2/alerts",
                    [{"labels": LABELS} | fields],
                )
                async with live.http.post(url, json=alerts) as done:
                    return done.ok

        await eventually(post)

    process = await asyncio.create_subprocess_exec(
        ALERTMANAGER,
        f"--config.file={config}",
        f"--storage.path={live.folder / 'alertmanager'}",
        f"--web.listen-address=127.0.0.1:{port}",
        "--cluster.listen-address=",
    )
    try:
        yield tell
    finally:
        process.kill()
        await process.wait()


@needs_alertmanager
async def test_alertmanager_fires_reminds_is_acked_resolves_and_fires_again(live):
    live.configure(QUICK + "notify.retry_window = 1\nnotify.repeat_window = 0")
    await live.start()
    url = f"http://127.0.0.1:{live.port}/v1/alertmanager"
    auth = f"http_config: {{authorization: {{credentials: {TOKEN}}}}}"

    def held():
        return sql(live.db, """SELECT count(*) FROM events WHERE payload LIKE '%"held":"ack"%'""")

    def states():
        return [message.message.split("• ")[1].split(":")[0] for message in live.sent(OWNER)]

    async with alertmanager(live, f"webhook_configs: [{{url: '{url}', {auth}}}]", "1s") as tell:
        await tell(generatorURL="http://prometheus.example/graph")
        fired, reminder = (await live.replies(2, OWNER))[:2]
        assert (await live.telegram.press(reminder, OWNER, "Ack")).startswith("Acknowledged: 1")
        await eventually(lambda: held() >= [(2,)])
        await tell(endsAt=datetime.now(UTC).isoformat())
        await eventually(lambda: "RESOLVED" in states())
        await tell()
        await eventually(lambda: states().count("FIRING") == 2)
    await live.stop()

    assert fired.message.startswith("❗ alerts\n• FIRING: DiskFull on db1 (critical)\n  since ")
    assert fired.message.endswith("\n  http://prometheus.example/graph")
    end = states().index("RESOLVED")
    assert set(states()[1:end]) == {"STILL FIRING"}
    assert states()[end + 1] == "FIRING"
    # The reminders that the ack held came with the resolution.
    assert int(live.sent(OWNER)[end].message.split("(")[1].split(")")[0]) >= 3


@needs_alertmanager
async def test_alertmanagers_slack_receiver_reaches_the_owner(live):
    await live.start()
    url = f"http://127.0.0.1:{live.port}/v1/slack?token={TOKEN}"

    async with alertmanager(live, f"slack_configs: [{{api_url: '{url}'}}]", "1h") as tell:
        await tell()
        (digest,) = await live.replies(1, OWNER)
    await live.stop()

    assert digest.message.startswith("slack\n• [FIRING:1]  (DiskFull db1 critical)\n  http://")
    assert TOKEN not in live.log


@pytest.mark.skipif(not APPRISE, reason="Apprise is not installed")
async def test_apprise_reaches_the_owner_as_json_gotify_and_ntfy(live):
    await live.start()
    urls = [
        f"json://any:{TOKEN}@127.0.0.1:{live.port}/v1/apprise?-type=backup",
        f"gotify://127.0.0.1:{live.port}/gotify/{TOKEN}",
        f"ntfy://any:{TOKEN}@127.0.0.1:{live.port}/nas?mode=private&image=no",
    ]

    apprise = await asyncio.create_subprocess_exec(
        APPRISE, "-t", "Backup done", "-b", "12 GB", *urls
    )

    assert await apprise.wait() == 0
    assert {message.message for message in await live.replies(3, OWNER)} == {
        f"{name}\n• Backup done\n  12 GB" for name in ("backup", "gotify", "nas")
    }
