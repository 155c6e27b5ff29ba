"""The Corpus tab: the report of `popnet analyze`, for the demo's songs."""

import html
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import gradio as gr

from popnet.analysis.compare import CorpusAnalysis
from popnet.analysis.report import distributions_html, nearest_html, overview_html
from popnet.corpus.build import read_generated
from popnet.demo.controls import shown_to_visitor
from popnet.errors import PopNetError
from popnet.song import Song


def corpus_tab(tab: gr.Tab, songs: Sequence[Song], description: str) -> None:
    gr.Markdown(description)
    distributions = gr.HTML(elem_id="distributions")
    with gr.Accordion("Lay generated lyrics over these charts", open=False):
        uploads = gr.File(label="Lyrics, in any format that PopNet reads", file_count="multiple")
    overview = gr.HTML(elem_id="overview")
    like = gr.Textbox(label="Find the songs nearest to", placeholder="a title", submit_btn="Find")
    nearest = gr.HTML(elem_id="nearest")

    analysis = cache(lambda: CorpusAnalysis(songs))

    @cache
    def report() -> tuple[str, str, str]:
        return (
            distributions_html(analysis()),
            overview_html(analysis()),
            nearest_html(analysis(), None),
        )

    def open_tab(shown: str | None) -> tuple[object, ...]:
        return (gr.skip(),) * 3 if shown else report()

    def overlay(paths: list[str] | None) -> str:
        try:
            generated, notes = read_generated(paths) if paths else ([], "")
        except PopNetError as error:
            raise gr.Error(
                _without_folders(str(error), paths or []), print_exception=False
            ) from None
        if notes:
            gr.Warning(_without_folders(notes, paths or []))
        return distributions_html(analysis(), generated)

    def find(title: str) -> str:
        with shown_to_visitor():
            return nearest_html(analysis(), title.strip()[:700])

    # One at a time, because matplotlib's settings are global.
    tab.select(
        open_tab,
        nearest,
        [distributions, overview, nearest],
        api_visibility="private",
        concurrency_id="corpus",
    )
    uploads.change(
        overlay, uploads, distributions, api_visibility="private", concurrency_id="corpus"
    )
    like.submit(find, like, nearest, api_visibility="private", concurrency_id="corpus")


def _without_folders(message: str, uploads: list[str]) -> str:
    """A visitor knows an upload by its name, and has no business with where the server put it."""
    for path in uploads:
        message = message.replace(path, Path(path).name)
    return html.escape(message)
