"""The dashboard: rendered on the server, with no script and nothing from outside."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from importlib.resources import files
from time import time
from typing import Any, cast

from aiohttp import web

from reticent.audit.policies import last_policy
from reticent.audit.summing import sum_up
from reticent.events.errors import InputError, ReticentError
from reticent.store.reader import Reader
from reticent.store.totals import Table
from reticent.web.dashboard import chat, lists
from reticent.web.dashboard.asked import Asked, NotFound
from reticent.web.pages import error_page, render
from reticent.web.server import Handler, matches, offered_token

View = Callable[[Reader, Asked], Awaitable[dict[str, Any]]]
_PAGES: dict[str, tuple[str, View]] = {
    "/": ("chat.html", chat.chat),
    "/chats": ("chats.html", lists.chats),
    "/totals": ("totals.html", lists.totals),
    "/marks": ("marks.html", lists.marks),
    "/digests": ("digests.html", lists.digests),
}


class Dashboard:
    def __init__(
        self,
        reader: Reader,
        sums: Table | None = None,
        now_ms: Callable[[], int] = lambda: round(time() * 1000),
    ) -> None:
        """`sums` is for a process that is not the writer, and so must keep up its own."""
        self._reader, self._sums, self._now_ms = reader, sums, now_ms
        self._summing = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        return [*(web.get(path, self._page) for path in _PAGES), web.get("/dashboard.css", _style)]

    async def _page(self, request: web.Request) -> web.Response:
        template, view = _PAGES[request.path]
        try:
            if self._sums is not None:
                async with self._summing:
                    await sum_up(self._sums)
            asked = Asked(request.rel_url, await last_policy(self._reader), self._now_ms())
            return render(template, asked=asked, **await view(self._reader, asked))
        except NotFound as error:
            return error_page(404, str(error))
        except ReticentError as error:
            return error_page(400 if isinstance(error, InputError) else 500, str(error))


async def _style(request: web.Request) -> web.Response:
    style = files("reticent.web").joinpath("templates", "dashboard.css").read_text("utf-8")
    return web.Response(text=style, content_type="text/css")


def behind_link(route: web.RouteDef, token: str) -> web.RouteDef:
    """For `reticent dashboard`: the printed link's token, which a cookie then carries."""

    async def check(request: web.Request) -> web.StreamResponse:
        # Any other name could be a hostile site's, resolving to this machine.
        host = re.fullmatch(r"(?:127\.0\.0\.1|localhost)(?::(\d+))?", request.host)
        if host is None:
            raise web.HTTPForbidden(text="open the dashboard at 127.0.0.1 or localhost")
        cookie = f"reticent-{host[1]}"
        offers = (request.query.get("token"), request.cookies.get(cookie), offered_token(request))
        if not any(matches(offer or "", [token]) for offer in offers):
            raise web.HTTPUnauthorized(text="open the link that `reticent dashboard` printed")
        response = await cast("Handler", route.handler)(request)
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response

    return web.route(route.method, route.path, check)
