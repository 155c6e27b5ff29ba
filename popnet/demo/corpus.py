"""The Corpus tab: the report of `popnet analyze`, for the demo's songs."""

import html
from functools import cache
from typing import Any

import gradio as gr

from popnet.analysis.compare import CorpusAnalysis
from popnet.analysis.report import distributions_html, nearest_html, overview_html
from popnet.demo.controls import note
from popnet.demo.limits import shown_to_visitor
from popnet.demo.stage import Stage
from popnet.demo.uploads import file_picker, read_uploads
from popnet.locate import data_name
from popnet.request import check_title


def corpus_tab(tab: gr.Tab, stage: Stage) -> None:
    note(f"An analysis of {len(stage.songs):,} songs: {data_name(stage.space.dataset)}.")
    distributions = gr.HTML(elem_id="distributions")
    with gr.Accordion("Lay generated lyrics over these charts", open=False):
        picker = file_picker()
    overview = gr.HTML(elem_id="overview")
    like = gr.Textbox(
        label="Find the songs nearest to", placeholder="a title", max_lines=1, submit_btn="Find"
    )
    nearest = gr.HTML(elem_id="nearest")

    analysis = cache(lambda: CorpusAnalysis(stage.songs))

    @cache
    def report() -> tuple[str, str, str]:
        return (
            distributions_html(analysis()),
            overview_html(analysis()),
            nearest_html(analysis(), None),
        )

    def open_tab(shown: str | None) -> tuple[object, ...]:
        return (gr.skip(),) * 3 if shown else report()

    def overlay(event: gr.EventData) -> str:
        with shown_to_visitor():
            generated, notes = read_uploads(getattr(event, "files", None))
        if notes:
            gr.Warning(html.escape(notes))
        return distributions_html(analysis(), generated)

    def find(title: str) -> str:
        with shown_to_visitor():
            return nearest_html(analysis(), check_title(title or ""))

    # One at a time, because matplotlib's settings are global.
    how: dict[str, Any] = {"api_visibility": "private", "concurrency_id": "corpus"}
    tab.select(open_tab, nearest, [distributions, overview, nearest], **how)
    picker.submit(overlay, None, distributions, **how)
    like.submit(find, like, nearest, **how)
