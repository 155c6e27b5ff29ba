"""The paper's searches for its settings (its section 4.3), on validation songs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from popnet.evaluation.items import Benchmark
from popnet.evaluation.paper import PAPER_OPTIONS
from popnet.evaluation.report import MEASURES
from popnet.evaluation.run import Plan
from popnet.evaluation.saving import evaluate
from popnet.evaluation.store import Store
from popnet.evaluation.systems import ModelSystem
from popnet.hub.info import ModelInfo
from popnet.markdown import markdown_table
from popnet.request import Options
from popnet.song import Task
from popnet.train.run import train
from popnet.train.settings import LSTMSettings

# Each changes one thing in the paper's decoding: top-k 50, temperature 1, repetition penalty 1.02.
_DECODINGS: dict[str, tuple[float, ...]] = {
    "repetition_penalty": (1.0, 1.05, 1.2),
    "top_k": (10, 200),
    "temperature": (0.7, 1.2),
    "beams": (5,),
}
_DROPOUTS = (0.0, 0.1, 0.3)
CRITERIA = {"bertscore": max, "unigram_perplexity": min}
SWEEP_METRICS = (*CRITERIA, "length", "repetition", "looping", "diversity")


def sweep_decoding(model: str, plan: Plan, benchmark: Benchmark, by: str, store: Store) -> str:
    """What won each task, in Markdown. The store gets the whole report."""
    systems = [ModelSystem("the paper's", model, PAPER_OPTIONS)] + [
        ModelSystem(
            f"--{name.replace('_', '-')} {value}",
            model,
            PAPER_OPTIONS | cast(Options, {name: value}),
        )
        for name, values in _DECODINGS.items()
        for value in values
    ]
    report = evaluate(plan, benchmark, systems, store)
    rows = [["Task", f"Best by {MEASURES[by].heading}", "Settings that it does not clearly beat"]]
    for task, scored in report["tasks"].items():
        scores = {row["name"]: row[by] for row in scored["rows"][1:] if row[by]}
        best = CRITERIA[by](scores, key=lambda name: scores[name]["value"])
        low, high = scores[best]["low"], scores[best]["high"]
        tied = [n for n, s in scores.items() if n != best and s["low"] <= high and s["high"] >= low]
        rows.append([task, best, ", ".join(tied) or "none"])
    return _kept(markdown_table(rows), store)


def sweep_lstm(
    settings: LSTMSettings, tasks: Sequence[Task], steps: Sequence[int], store: Store
) -> str:
    """Trains each dropout for each length, and picks each task's lowest validation loss."""
    parts = ["Validation loss at the last step, in nats a token."]
    for task in tasks:
        losses = {
            (dropout, count): _loss(
                replace(settings, task=task, dropout=dropout, max_steps=count), store
            )
            for dropout in _DROPOUTS
            for count in steps
        }
        rows = [[f"Dropout, {task}s", *(f"{count:,} steps" for count in steps)]]
        rows += [[f"{d:g}", *(f"{losses[d, count]:.3f}" for count in steps)] for d in _DROPOUTS]
        dropout, count = min(losses, key=losses.__getitem__)
        parts += [markdown_table(rows), f"Best: --dropout {dropout:g} --max-steps {count}"]
    return _kept("\n\n".join(parts), store)


def _loss(settings: LSTMSettings, store: Store) -> float:
    """With no early stop, since training for too long is one of the things on trial."""
    folder = store.folder / "models" / f"{settings.task}-{settings.dropout:g}-{settings.max_steps}"
    train(replace(settings, output=str(folder), epochs=10**6, patience=10**6, samples=False))
    return float([*ModelInfo.load(folder).training["validation_losses"].values()][-1])


def _kept(verdict: str, store: Store) -> str:
    store.write("sweep.md", f"{verdict}\n".encode())
    return verdict
