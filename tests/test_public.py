"""The server as strangers meet it: its API, its limits and its queue."""

import base64
import time
from concurrent.futures import ThreadPoolExecutor

import gradio as gr
import httpx2
import psutil
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect
from support import LONG, LYRICS, ROOT, press, press_long_song, serve

from popnet import Lyricist, PopNetError, read_draft
from popnet.demo.limits import MAX_WAITING, MAX_WAITING_A_PAGE
from popnet.demo.streams import paced
from popnet.demo.uploads import read_uploads
from popnet.demo.zero_gpu import add_gpu_api


@pytest.fixture
def client(address):
    client = Client(address, verbose=False, analytics_enabled=False)
    yield client
    client.close()


def test_the_api_is_named_and_writes_as_python_does(client, starter):
    endpoints = client.view_api(print_info=False, return_format="dict")
    names = {"/write", "/compare", "/rewrite", "/alternatives", "/check"}
    assert set(endpoints["named_endpoints"]) == names and not endpoints["unnamed_endpoints"]
    options, song = {"rhyme": "AA", "syllables": [4, 4]}, read_draft(LYRICS, "Go")

    written = client.predict("Go", "verse", seed=1, options=options, api_name="/write")
    assert written == starter.write("Go", task="verse", seed=1, **options).as_json()
    rewritten = client.predict("Go", LYRICS, lines=[1], seed=1, api_name="/rewrite")
    assert rewritten == starter.rewrite(song, lines=[1], seed=1).as_json()
    assert len(client.predict("Go", LYRICS, 2, "lstm", api_name="/alternatives")) == 5
    assert client.predict("Oh la la la la la la la la", api_name="/check")
    compared = client.predict("Go", "line", api_name="/compare")
    assert set(compared) == {"baseline", "gpt2", "lstm"}
    assert len({draft["seed"] for draft in compared.values()}) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"title": "la " * 50}, "the limit is 120"),
        ({"title": ["Go"]}, "must be text"),
        ({"model": str(ROOT / "popnet/starter/lstm")}, "Unknown model"),
        ({"options": {"allow_copies": True}}, "Unknown option"),
        ({"options": {"max_tokens": 4000}}, "Unknown option"),
        ({"options": {"candidates": 32}}, "from 1 to 16"),
        ({"options": {"start": "la " * 4000}}, "at most 10,000 characters"),
        ({"options": "fast"}, "options must map"),
    ],
)
def test_the_server_enforces_its_limits(client, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(**{"title": "Go"} | arguments, api_name="/write")


def test_nothing_skips_the_queue_or_names_a_file(address):
    api, asked = f"{address}/gradio_api", []
    assert httpx2.post(f"{api}/run/write", json={"data": ["Go"]}).status_code == 404
    assert httpx2.post(f"{api}/call/write", json={"data": ["a" * 2_000_000]}).status_code == 413
    assert httpx2.post(f"{api}/upload", files={"files": ("a.txt", b"la")}).status_code == 404
    assert httpx2.get(f"{api}/file={ROOT / 'Spacefile'}").status_code == 404
    with serve(lambda request: asked.append(request) or (200, b"la", {})) as other:
        file = {"path": f"{other}/a.txt", "meta": {"_type": "gradio.FileData"}}
        assert httpx2.post(f"{api}/call/check", json={"data": [file]}).status_code == 400
    assert not asked


def test_it_listens_on_loopback_and_the_page_calls_no_other_host(address, browser):
    port, asked = int(address.rpartition(":")[2]), []
    sockets = [s for child in psutil.Process().children() for s in child.net_connections()]
    assert {s.laddr.ip for s in sockets if s.laddr.port == port} == {"127.0.0.1"}
    page = browser("about:blank")
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    page.get_by_label("Song title").wait_for()
    assert asked and all(url.startswith((address, "data:", "blob:")) for url in asked)
    assert httpx2.get(f"{address}/config").json()["analytics_enabled"] is False


def test_visitors_at_once_each_get_their_own_text(address):
    def visit(title):
        client = Client(address, verbose=False, analytics_enabled=False)
        draft = client.predict(title, "line", "lstm", api_name="/write")
        client.close()
        return draft["text"].lower()

    titles = ["amber", "willow", "harbor", "velvet"]
    with ThreadPoolExecutor(len(titles)) as visitors:
        texts = list(visitors.map(visit, titles))
    assert [[title for title in titles if title in text] for text in texts] == [[t] for t in titles]


def test_a_full_queue_says_busy_and_leaving_frees_it(address, client, front_page):
    api, events = f"{address}/gradio_api", client.config["dependencies"]
    index = next(event["id"] for event in events if event["api_name"] == "write")

    def join(page):
        request = {"data": ["Go", "song", "gpt2", 0, LONG], "fn_index": index, "session_hash": page}
        return httpx2.post(f"{api}/queue/join", json=request).status_code

    def listen(page):
        return httpx2.stream("GET", f"{api}/queue/data?session_hash={page}", timeout=120)

    assert [join("greedy") for _ in range(5)] == [200] * MAX_WAITING_A_PAGE + [503]
    with listen("greedy") as stream:
        messages = stream.iter_lines()
        next(line for line in messages if "process_generating" in line)
        others = [f"page{n}" for n in range(MAX_WAITING - MAX_WAITING_A_PAGE + 1)]
        assert set(map(join, others)) == {200} and join("late") == 503
        front_page.get_by_label("Song title").fill("Go")
        press(front_page, "Write a song")
        expect(front_page.locator(".status")).to_contain_text("busy")
        for page in others:
            with listen(page) as theirs:
                next(theirs.iter_lines())
    assert client.submit("Go", "line", api_name="/write").result(60)["text"]


@pytest.mark.parametrize("leave", [lambda page: page.close(), lambda page: press(page, "Stop")])
def test_closing_the_page_or_stop_frees_the_worker(front_page, client, leave):
    page = front_page
    press_long_song(page)
    page.get_by_label("Line 1", exact=True).wait_for()
    leave(page)
    assert client.submit("Go", "line", api_name="/write").result(30)["text"]


def test_a_short_request_cannot_stand_for_endless_work(client):
    repeats = "[Chorus x16]\n" + "La la x16\n" * 200 + "\n[Repeat Chorus x16]\n" * 200
    with pytest.raises(AppError, match="repeats written out"):
        client.predict(repeats, api_name="/check")
    with pytest.raises(AppError, match="the limit is 120"):
        client.predict("a - " * 100_000, LYRICS, api_name="/rewrite")


def test_a_stream_is_thinned_and_ended():
    first, *between, last = paced(range(1000))
    assert (first, last) == (0, 999) and len(between) < 500
    with pytest.raises(PopNetError, match="ask for less"):
        list(paced(map(time.sleep, [0.01] * 100), 0.05))


def test_uploads_are_limited_and_known_by_name_alone():
    def file(name, data):
        return [name, base64.b64encode(data).decode()]

    songs, _ = read_uploads([file("../../Paper Moon.txt", LYRICS.encode("utf-16"))])
    assert songs[0].title == "Paper Moon" and "café" in songs[0].text
    for files, cause in (
        ([file("a.jsonl.gz", b"")], "Unknown kind of file"),
        ([file("a.txt", b"la " * 400_000)], "1 MB"),
        ([file("a.txt", b"la")] * 501, "500 files"),
        ([file("a.json", b"{")], r"^No songs were kept from a\.json[^/]*$"),
        ("a.txt", "not files"),
    ):
        with pytest.raises(PopNetError, match=cause):
            read_uploads(files)


def test_the_gpu_endpoint_writes_in_torch(tiny_gpt2):
    """On the CPU, where `spaces.GPU` changes nothing."""
    with gr.Blocks(analytics_enabled=False) as app:
        add_gpu_api({"gpt2": str(tiny_gpt2)}, device="cpu")
    (endpoint,) = app.fns.values()
    *_, draft = endpoint.fn("Go", "line", seed=1)
    exact = Lyricist.from_pretrained(tiny_gpt2, device="cpu").write("Go", task="line", seed=1)
    assert (endpoint.api_name, draft) == ("write_on_gpu", exact.as_json())
