"""`python app.py` with the starter models, in a real browser."""

import shutil
import socket
import subprocess
import sys
import time
from importlib.metadata import version

import pytest
import yaml
from playwright.sync_api import expect, sync_playwright
from support import ROOT, free_port, write_songs

from popnet import Lyricist

MODELS = ("baseline", "gpt2", "lstm")
PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def address():
    port = free_port()
    with subprocess.Popen(
        [sys.executable, "app.py", "--no-browser", "--port", str(port)], cwd=ROOT
    ) as app:
        try:
            while True:
                assert app.poll() is None, "the app did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}"
        finally:
            app.terminate()


@pytest.fixture
def page(address):
    installed = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=next(installed, None)).new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        expect.set_options(timeout=PATIENCE_MS)
        page.goto(address)
        yield page


def write(page, title, task="line"):
    page.get_by_label("Title").fill(title)
    page.get_by_label(task, exact=True).check()
    page.get_by_role("button", name="Write").click()


def shown(page, model):
    return "\n".join(page.locator(f"#{model} .lyrics p").all_text_contents())


def test_three_models_write_three_tasks_as_python_does(page):
    lyricists = {model: Lyricist.from_pretrained(model) for model in MODELS}
    page.get_by_role("button", name="Settings").click()
    for seed, task in enumerate(("line", "verse", "song")):
        page.get_by_label("Seed").fill(str(seed))
        write(page, "Almost Home", task)
        if task == "song":
            expect(page.locator("#note")).to_contain_text("Writing")
            partial = shown(page, "gpt2")
        expect(page.locator("#note")).to_contain_text(f"Seed {seed}")
        for model, lyricist in lyricists.items():
            assert shown(page, model) == lyricist.write("Almost Home", task=task, seed=seed).text
    assert len(partial) < len(shown(page, "gpt2"))


def test_a_bad_title_gets_a_sentence(page):
    for title, cause in (("", "The title is empty"), ("<b>la</b>" * 30, "the limit is 120")):
        write(page, title)
        expect(page.get_by_text(cause).first).to_be_visible()


def test_stop_frees_the_page_for_the_next_title(page):
    write(page, "Almost Home", "song")
    expect(page.locator("#note")).to_contain_text("Writing")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#note")).to_contain_text("Stopped")
    write(page, "Go")
    expect(page.locator("#note")).to_contain_text("Seed")


def test_the_corpus_tab(page, songs, tmp_path):
    page.get_by_role("tab", name="Corpus").click()
    expect(page.locator("#overview")).to_contain_text("Commonest and rarest stems")
    page.get_by_label("Find the songs nearest to").fill("winter coat")
    page.get_by_role("button", name="Find").click()
    expect(page.locator("#nearest")).to_contain_text("nearest to “Winter Coat”")
    page.get_by_role("button", name="Lay generated lyrics").click()
    page.locator("input[type=file]").set_input_files(write_songs(tmp_path / "a.jsonl", songs[:2]))
    expect(page.locator("#distributions")).to_contain_text("Generated")


def test_the_spacefile_describes_this_app():
    space = yaml.safe_load((ROOT / "Spacefile").read_bytes())
    assert space["sdk_version"].split(".")[0] == version("gradio").split(".")[0]
    assert (ROOT / space["app_file"]).exists() and tuple(space["models"]) == MODELS
