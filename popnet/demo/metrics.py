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
from popnet.demo.controls import WRITING_QUEUE, shown_to_visitor
from popnet.demo.scoreboard import scoreboard
from popnet.demo.stage import Stage
from popnet.errors import PopNetError
from popnet.evaluation.report import Report, provenance
from popnet.evaluation.store import Store
from popnet.song import TASKS, Song, Task

if TYPE_CHECKING:
    from popnet.evaluation.run import Scorer

_BERTSCORE_MODEL = "distilroberta-base"
_DRAFT_METRICS = ("length", "repetition", "title_relevance", "rhyme", "looping", "copy_rate")
_MAX_REFERENCE_CHARACTERS = 10_000
_MAX_LIVE_TITLES = 10


def metrics_tab(stage: Stage, report: Report, compared: gr.State) -> None:
    with gr.Accordion("Score the drafts in Compare", open=False):
        _draft_scores(stage, compared)
    with gr.Accordion(f"Run a small evaluation on {html.escape(stage.data_name)}", open=False):
        _live_evaluation(stage)
    tasks = list(report["tasks"])
    task = gr.Radio(tasks, value=tasks[-1], label="The saved report, for a")
    board = gr.HTML(_board(report, tasks[-1]), elem_id="report")
    task.change(lambda task: _board(report, task), task, board, api_visibility="private")


def _board(report: Report, task: str) -> str:
    scored = report["tasks"][task]
    return scoreboard(scored["rows"], f"{scored['titles']:,} {task}s a model. {provenance(report)}")


def _draft_scores(stage: Stage, compared: gr.State) -> None:
    reference = gr.Textbox(
        label="A reference for BERTScore (optional)", placeholder="Paste lyrics", lines=3
    )
    button, board = gr.Button("Score the drafts"), gr.HTML(elem_id="draft-scores")

    @cache
    def scorer() -> "Scorer":
        from popnet.evaluation.run import Scorer  # it loads torch, which the page need not wait for

        return Scorer(stage.benchmark.training, _BERTSCORE_MODEL)

    def score(drafts: dict[str, Draft] | None, pasted: str | None) -> str:
        with shown_to_visitor():
            if not drafts:
                raise PopNetError("Write something in the Compare tab first.")
            if len(pasted or "") > _MAX_REFERENCE_CHARACTERS:
                raise PopNetError(
                    f"A reference has at most {_MAX_REFERENCE_CHARACTERS:,} characters."
                )
            title, task = next((draft.title, draft.task) for draft in drafts.values())
            real = read_draft(pasted, title) if pasted and pasted.strip() else Song(title, ())
            texts = [(stage.systems[role], draft.text) for role, draft in drafts.items()]
            names = ("unigram_perplexity", *_DRAFT_METRICS, *(["bertscore"] if real.lines else []))
            rows = []
            for system, text in [(None, real.text), *texts] if real.lines else texts:
                rows.append({"name": system.name if system else "Your reference"})
                for name in names:
                    rows[-1] |= scorer().score(name, [text], [real], task, system)
            scorer().forget_references()
        caption = f"“{title}”: one text a model, so small differences mean nothing."
        caption += f" BERTScore uses {_BERTSCORE_MODEL}." if real.lines else ""
        return scoreboard(rows, caption, charts=False)

    button.click(
        score, [compared, reference], board, api_visibility="private", concurrency_id=WRITING_QUEUE
    )


def _live_evaluation(stage: Stage) -> None:
    with gr.Row(equal_height=True):
        task = gr.Radio(list(TASKS), value="line", label="Evaluate a", scale=2)
        titles = gr.Slider(2, _MAX_LIVE_TITLES, 4, step=1, label="Titles", scale=2)
        start, cancel = gr.Button("Run", min_width=80), gr.Button("Cancel", min_width=80)
    board = gr.HTML(elem_id="live")

    def run(task: Task, titles: float) -> Iterator[str]:
        yield _progress("Loading the metrics", 0, 1)
        from popnet.evaluation.run import Plan, Step, evaluation

        with shown_to_visitor(), tempfile.TemporaryDirectory() as folder:
            plan = Plan(
                data=stage.data_name,
                split=stage.split,
                tasks=(task,),
                songs=int(titles),
                bertscore_model=_BERTSCORE_MODEL,
            )
            systems = list(stage.systems.values())
            for step in evaluation(plan, stage.benchmark, systems, Store(Path(folder))):
                yield _progress(*step) if isinstance(step, Step) else _board(step, task)

    running = start.click(
        run,
        [task, titles],
        board,
        api_visibility="private",
        concurrency_id=WRITING_QUEUE,
        show_progress="hidden",
        trigger_mode="multiple",  # or a click just after Cancel would be dropped
    )
    cancel.click(
        lambda shown: "Cancelled." if "<progress" in (shown or "") else gr.skip(),
        board,
        board,
        cancels=running,
        api_visibility="private",
    )


def _progress(doing: str, done: int, total: int) -> str:
    return (
        f'<label><progress value="{done}" max="{total}"></progress> {html.escape(doing)}…</label>'
    )
