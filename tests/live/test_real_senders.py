"""Unmodified Alertmanager and Apprise, each with only a new URL."""

import asyncio
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import aiohttp
import pytest

from tests.support.live import OWNER, SECRETS, eventually, free_port

ALERTMANAGER = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
APPRISE = shutil.which("apprise", path=Path(sys.executable).parent) or shutil.which("apprise")
TOKEN = SECRETS["RETICENT_HTTP_TOKEN"]


@pytest.mark.skipif(not ALERTMANAGER, reason="Alertmanager is not installed")
async def test_alertmanager_reaches_the_owner(live):
    await live.start()
    config, port = live.folder / "alertmanager.yml", free_port()
    config.write_text(f"""
route: {{receiver: owner, group_wait: 0s}}
receivers:
  - name: owner
    webhook_configs:
      - url: http://127.0.0.1:{live.port}/v1/alertmanager
        http_config: {{authorization: {{credentials: {TOKEN}}}}}
""")
    alert = {"labels": {"alertname": "DiskFull", "instance": "db1", "severity": "critical"}}

    async def post_alert():
        with suppress(aiohttp.ClientError):
            async with live.http.post(
                f"http://127.0.0.1:{port}/api/v2/alerts", json=[alert]
            ) as done:
                return done.ok

    alertmanager = await asyncio.create_subprocess_exec(
        ALERTMANAGER,
        f"--config.file={config}",
        f"--storage.path={live.folder / 'alertmanager'}",
        f"--web.listen-address=127.0.0.1:{port}",
        "--cluster.listen-address=",
    )
    try:
        await eventually(post_alert)
        (digest,) = await live.replies(1, OWNER)
    finally:
        alertmanager.kill()
        await alertmanager.wait()

    assert digest.message.startswith("❗ alerts\n• FIRING: DiskFull on db1 (critical)\n  since ")


@pytest.mark.skipif(not APPRISE, reason="Apprise is not installed")
async def test_apprise_reaches_the_owner(live):
    await live.start()
    url = f"json://any:{TOKEN}@127.0.0.1:{live.port}/v1/apprise?-type=backup"

    apprise = await asyncio.create_subprocess_exec(APPRISE, "-t", "Backup done", "-b", "12 GB", url)

    assert await apprise.wait() == 0
    assert (await live.replies(1, OWNER))[0].message == "backup\n• Backup done\n  12 GB"
