"""The routes that take notifications, each in its sender's own form."""

import asyncio

from aiohttp import web

from reticent.actors.digest import Receipt
from reticent.actors.system import System
from reticent.events.notification import Notification, check_notification
from reticent.readers import webhooks
from reticent.readers.records import notification_from
from reticent.web.bodies import object_of, text_of
from reticent.web.server import guarded, json_response


class SenderRoutes:
    def __init__(self, system: System) -> None:
        self._system = system

    def routes(self, sender_token: str, admin_token: str) -> list[web.RouteDef]:
        for_senders = [
            web.post("/v1/notify", self._notify),
            web.post("/v1/alertmanager", self._alertmanager),
            web.post("/v1/apprise", self._apprise),
            web.post("/ntfy/{type}", self._ntfy),
            web.put("/ntfy/{type}", self._ntfy),
            web.get("/ntfy/{type}/{verb:publish|send|trigger}", self._ntfy),
            web.post("/ntfy{slash:/?}", self._ntfy_json),
            web.put("/ntfy{slash:/?}", self._ntfy_json),
        ]
        return [guarded(route, sender_token, admin_token) for route in for_senders]

    async def _notify(self, request: web.Request) -> web.Response:
        notification = notification_from(await object_of(request), self._system.policy.timezone)
        return json_response(await self._system.notify(notification))

    async def _alertmanager(self, request: web.Request) -> web.Response:
        type_, now_ms = request.query.get("type", "alerts"), self._system.clock.now_ms()
        alerts = webhooks.from_alertmanager(await object_of(request), type_, now_ms)
        return json_response({"accepted": await self._accept_all(alerts)})

    async def _apprise(self, request: web.Request) -> web.Response:
        type_ = request.query.get("type", "apprise")
        notification = webhooks.from_apprise(await object_of(request), type_)
        return json_response(await self._system.notify(notification))

    async def _ntfy(self, request: web.Request) -> web.Response:
        options = {
            name.lower(): value
            for name, value in (*request.query.items(), *request.headers.items())
        }
        text = await text_of(request)
        return await self._as_ntfy(webhooks.from_ntfy(request.match_info["type"], text, options))

    async def _ntfy_json(self, request: web.Request) -> web.Response:
        return await self._as_ntfy(webhooks.from_ntfy_json(await object_of(request)))

    async def _as_ntfy(self, notification: Notification) -> web.Response:
        receipt = await self._system.notify(notification)
        id_, time = f"{receipt.type}:{receipt.number}", self._system.clock.now_ms() // 1000
        return json_response({"id": id_, "time": time, "event": "message", "topic": receipt.type})

    async def _accept_all(self, notifications: list[Notification]) -> list[Receipt]:
        """A bad one refuses the whole body before any is stored."""
        checked, receipts = list(map(check_notification, notifications)), []
        try:
            for notification in checked:
                receipts.append(self._system.notify(notification))
        finally:
            await asyncio.gather(*receipts, return_exceptions=True)
        return [receipt.result() for receipt in receipts]
