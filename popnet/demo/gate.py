"""Shut the parts of Gradio's server that PopNet does not use, and that a stranger could."""

import json
import re
from typing import Any

from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# The others store uploads, serve files, fetch addresses for a caller, or write a session to disk.
_OPEN_ROUTES = re.compile(
    r"/gradio_api/(queue|call|run|api|cancel|reset|heartbeat|component_server|info|openapi\.json"
    r"|app_id|startup-events)(/|$)"
)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if "/gradio_api/" in scope["path"] and not _is_open(scope["path"]):
            return await PlainTextResponse("Not found.", 404)(scope, receive, send)
        if scope["method"] != "POST":
            return await self._app(scope, receive, send)

        body = await Request(scope, receive).body()
        try:
            json.loads(body, object_hook=_refuse_files)
        except (ValueError, RecursionError):
            refusal = PlainTextResponse("Send JSON, and name no file or address in it.", 400)
            return await refusal(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)


def _is_open(path: str) -> bool:
    return bool(_OPEN_ROUTES.match(path, path.index("/gradio_api/")))


def _refuse_files(value: dict[str, Any]) -> None:
    """Gradio would open or download such an object, whichever field it came in."""
    if "path" in value:
        raise ValueError
