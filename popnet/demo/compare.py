"""The Compare tab: one title, and three models writing side by side."""

from collections.abc import Iterator, Mapping

import gradio as gr

from popnet.decoding.draft import Draft
from popnet.decoding.settings import LINE_TEMPERATURE, PRESETS
from popnet.demo.controls import lyric_sheet, read_seed, title_bar
from popnet.demo.limits import WRITING_QUEUE, shown_to_visitor
from popnet.demo.streams import paced, side_by_side
from popnet.evaluation.systems import NAMES
from popnet.lyricist import Lyricist
from popnet.request import Options
from popnet.song import TASKS, Task

_COLUMNS = {
    "baseline": "The baseline: never taught to write songs",
    "gpt2": "The same model, after learning songs",
    "lstm": "A small model that knows only songs",
}
_PRESETS = "Default plans the form, hook and rhyme; plain shows each model on its own"
_NOT_PAPER = "The paper's decoding sets its own"
_WRITING = "Writing…"


def compare_tab(lyricists: Mapping[str, Lyricist]) -> gr.State:
    """Returns the visitor's latest finished drafts, by model."""
    finished = gr.State()
    title, write, stop = title_bar("Title", "Write", autofocus=False)
    with gr.Row(elem_classes="choices"):
        task = gr.Radio(list(TASKS), value="verse", label="Length", container=False)
        note = gr.HTML(elem_id="note")
    with gr.Row(elem_classes="sheets"):
        sheets = []
        for name in _COLUMNS:
            with gr.Column(min_width=280):
                sheets.append(gr.HTML(_sheet(name, None), elem_id=name))
    with gr.Accordion("Settings", open=False), gr.Row():
        seed = gr.Textbox(label="Seed", placeholder="a new one each time", max_lines=1)
        preset = gr.Radio(list(PRESETS), value="default", label="Decoding", info=_PRESETS)
        temperature = gr.Slider(
            0.1, 1.5, LINE_TEMPERATURE, step=0.05, label="Temperature", info=_NOT_PAPER
        )
        top_p = gr.Slider(0.1, 1.0, 1.0, step=0.01, label="Top-p", info=_NOT_PAPER)

    def fill_sheets(
        title: str, task: Task, seed: str, preset: str, temperature: float, top_p: float
    ) -> Iterator[list[object]]:
        with shown_to_visitor():
            options = Options(task=task, seed=read_seed(seed), preset=preset)
            if preset != "paper":
                options |= Options(temperature=temperature, top_p=top_p)
            for drafts in paced(side_by_side(lyricists, title or "", options)):
                yield [*(_sheet(name, drafts.get(name)) for name in _COLUMNS), _WRITING, None]
        yield [*[gr.skip()] * len(sheets), f"Seed {options['seed']} writes these again.", drafts]

    asks = [write.click, title.submit]
    gr.on(asks, None, None, note, js="() => 'Waiting for the models…'")
    writing = gr.on(
        asks,
        fill_sheets,
        [title, task, seed, preset, temperature, top_p],
        [*sheets, note, finished],
        api_visibility="private",
        concurrency_id=WRITING_QUEUE,
        show_progress="hidden",
        trigger_mode="multiple",  # or a click just after Stop would be dropped
    )
    ended = "(said) => said?.endsWith('…') ? 'Stopped.' : said"
    writing.failure(None, note, note, js=ended)
    stop.click(None, note, note, js=ended, cancels=writing)
    return finished


def _sheet(name: str, draft: Draft | None) -> str:
    return lyric_sheet(NAMES[name], _COLUMNS[name], draft.text if draft else "")
