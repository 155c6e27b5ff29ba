"""Refuse what Gradio's server would let a stranger do, and PopNet has no use for."""

import json
import re
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from popnet.demo.limits import MAX_UNREAD_MESSAGES, MAX_WAITING_A_PAGE

# The others store uploads, serve files, fetch addresses for a caller, or write a session to disk.
_OPEN_ROUTES = re.compile(
    r"/gradio_api/(queue|call|run|api|cancel|reset|heartbeat|component_server|info|openapi\.json"
    r"|app_id|startup-events)(/|$)"
)
_JOINS = re.compile("/gradio_api/(queue/join|call/)")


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
            request = json.loads(body, object_hook=_refuse_files)
        except (ValueError, RecursionError):
            refusal = PlainTextResponse("Send JSON, and name no file or address in it.", 400)
            return await refusal(scope, receive, send)
        if _JOINS.search(scope["path"]) and _has_its_share(scope["app"], request):
            busy = JSONResponse({"detail": "Busy with your earlier requests; wait for them."}, 503)
            return await busy(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)


def _is_open(path: str) -> bool:
    return bool(_OPEN_ROUTES.match(path, path.index("/gradio_api/")))


def _has_its_share(server: Any, request: Any) -> bool:
    """Gradio lets one page fill its queue, and keeps every answer that is never read."""
    queue = server.get_blocks()._queue
    session = str(request.get("session_hash")) if isinstance(request, dict) else ""
    waiting = queue.pending_event_ids_session.get(session, set()) & queue.event_ids_to_events.keys()
    unread = queue.pending_messages_per_session.get(session)
    return len(waiting) >= MAX_WAITING_A_PAGE or bool(
        unread and unread.qsize() > MAX_UNREAD_MESSAGES
    )


def _refuse_files(value: dict[str, Any]) -> dict[str, Any]:
    """Gradio would open or download such an object, whichever field it came in."""
    if "path" in value:
        raise ValueError
    return value
