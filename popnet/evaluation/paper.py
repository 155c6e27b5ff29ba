"""The PopNet paper again: six models on its artists, its decoding, and its Tables 1 to 3."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from popnet.evaluation.items import Benchmark
from popnet.evaluation.report import MEASURES, Report, cell
from popnet.evaluation.run import Plan
from popnet.evaluation.saving import evaluate
from popnet.evaluation.store import Store
from popnet.evaluation.systems import NAMES, ModelSystem
from popnet.markdown import markdown_table
from popnet.request import Options
from popnet.song import TASKS
from popnet.train.recipes import build_settings
from popnet.train.run import train
from popnet.train.settings import ARCHITECTURES
from popnet.train.songs import selected_songs

# The paper's models copied and swore freely, and its tables count that.
PAPER_OPTIONS = Options(preset="paper", allow_copies=True, profanity=True)
_STARTERS = (("LSTM", "lstm"), ("GPT-2", "gpt2"))
_REAL = "Real songs"
# The LSTM's usual batch holds a third of all the lines, and it would stop before it learnt a word.
_LINE_BATCH_TOKENS = 256
# For a line, a verse and a song, as its Tables 1 to 3 print them.
_PUBLISHED: dict[str, dict[str, tuple[float, ...]]] = {
    "unigram_perplexity": {
        _REAL: (535.448, 685.81, 901.05),
        NAMES["baseline"]: (945.73, 1223.344, 1623.016),
        NAMES["lstm"]: (725.7, 89.825, 161.534),
        NAMES["gpt2"]: (440.54, 184.83, 145.016),
    },
    "bertscore": {
        NAMES["baseline"]: (0.551551, 0.5341, 0.534183),
        NAMES["lstm"]: (0.8538, 0.8369, 0.8138),
        NAMES["gpt2"]: (0.80351, 0.842198, 0.838),
    },
    "length": {
        _REAL: (6, 38, 390),
        NAMES["baseline"]: (16, 26, 29),
        NAMES["lstm"]: (11, 26, 163),
        NAMES["gpt2"]: (8, 28, 271),
    },
}


def reproduce(plan: Plan, flags: Mapping[str, Any], store: Store) -> str:
    """The tables, in Markdown. `flags` override the two recipes, and name the data."""
    systems = [ModelSystem(NAMES["baseline"], "baseline", PAPER_OPTIONS)]
    for name, kind in ARCHITECTURES.items():
        recipe = build_settings(kind, f"paper-{name}", {**flags, "samples": False})
        for task in plan.tasks:
            folder = str(store.folder / "models" / f"{name}-{task}")
            settings = replace(recipe, task=task, output=folder)
            if (name, task) == ("lstm", "line"):
                settings = replace(settings, batch_tokens=_LINE_BATCH_TOKENS)
            train(settings)
            systems.append(ModelSystem(NAMES[name], folder, PAPER_OPTIONS))
    systems += [ModelSystem(f"Starter {name}", model, PAPER_OPTIONS) for name, model in _STARTERS]

    shares = (recipe.validation_share, recipe.test_share)
    benchmark = Benchmark.of(selected_songs(recipe), "test", shares)
    tables = paper_tables(evaluate(plan, benchmark, systems, store))
    store.write("tables.md", tables.encode())
    return tables


def paper_tables(report: Report) -> str:
    parts = []
    tasks = list(report["tasks"])
    rows = {task: {row["name"]: row for row in report["tasks"][task]["rows"]} for task in tasks}
    names = list(rows[tasks[0]])
    for number, (measure, published) in enumerate(_PUBLISHED.items(), 1):
        style = MEASURES[measure].style
        table = [
            ["", *(f"{task.capitalize()}: {who}" for task in tasks for who in ("paper", "ours"))]
        ]
        for name in names:
            table.append([name])
            for task in tasks:
                theirs = published.get(name)
                table[-1].append(format(theirs[TASKS.index(task)], style) if theirs else "–")
                table[-1].append(_ours(rows[task][name], measure, style))
        parts += [f"### Table {number}: {MEASURES[measure].heading}", markdown_table(table)]
    if "song" in rows:
        parts += ["### The thesis's lengths", markdown_table(_lengths(list(rows["song"].values())))]
    return "\n\n".join(parts) + "\n"


def _ours(row: Mapping[str, Any], measure: str, style: str) -> str:
    floor = row.get(f"{measure}_floor")
    return cell(row[measure], style) + (f", floor {floor['value']:{style}}" if floor else "")


def _lengths(rows: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """The thesis's section 4.3.1 found means of 222 for real songs and 362 for its model's."""
    summaries = (statistics.mean, statistics.median, statistics.pstdev)
    return [["Words in a song", "Mean", "Median", "Standard deviation"]] + [
        [row["name"], *(f"{summary(row['lengths']):,.0f}" for summary in summaries)] for row in rows
    ]
