"""Serve the page."""

import ctypes
import platform
import signal
from contextlib import ExitStack
from pathlib import Path

from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from popnet.demo.app import build_app
from popnet.demo.gate import Gate
from popnet.demo.limits import MAX_REQUEST_BYTES, MAX_SESSIONS, MAX_WAITING
from popnet.demo.look import ASSETS, component_style, page_head, theme
from popnet.demo.stage import Stage
from popnet.errors import PopNetError
from popnet.publishing.hub_votes import kept_on_hub
from popnet.publishing.spacefile import Space

_M_ARENA_MAX = -8  # from glibc's malloc.h


def serve(space: Space, votes: Path, host: str | None, port: int | None, browse: bool) -> None:
    """With no `host`: GRADIO_SERVER_NAME, which a Space sets, or else loopback."""
    _share_one_heap()
    stage = Stage.load(space, votes)
    # Unless the API is closed, a caller can skip the queue and its limits.
    app = build_app(stage).queue(max_size=MAX_WAITING, api_open=False)
    middleware = [Middleware(RequestBodyLimitMiddleware, MAX_REQUEST_BYTES), Middleware(Gate)]
    with ExitStack() as running:
        if space.votes_dataset:
            running.enter_context(kept_on_hub(stage.votes, space.votes_dataset))
        # A Space is stopped by this signal, and the last votes must still be sent.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            app.launch(
                server_name=host,
                server_port=port,
                inbrowser=browse,
                share=False,
                theme=theme(),
                css=component_style(),
                head=page_head(),
                favicon_path=ASSETS / "icon.svg",
                footer_links=["api"],
                ssr_mode=False,
                run_history=False,
                enable_monitoring=False,
                state_session_capacity=MAX_SESSIONS,
                app_kwargs={"middleware": middleware},
            )
        except OSError as error:
            raise PopNetError(
                "The address is taken or not this machine's; try another --port."
            ) from error


def _share_one_heap() -> None:
    """glibc gives each thread a heap, and each would keep the most that a draft ever needed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
