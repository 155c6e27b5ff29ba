"""The Metrics tab: a saved report, scores for the drafts in Compare, and a small live run."""

import html
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import gradio as gr

from popnet.corpus.drafts import read_draft
from popnet.decoding.draft import Draft
from popnet.demo.controls import note
from popnet.demo.limits import (
    MAX_SCORING_SECONDS,
    SCORING_QUEUE,
    check_length,
    shown_to_visitor,
)
from popnet.demo.scoreboard import scoreboard
from popnet.demo.stage import Stage
from popnet.demo.streams import paced
from popnet.errors import PopNetError
from popnet.evaluation.report import Report, provenance
from popnet.evaluation.store import Store
from popnet.locate import data_name
from popnet.song import TASKS, Song, Task

if TYPE_CHECKING:
    from popnet.evaluation.run import Scorer

_BERTSCORE_MODEL = "distilroberta-base"
_DRAFT_METRICS = (
    "unigram_perplexity",
    "length",
    "repetition",
    "title_relevance",
    "rhyme",
    "looping",
)
_MAX_LIVE_TITLES = 10


def metrics_tab(stage: Stage, compared: gr.State) -> None:
    report, tasks = stage.report, list(stage.report["tasks"])
    with gr.Accordion("Score the drafts in Compare", open=False):
        _draft_scores(stage, compared)
    with gr.Accordion("Run a small evaluation", open=False):
        _live_evaluation(stage)
    with gr.Row(elem_classes="choices"):
        note("The saved report:" if stage.space.report else "The starter models' saved report:")
        task = gr.Radio(tasks, value=tasks[-1], label="Length", container=False)
    boards = {task: _board(report, task) for task in tasks}
    board = gr.HTML(boards[tasks[-1]], elem_id="report")
    task.change(lambda task: boards[task], task, board, api_visibility="private", queue=False)


def _board(report: Report, task: str) -> str:
    scored = report["tasks"][task]
    return scoreboard(scored["rows"], f"{scored['titles']:,} {task}s a model. {provenance(report)}")


def _draft_scores(stage: Stage, compared: gr.State) -> None:
    reference = gr.Textbox(
        label="A reference for BERTScore (optional)", placeholder="Paste lyrics", lines=3
    )
    with gr.Row(elem_classes="choices"):
        button = gr.Button("Score the drafts", variant="primary")
    board = gr.HTML(elem_id="draft-scores")

    @cache
    def scorer() -> "Scorer":
        from popnet.evaluation.run import Scorer  # it loads torch, which the page need not wait for

        return Scorer(stage.benchmark.training, _BERTSCORE_MODEL)

    def score(drafts: dict[str, Draft] | None, pasted: str | None) -> str:
        with shown_to_visitor():
            if not drafts:
                raise PopNetError("Write something in the Compare tab first.")
            check_length("reference", pasted)
            title, task = next((draft.title, draft.task) for draft in drafts.values())
            real = read_draft(pasted, title) if pasted and pasted.strip() else Song(title, ())
            texts = [(stage.systems[role], draft.text) for role, draft in drafts.items()]
            names = [*_DRAFT_METRICS, *["bertscore"] * bool(real.lines)]
            rows = []
            for system, text in [(None, real.text), *texts] if real.lines else texts:
                rows.append({"name": system.name if system else "Your reference"})
                # A reference gets no copy rate, which would test it against private songs.
                for name in names + ["copy_rate"] * bool(system):
                    rows[-1] |= scorer().score(name, [text], [real], task, system)
            scorer().forget_references()
        caption = f"“{title}”: one text a model, so small differences mean nothing."
        caption += f" BERTScore uses {_BERTSCORE_MODEL}." if real.lines else ""
        return scoreboard(rows, caption, charts=False)

    button.click(
        score, [compared, reference], board, api_visibility="private", concurrency_id=SCORING_QUEUE
    )


def _live_evaluation(stage: Stage) -> None:
    source = data_name(stage.space.dataset)
    note(f"Each model writes for a few titles from {source}, and is scored against those songs.")
    titles = gr.Slider(2, _MAX_LIVE_TITLES, 4, step=1, label="Titles")
    with gr.Row(elem_classes="choices"):
        task = gr.Radio(list(TASKS), value="line", label="Length", container=False)
        start, cancel = gr.Button("Run", variant="primary"), gr.Button("Cancel")
    board = gr.HTML(elem_id="live")

    def run(task: Task, titles: float) -> Iterator[str]:
        yield _progress("Loading the metrics", 0, 1)
        from popnet.evaluation.run import Plan, Step, evaluation

        with shown_to_visitor(), tempfile.TemporaryDirectory() as folder:
            plan = Plan(
                data=source,
                split=stage.benchmark.split,
                tasks=(task,),
                songs=int(titles),
                bertscore_model=_BERTSCORE_MODEL,
            )
            systems = list(stage.systems.values())
            steps = evaluation(plan, stage.benchmark, systems, Store(Path(folder)))
            for step in paced(steps, MAX_SCORING_SECONDS):
                yield _progress(*step) if isinstance(step, Step) else _board(step, task)

    running = start.click(
        run,
        [task, titles],
        board,
        api_visibility="private",
        concurrency_id=SCORING_QUEUE,
        show_progress="hidden",
        trigger_mode="multiple",  # or a click just after Cancel would be dropped
    )
    ended = "(shown) => shown?.includes('<progress') ? 'Cancelled.' : shown"
    running.failure(None, board, board, js=ended)
    cancel.click(None, board, board, js=ended, cancels=running)


def _progress(doing: str, done: int, total: int) -> str:
    return (
        f'<label><progress value="{done}" max="{total}"></progress> {html.escape(doing)}…</label>'
    )
