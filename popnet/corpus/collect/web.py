"""Ask a web service politely: at its pace, again after a pause, and never twice for one thing."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from popnet.errors import PopNetError
from popnet.storage import atomic_file

TIMEOUT_SECONDS = 20
_BUSY = (429, 500, 502, 503, 504)
_ATTEMPTS = 6
_MAX_PAUSE_SECONDS = 300


class ServiceError(PopNetError):
    """Its message never holds a URL or a header, where a key may be."""

    def __init__(self, service: str, status: int | None) -> None:
        super().__init__(
            f"{service} answered {status}" if status else f"{service} cannot be reached"
        )
        self.status = status


class PoliteAdapter(HTTPAdapter):
    """Keeps `gap_seconds` between requests, and doubles it each time the service is busy."""

    def __init__(self, service: str, gap_seconds: float) -> None:
        super().__init__()
        self._service, self._gap_seconds, self._next_turn = service, gap_seconds, 0.0

    def mount_on(self, session: requests.Session) -> requests.Session:
        # Otherwise a `default` entry in ~/.netrc is sent to every service, in place of the token.
        session.auth = lambda request: request
        for scheme in ("http://", "https://"):
            session.mount(scheme, self)
        return session

    def send(
        self, request: requests.PreparedRequest, *args: Any, **kwargs: Any
    ) -> requests.Response:
        for attempt in range(1, _ATTEMPTS + 1):
            time.sleep(max(0.0, self._next_turn - time.monotonic()))
            try:
                response = super().send(request, *args, **kwargs)
                response.content  # noqa: B018 - a connection may also drop in the body
            except requests.RequestException:
                status, asked = None, ""
            else:
                status, asked = response.status_code, response.headers.get("Retry-After", "")
            busy = status is None or status in _BUSY
            pause = max(
                self._gap_seconds * 2 ** (attempt * busy), int(asked) if asked.isdigit() else 0
            )
            self._next_turn = time.monotonic() + pause
            if not busy or pause > _MAX_PAUSE_SECONDS:
                break
        if status is None or status >= 400:
            raise ServiceError(self._service, status)
        return response


class Answers:
    """What the services have said, one file each. A run resumes by asking only what is new."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, question: str, ask: Callable[[], Any]) -> Any:
        path = self.folder / f"{hashlib.sha256(question.encode()).hexdigest()[:24]}.json"
        with suppress(FileNotFoundError, ValueError):
            return json.loads(path.read_bytes())
        answer = ask()
        with atomic_file(path) as file:
            file.write(json.dumps(answer).encode())
        return answer
