"""The Compare tab: one title, and three models writing side by side."""

import html
import secrets
import time
from collections.abc import Iterator, Mapping
from itertools import zip_longest

import gradio as gr

from popnet.decoding.draft import Draft
from popnet.decoding.settings import PRESETS
from popnet.errors import PopNetError
from popnet.lyricist import Lyricist, Options
from popnet.song import TASKS, Task

COLUMNS = {
    "baseline": ("Untuned GPT-2", "The baseline: never taught to write songs"),
    "gpt2": ("Fine-tuned GPT-2", "The same model, after learning songs"),
    "lstm": ("LSTM", "A small model that knows only songs"),
}
STYLE = """
.sheet { border: 1px solid var(--border-color-primary); border-radius: 10px; padding: 1rem 1.2rem;
  background: var(--block-background-fill); min-height: 17rem; }
.sheet h2 { font-size: 1.05rem; margin: 0 !important; }
.sheet .about { font-size: .85rem; opacity: .7; margin: 0 0 .8rem; }
.lyrics p { font: 1.05rem/1.5 Georgia, serif; margin: 0 0 0 1em; text-indent: -1em;
  overflow-wrap: anywhere; min-height: .8em; }
.lyrics p.label { font: 600 .75rem/2 system-ui, sans-serif; letter-spacing: .06em;
  color: var(--color-accent); }
.sheets .html-container { padding: 0; }
"""
_EXAMPLES = ["Midnight Laundromat", "Call Me When It Rains", "Gasoline Summer", "Almost Home"]
_WRITING = "Writing…"
_SECONDS_A_FRAME = 0.15  # the page needs no more, and each frame takes a core from the models


def compare_tab(lyricists: Mapping[str, Lyricist]) -> None:
    with gr.Row(equal_height=True):
        title = gr.Textbox(
            label="Title", placeholder="Paper Moon Motel", autofocus=True, max_lines=1, scale=3
        )
        task = gr.Radio(list(TASKS), value="verse", label="Write a", scale=2, min_width=300)
        write = gr.Button("Write", variant="primary", scale=1, min_width=110)
        stop = gr.Button("Stop", scale=0, min_width=80)
    gr.Examples(_EXAMPLES, title, label="Or try", api_visibility="private")
    with gr.Row(elem_classes="sheets"):
        sheets = []
        for name in COLUMNS:
            with gr.Column(min_width=280):
                sheets.append(gr.HTML(_sheet(name, None), elem_id=name))
    note = gr.Markdown(elem_id="note")
    with gr.Accordion("Settings", open=False), gr.Row():
        seed = gr.Textbox(label="Seed", placeholder="a new one each time", max_lines=1)
        preset = gr.Radio(list(PRESETS), value="default", label="Decoding")
        temperature = gr.Slider(
            0.1, 1.5, 0.9, step=0.05, label="Temperature", info="Default decoding"
        )
        top_p = gr.Slider(0.1, 1.0, 1.0, step=0.01, label="Top-p", info="Default decoding")

    def compare(
        title: str, task: Task, seed: str, preset: str, temperature: float, top_p: float
    ) -> Iterator[list[str]]:
        try:
            options = Options(task=task, seed=_read_seed(seed), preset=preset)
            if preset == "default":
                options |= Options(temperature=temperature, top_p=top_p)
            yield from _frames(lyricists, title or "", options)
        except PopNetError as error:
            raise gr.Error(html.escape(str(error)), print_exception=False) from None

    writing = gr.on(
        [write.click, title.submit],
        compare,
        [title, task, seed, preset, temperature, top_p],
        [*sheets, note],
        api_name="compare",
        show_progress="hidden",
    )
    stop.click(
        lambda said: "Stopped." if said == _WRITING else said,
        note,
        note,
        cancels=writing,
        api_visibility="private",
    )


def _frames(lyricists: Mapping[str, Lyricist], title: str, options: Options) -> Iterator[list[str]]:
    """The models take a token in turn, so all three advance without competing for the cores."""
    streams = [lyricists[name].stream(title, **options) for name in COLUMNS]
    drafts: list[Draft | None] = [None] * len(streams)
    shown_at = 0.0
    for newest in zip_longest(*streams):
        drafts = [new or old for new, old in zip(newest, drafts, strict=True)]
        if time.monotonic() - shown_at >= _SECONDS_A_FRAME:
            yield [*map(_sheet, COLUMNS, drafts), _WRITING]
            shown_at = time.monotonic()
    yield [*map(_sheet, COLUMNS, drafts), f"Seed {options['seed']} writes these again."]


def _read_seed(text: str | None) -> int:
    try:
        return int(text) if text and text.strip() else secrets.randbelow(10**6)
    except ValueError:
        raise PopNetError("The seed must be a whole number, or empty.") from None


def _sheet(name: str, draft: Draft | None) -> str:
    heading, about = COLUMNS[name]
    lines = "".join(
        f"<p{' class=label' * line.startswith('[')}>{html.escape(line)}</p>"
        for line in (draft.text.split("\n") if draft else ())
    )
    return (
        f'<article class="sheet"><h2>{heading}</h2><p class="about">{about}</p>'
        f'<div class="lyrics">{lines}</div></article>'
    )
