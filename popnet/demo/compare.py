"""The Compare tab: one title, and three models writing side by side."""

import time
from collections.abc import Iterator, Mapping
from itertools import zip_longest

import gradio as gr

from popnet.decoding.draft import Draft
from popnet.decoding.settings import PRESETS
from popnet.demo.controls import (
    EXAMPLE_TITLES,
    WRITING_QUEUE,
    lyric_sheet,
    read_seed,
    shown_to_visitor,
)
from popnet.evaluation.systems import NAMES
from popnet.lyricist import Lyricist
from popnet.request import Options
from popnet.song import TASKS, Task

COLUMNS = {
    "baseline": "The baseline: never taught to write songs",
    "gpt2": "The same model, after learning songs",
    "lstm": "A small model that knows only songs",
}
_PRESETS = "Default plans the form, hook and rhyme; plain shows each model on its own"
_NOT_PAPER = "The paper's decoding sets its own"
_WRITING = "Writing…"
_SECONDS_A_FRAME = 0.15  # the page needs no more, and each frame takes a core from the models


def compare_tab(lyricists: Mapping[str, Lyricist]) -> gr.State:
    """Returns the visitor's latest finished drafts, by model."""
    finished = gr.State()
    with gr.Row(equal_height=True):
        title = gr.Textbox(label="Title", placeholder="Paper Moon Motel", max_lines=1, scale=3)
        task = gr.Radio(list(TASKS), value="verse", label="Write a", scale=2, min_width=300)
        write = gr.Button("Write", variant="primary", scale=1, min_width=110)
        stop = gr.Button("Stop", scale=0, min_width=80)
    gr.Examples(EXAMPLE_TITLES, title, label="Or try", api_visibility="private")
    with gr.Row(elem_classes="sheets"):
        sheets = []
        for name in COLUMNS:
            with gr.Column(min_width=280):
                sheets.append(gr.HTML(_sheet(name, None), elem_id=name))
    note = gr.Markdown(elem_id="note")
    with gr.Accordion("Settings", open=False), gr.Row():
        seed = gr.Textbox(label="Seed", placeholder="a new one each time", max_lines=1)
        preset = gr.Radio(list(PRESETS), value="default", label="Decoding", info=_PRESETS)
        temperature = gr.Slider(0.1, 1.5, 0.8, step=0.05, label="Temperature", info=_NOT_PAPER)
        top_p = gr.Slider(0.1, 1.0, 1.0, step=0.01, label="Top-p", info=_NOT_PAPER)

    def compare(
        title: str, task: Task, seed: str, preset: str, temperature: float, top_p: float
    ) -> Iterator[list[object]]:
        with shown_to_visitor():
            options = Options(task=task, seed=read_seed(seed), preset=preset)
            if preset != "paper":
                options |= Options(temperature=temperature, top_p=top_p)
            yield from _frames(lyricists, title or "", options)

    writing = gr.on(
        [write.click, title.submit],
        compare,
        [title, task, seed, preset, temperature, top_p],
        [*sheets, note, finished],
        api_name="compare",
        concurrency_id=WRITING_QUEUE,
        show_progress="hidden",
        trigger_mode="multiple",  # or a click just after Stop would be dropped
    )
    stop.click(
        lambda said: "Stopped." if said == _WRITING else said,
        note,
        note,
        cancels=writing,
        api_visibility="private",
    )
    return finished


def _frames(
    lyricists: Mapping[str, Lyricist], title: str, options: Options
) -> Iterator[list[object]]:
    """The models take a token in turn, so all three advance without competing for the cores."""
    streams = [lyricists[name].stream(title, **options) for name in COLUMNS]
    drafts: list[Draft | None] = [None] * len(streams)
    shown_at = 0.0
    for newest in zip_longest(*streams):
        drafts = [new or old for new, old in zip(newest, drafts, strict=True)]
        if time.monotonic() - shown_at >= _SECONDS_A_FRAME:
            yield [*map(_sheet, COLUMNS, drafts), _WRITING, None]
            shown_at = time.monotonic()
    note = f"Seed {options['seed']} writes these again."
    yield [*map(_sheet, COLUMNS, drafts), note, dict(zip(COLUMNS, drafts, strict=True))]


def _sheet(name: str, draft: Draft | None) -> str:
    return lyric_sheet(NAMES[name], COLUMNS[name], draft.text if draft else "")
