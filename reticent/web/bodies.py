"""A request's body, as text or as a JSON object."""

from typing import Any

from aiohttp import web

from reticent.events.errors import InputError
from reticent.readers.records import decode_object


async def text_of(request: web.Request) -> str:
    try:
        return (await request.read()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("the body is not UTF-8") from None


async def object_of(request: web.Request) -> dict[str, Any]:
    return decode_object(await text_of(request))
