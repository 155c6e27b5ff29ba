"""The Rank tab: the paper's blind ranking (its section 4.2)."""

import hashlib
import html
import re
import secrets
from collections.abc import Iterator
from typing import Any

import gradio as gr

from popnet.demo.controls import lyric_sheet, note
from popnet.demo.limits import WRITING_QUEUE, shown_to_visitor
from popnet.demo.scoreboard import plain_table
from popnet.demo.stage import Stage
from popnet.demo.streams import paced
from popnet.errors import PopNetError
from popnet.evaluation.ballots import Ballot, BallotBox
from popnet.evaluation.report import cell
from popnet.evaluation.systems import NAMES
from popnet.evaluation.votes import Votes
from popnet.song import TASKS, Task

_LETTERS = "ABCD"
_SAVE_CSV = """(csv) => {
  const href = URL.createObjectURL(new Blob(["\\ufeff", csv], {type: "text/csv"}));
  Object.assign(document.createElement("a"), {href, download: "votes.csv"}).click();
}"""


def rank_tab(tab: gr.Tab, stage: Stage) -> None:
    votes, box = stage.votes, BallotBox(stage.readable, stage.lyricists)
    names = {"reference": stage.readable.reference_name} | NAMES
    # The secret must only stay the same: a new one at each start would make every visitor new.
    visitor = gr.BrowserState(storage_key="popnet.visitor", secret="popnet")
    ballot = gr.State()

    private = " This demo's own songs are private, so the sample songs stand in for them."
    note(
        "Four texts share a title: one is from the dataset, and three are by the models. Rank them "
        "from 1, the likeliest to come from a song of that name, to 4."
        + private
        * stage.space.hides_lyrics
    )
    with gr.Row(elem_classes="choices"):
        task = gr.Radio(list(TASKS), value="verse", label="Length", container=False)
        deal = gr.Button("Show me a title", variant="primary")
    heading = gr.HTML(elem_id="ballot-title")
    sheets, ranks = [], []
    with gr.Column(visible=False) as paper:
        for pair in (_LETTERS[:2], _LETTERS[2:]):
            with gr.Row(elem_classes="sheets ballot"):
                for letter in pair:
                    with gr.Column(min_width=280):
                        sheets.append(gr.HTML(elem_id=f"text-{letter}"))
                        ranks.append(gr.Radio([1, 2, 3, 4], label=f"Rank of {letter}"))
        with gr.Row(elem_classes="choices"):
            submit = gr.Button("Submit and reveal", variant="primary")
    standings = gr.HTML(elem_id="standings")
    with gr.Row(elem_classes="choices"):
        export = gr.Button("Download the votes as CSV", size="sm")
    exported = gr.Textbox(visible="hidden")

    def draw(task: Task, known: object) -> Iterator[dict[Any, Any]]:
        secret = str(known) if _is_visitor(known) else secrets.token_hex(16)
        with shown_to_visitor():
            for drawn in paced(box.draw(task, votes.ranked_by(_voter(secret)))):
                if drawn is None:
                    yield {ballot: None, heading: "Writing…", paper: gr.Column(visible=False)}
        assert drawn
        title = f"<h2>{html.escape(drawn.title)}</h2>"
        yield (
            {visitor: secret, ballot: drawn, heading: title, paper: gr.Column(visible=True)}
            | dict(zip(sheets, _sheets(drawn, [""] * len(_LETTERS)), strict=True))
            | dict.fromkeys(ranks)
        )

    def vote(known: object, drawn: Ballot | None, *given: int | None) -> list[Any]:
        with shown_to_visitor():
            if drawn is None or not _is_visitor(known):
                raise PopNetError("Ask for a new title first.")
            by_author = {a: rank or 0 for a, rank in zip(drawn.authors, given, strict=True)}
            if not votes.cast(_voter(str(known)), drawn.item, drawn.task, drawn.title, by_author):
                gr.Info("You have ranked this one before, so your first vote stands.")
            revealed = _sheets(drawn, [names[author] for author in drawn.authors])
            return [None, _standings(votes, names), *revealed]

    how: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
    outputs = [visitor, ballot, heading, paper, *sheets, *ranks]
    deal.click(None, None, heading, js="() => 'Waiting for the models…'")
    deal.click(draw, [task, visitor], outputs, concurrency_id=WRITING_QUEUE, **how).failure(
        None, None, heading, js="() => ''"
    )
    submit.click(vote, [visitor, ballot, *ranks], [ballot, standings, *sheets], **how)
    tab.select(lambda: _standings(votes, names), None, standings, **how)
    export.click(votes.to_csv, None, exported, **how).success(None, exported, js=_SAVE_CSV)


def _standings(votes: Votes, names: dict[str, str]) -> str:
    results = [votes.mean_ranks(task) for task in TASKS]
    if not any(count for count, _ in results):
        return plain_table([], "No votes yet.")
    rows = [["Mean rank", *(f"{task.capitalize()}s" for task in TASKS)]]
    rows += [[names[n], *(cell(means[n], ".2f") for _, means in results)] for n in names]
    rows += [["Votes", *(f"{count:,}" for count, _ in results)]]
    return plain_table(rows, "1 is best. The 95% intervals appear once several people have voted.")


def _is_visitor(secret: object) -> bool:
    return isinstance(secret, str) and bool(re.fullmatch("[0-9a-f]{32}", secret))


def _voter(secret: str) -> str:
    """Whoever read the secret among the stored votes could vote as its owner."""
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def _sheets(ballot: Ballot, authors: list[str]) -> list[str]:
    return list(map(lyric_sheet, _LETTERS, authors, ballot.texts))
