import os
import shutil
import subprocess
import urllib.error
import urllib.request

import pytest

from tests.support.bot import GROUP, START
from tests.support.cli import COMMAND, output, write_lines

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SCRIPT = "<script>document.title='owned'</script>"


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    db = folder / "demo.db"
    output("demo", "--db", db)
    row = {"chat": GROUP, "at": START + 2000, "sender": 5, "name": SCRIPT}
    rows = [row | {"id": 500, "text": SCRIPT}] + [
        row | {"chat": -2, "id": n, "text": f"Привет {n}"} for n in range(1, 131)
    ]
    output("simulate", write_lines(folder / "in.jsonl", rows), "--db", db)
    with subprocess.Popen(
        [*COMMAND, "dashboard", "--db", db], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()


def fetch(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


def test_it_needs_its_token_and_its_host(link):
    assert fetch(link)[0] == 200
    assert fetch(link + "x")[0] == fetch(link.partition("?")[0])[0] == 401
    assert fetch(link, Host="rebound.example")[0] == 403


@pytest.mark.parametrize(
    ("query", "messages"),
    [
        (f"chat={GROUP}&reason=reply_chain_cooldown", 7),
        (f"chat={GROUP}&reason=cancelled", 1),
        (f"chat={GROUP}&sender=echobot", 2),
        (f"chat={GROUP}&q=%25", 0),
        (f"chat={GROUP}&day=2025-06-16", 0),
        ("chat=-2&q=%D0%BF%D0%A0%D0%98%D0%92%D0%95%D0%A2+13", 2),
        ("chat=-2", 100),
        ("chat=-2&before=31", 30),
    ],
)
def test_filters_search_and_pages(link, query, messages):
    assert fetch(f"{link}&{query}")[1].count("<details") == messages


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_in_a_browser(link):
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = driver.chromium.launch(
            executable_path=CHROMIUM, args=[only_loopback], env=dict(os.environ)
        )
        page, requested = browser.new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{link}&chat={GROUP}")

        assert (page.title(), page.locator("script").count()) == ("Reticent", 0)
        assert SCRIPT in page.inner_text("#m500 .text")
        assert not page.is_visible("#m12 dl")
        page.click("#m12 summary")
        assert "refused: 6 of 6" in page.inner_text("#m12 dl")
        assert page.is_visible("svg polyline")
        assert page.locator("progress").first.bounding_box()["width"] > 50
        page.fill("[name=q]", "lisbon")
        with page.expect_navigation():
            page.click("button")
        assert page.locator("details").count() == 1
        page.click("text=Digests")
        assert "Channel synced ×2" in page.inner_text("main")
        assert all(url.startswith("http://127.0.0.1:") for url in requested)
