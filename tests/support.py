"""Lyrics, processes and servers that several test files use."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from popnet.corpus.clean import clean_record
from popnet.corpus.record import Record

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
VERSE = "The café closed at nine tonight\nYou didn't wait, I didn't call"
CHORUS = "Paper moon, hang low for me\nPaper moon, don't fall"
LYRICS = f"[Verse 1]\n{VERSE}\n\n[Chorus]\n{CHORUS}"
TINY_LSTM = [
    *("--from-scratch", "--vocabulary-size", "500", "--embedding-size", "32"),
    *("--hidden-size", "48", "--batch-tokens", "1024", "--learning-rate", "0.01"),
    *("--precision", "fp32"),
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
def serve(answer):
    """A loopback server. `answer(path, query, headers)` gives a status, a body and headers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            status, body, headers = answer(
                unquote(url.path), dict(parse_qsl(url.query)), self.headers
            )
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
