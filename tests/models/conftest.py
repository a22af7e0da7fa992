import asyncio
import json
from collections import deque
from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from reticent.config import Model
from reticent.models.endpoint import OpenAIEndpoint


def said(content, finish="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish}
    return {"choices": [choice], "usage": usage or {"prompt_tokens": 30, "completion_tokens": 4}}


def rejected(status, message, code=None):
    return web.json_response({"error": {"message": message, "code": code}}, status=status)


class Server:
    """Its `script` holds bodies, raw bytes, responses, or handlers."""

    def __init__(self, stack):
        self.script, self.bodies, self.requests, self._stack = deque(), [], [], stack

    async def start(self):
        app = web.Application(client_max_size=1 << 26)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        self._stack.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.origin = f"http://127.0.0.1:{runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"
        return self

    def model(self, **settings):
        return Model(**{"name": "real", "base_url": self.url} | settings)

    def endpoint(self, **settings):
        endpoint = OpenAIEndpoint(self.model(**settings))
        self._stack.push_async_callback(endpoint.aclose)
        return endpoint

    async def _handle(self, request):
        is_json = request.content_type == "application/json"
        self.bodies.append(await request.json() if is_json else await request.post())
        self.requests.append(request)
        step = self.script.popleft() if self.script else said("An answer.")
        if asyncio.iscoroutinefunction(step):
            step = await step(request)
        if isinstance(step, web.StreamResponse):
            return step
        return web.Response(body=step if isinstance(step, bytes) else json.dumps(step).encode())


@pytest.fixture
async def server():
    async with AsyncExitStack() as stack:
        yield await Server(stack).start()


async def prompt_for(bot, *text, **fields):
    """Ask, let the reply go, and give what the model was told."""
    asked = len(bot.model.prompts)
    assert await bot.say(*text, **fields) == "reply"
    await bot.wait(100)
    assert len(bot.model.prompts) == asked + 1
    return bot.model.prompts[-1]
