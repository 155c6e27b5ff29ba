"""The Rank tab: the paper's blind ranking (its section 4.2)."""

import html
import re
import secrets
from pathlib import Path
from typing import Any

import gradio as gr

from popnet.demo.controls import WRITING_QUEUE, lyric_sheet, shown_to_visitor
from popnet.demo.scoreboard import plain_table
from popnet.demo.stage import Stage
from popnet.errors import PopNetError
from popnet.evaluation.ballots import Ballot, BallotBox
from popnet.evaluation.estimates import Estimate
from popnet.evaluation.items import item_id
from popnet.evaluation.report import cell
from popnet.evaluation.store import digest
from popnet.evaluation.systems import NAMES
from popnet.evaluation.votes import Votes
from popnet.song import TASKS, Task

_LETTERS = "ABCD"
_SAVE_CSV = """(csv) => {
  const href = URL.createObjectURL(new Blob(["\\ufeff", csv], {type: "text/csv"}));
  Object.assign(document.createElement("a"), {href, download: "votes.csv"}).click();
}"""


def rank_tab(tab: gr.Tab, stage: Stage, votes_path: Path) -> None:
    contest = [system.weights_digest for system in stage.systems.values()]
    votes = Votes(votes_path, digest([contest, list(map(item_id, stage.benchmark.held_out))])[:12])
    box = BallotBox(stage.benchmark, stage.lyricists)
    names = {"reference": stage.benchmark.reference_name} | NAMES
    # The secret must only stay the same: a new one at each start would make every visitor new.
    visitor = gr.BrowserState(storage_key="popnet.visitor", secret="popnet")
    ballot = gr.State()

    gr.Markdown(
        "Four texts share a title: one is from the dataset, and three are by the models. Rank them "
        "from 1, the likeliest to come from a song of that name, to 4."
    )
    with gr.Row(equal_height=True):
        task = gr.Radio(list(TASKS), value="verse", label="Rank a", scale=3)
        deal = gr.Button("Show me a title", variant="primary", scale=1, min_width=150)
    heading = gr.HTML(elem_id="ballot-title")
    sheets, ranks = [], []
    with gr.Column(visible=False) as paper:
        for pair in (_LETTERS[:2], _LETTERS[2:]):
            with gr.Row(elem_classes="sheets ballot"):
                for letter in pair:
                    with gr.Column(min_width=280):
                        sheets.append(gr.HTML(elem_id=f"text-{letter}"))
                        ranks.append(gr.Radio([1, 2, 3, 4], label=f"Rank of {letter}"))
        submit = gr.Button("Submit and reveal", variant="primary")
    standings = gr.HTML(elem_id="standings")
    export, exported = (
        gr.Button("Download the votes as CSV", size="sm"),
        gr.Textbox(visible="hidden"),
    )

    def draw(task: Task, known: object) -> list[Any]:
        name = known if _is_visitor(known) else secrets.token_hex(16)
        with shown_to_visitor():
            drawn = box.draw(task, votes.ranked_by(str(name)))
        title = f"<h2>{html.escape(drawn.title)}</h2>"
        blind = _sheets(drawn, [""] * len(_LETTERS))
        return [name, drawn, title, gr.Column(visible=True), *blind, *[None] * len(ranks)]

    def vote(known: object, drawn: Ballot | None, *given: int | None) -> list[Any]:
        with shown_to_visitor():
            if drawn is None or not _is_visitor(known):
                raise PopNetError("Ask for a new title first.")
            by_author = {a: rank or 0 for a, rank in zip(drawn.authors, given, strict=True)}
            if not votes.cast(str(known), drawn.item, drawn.task, drawn.title, by_author):
                gr.Info("You have ranked this one before, so your first vote stands.")
            return [None, table(), *_sheets(drawn, [names[author] for author in drawn.authors])]

    def table() -> str:
        results = {task: votes.mean_ranks(task) for task in TASKS}
        if not any(count for count, _ in results.values()):
            return plain_table([], "No votes yet.")
        rows = [["Mean rank", *(f"{task.capitalize()}s" for task in TASKS)]]
        rows += [[names[n], *(_rank(means[n]) for _, means in results.values())] for n in names]
        rows += [["Votes", *(f"{count:,}" for count, _ in results.values())]]
        return plain_table(
            rows, "1 is best. The 95% intervals appear once several people have voted."
        )

    private: dict[str, Any] = {"api_visibility": "private"}
    outputs = [visitor, ballot, heading, paper, *sheets, *ranks]
    deal.click(draw, [task, visitor], outputs, concurrency_id=WRITING_QUEUE, **private)
    submit.click(vote, [visitor, ballot, *ranks], [ballot, standings, *sheets], **private)
    tab.select(table, None, standings, **private)
    export.click(votes.to_csv, None, exported, **private).success(None, exported, js=_SAVE_CSV)


def _is_visitor(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch("[0-9a-f]{32}", name))


def _rank(mean: Estimate | None) -> str:
    return cell(mean, ".2f")


def _sheets(ballot: Ballot, authors: list[str]) -> list[str]:
    return list(map(lyric_sheet, _LETTERS, authors, ballot.texts))
