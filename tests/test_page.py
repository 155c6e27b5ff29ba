"""`python app.py` with the starter models, in a real browser."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import write_songs

from popnet import Lyricist

MODELS = ("baseline", "gpt2", "lstm")


@pytest.fixture
def page(front_page):
    front_page.get_by_role("tab", name="Compare").click()
    return front_page


def write(page, title, task="line"):
    page.get_by_role("textbox", name="Title", exact=True).fill(title)
    page.get_by_role("radio", name=task, exact=True).check()
    page.get_by_role("button", name="Write", exact=True).last.click()


def shown(page, model):
    return "\n".join(page.locator(f"#{model} .lyrics p").all_text_contents())


def test_three_models_write_three_tasks_as_python_does(page):
    lyricists = {model: Lyricist.from_pretrained(model) for model in MODELS}
    page.get_by_role("button", name="Settings").click()
    for seed, task in enumerate(("line", "verse", "song")):
        preset = "plain" if task == "song" else "default"
        page.get_by_role("radio", name=preset, exact=True).check()
        page.get_by_role("textbox", name="Seed").fill(str(seed))
        write(page, "Almost Home", task)
        if task == "song":
            expect(page.locator("#note")).to_contain_text("Writing")
            partial = shown(page, "gpt2")
        expect(page.locator("#note")).to_contain_text(f"Seed {seed}")
        for model, lyricist in lyricists.items():
            options = {"task": task, "seed": seed, "preset": preset, "temperature": 0.8}
            text = lyricist.write("Almost Home", **options).text
            assert shown(page, model) == text.replace("[", "").replace("]", "")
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


def test_a_phone_and_a_keyboard_are_enough(address, browser):
    page = browser(address, viewport={"width": 375, "height": 700}, color_scheme="dark")
    # Gradio fetches each kind of component apart, so the buttons may come after the field.
    expect(page.get_by_role("button", name="Midnight Laundromat")).to_be_visible()
    expect(page.get_by_label("Song title")).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Song title")).to_have_value("Midnight Laundromat")
    for tab in ("Compare", "Metrics", "Rank", "Corpus", "Write"):
        page.get_by_role("tab", name=tab).press("Enter")
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_metrics_tab(page):
    write(page, "<i>Almost</i> Home")
    expect(page.locator("#note")).to_contain_text("Seed")
    page.get_by_role("tab", name="Metrics").click()
    expect(page.locator("#report")).to_contain_text("s a model")
    expect(page.locator("#report figure").first).to_contain_text("Lower is better")
    page.get_by_role("button", name="Score the drafts in Compare").click()
    page.get_by_label("A reference for BERTScore").fill("Nearly there, the porch light's on")
    page.get_by_role("button", name="Score the drafts", exact=True).click()
    expect(page.locator("#draft-scores")).to_contain_text("“<i>Almost</i> Home”")
    expect(page.locator("#draft-scores")).to_contain_text("distilroberta-base")

    page.get_by_role("button", name="Run a small evaluation").click()
    for ending in ("Cancel", None):
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.locator("#live progress")).to_be_visible()
        if ending:
            page.get_by_role("button", name=ending).click()
        expect(page.locator("#live")).to_contain_text("Cancelled." if ending else "4 lines a model")


def test_ranking_is_blind_until_the_vote_is_in(page):
    page.get_by_role("tab", name="Rank").click()
    expect(page.locator("#standings")).to_contain_text("No votes yet")
    page.get_by_role("radio", name="line", exact=True).check()
    received = []

    def overhear(route):
        response = route.fetch()
        received.append(response.text())
        route.fulfill(response=response)

    page.route("**/queue/data*", overhear)
    page.get_by_role("button", name="Show me a title").click()
    expect(page.locator(".ballot .lyrics p")).to_have_count(4)
    sent = "".join(received).lower()
    assert "lyrics" in sent
    assert not any(name in sent for name in ("gpt", "lstm", "baseline", "reference", "sample"))

    page.get_by_role("button", name="Submit and reveal").click()
    expect(page.get_by_text("a different rank")).to_be_visible()
    for rank in range(4):
        page.locator(".ballot").get_by_role("radio", name=str(rank + 1)).nth(rank).check()
    page.get_by_role("button", name="Submit and reveal").click()
    expect(page.locator("#standings")).to_contain_text("Votes")
    authors = page.locator(".ballot .about").all_text_contents()
    assert set(authors) == {"Model-written samples", "Untuned GPT-2", "Fine-tuned GPT-2", "LSTM"}
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the votes").click()
    (vote,) = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    assert int(vote["lstm"]) == authors.index("LSTM") + 1
