"""Lyrics, processes and servers that several test files use."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, parse_qsl, unquote, urlsplit

from popnet.corpus.clean import clean_record
from popnet.corpus.record import Record

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
VERSE = "The café closed at nine tonight\nYou didn't wait, I didn't call"
CHORUS = "Paper moon, hang low for me\nPaper moon, don't fall"
LYRICS = f"[Verse 1]\n{VERSE}\n\n[Chorus]\n{CHORUS}"
# Minutes of work, if nothing stopped it.
LONG = {"form": " ".join(["verse:8"] * 30), "candidates": 16}
TINY_LSTM = [
    *("--from-scratch", "--vocabulary-size", "500", "--embedding-size", "32"),
    *("--hidden-size", "48", "--batch-tokens", "1024", "--learning-rate", "0.01"),
    *("--precision", "fp32", "--threads", "1"),
]


def clean(lyrics, title="Paper Moon", **options):
    return clean_record(Record(title, lyrics), **options)


def write_songs(path, songs):
    rows = (
        {"title": s.title, "artist": s.artist, "genre": s.genre, "lyrics": s.text} for s in songs
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def run(*command, check=True, cwd=ROOT, **environment):
    result = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=400,
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def demo(*command, cwd=ROOT, **environment):
    """Starts the app, and gives its address."""
    port = free_port()
    arguments = [*map(str, command), "--no-browser", "--port", str(port)]
    with subprocess.Popen(arguments, cwd=cwd, env=os.environ | environment) as app:
        try:
            while True:
                assert app.poll() is None, "the app did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.terminate()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def press_long_song(page):
    page.get_by_role("button", name="Shape the song").click()
    page.get_by_role("textbox", name="Form", exact=True).fill(LONG["form"])
    page.get_by_label("number input for Tries a line").fill(str(LONG["candidates"]))
    page.get_by_label("Song title").fill("Go")
    press(page, "Write a song")


class Request:
    def __init__(self, handler):
        url, self.headers = urlsplit(handler.path), handler.headers
        self.method, self.origin = handler.command, f"http://{self.headers['Host']}"
        self.path, self.query = unquote(url.path), dict(parse_qsl(url.query))
        self.body = handler.rfile.read(int(self.headers.get("Content-Length", 0)))

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return parse_qs(self.body.decode())


@contextmanager
def serve(answer):
    """A loopback server. `answer(request)` gives a status, a body and headers; None hangs up."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not (answered := answer(Request(self))):
                return
            status, body, headers = answered
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_HEAD = do_POST = do_PUT = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
