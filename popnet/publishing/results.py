"""Find a model in an evaluation's report, for its card."""

from popnet.evaluation.report import MEASURES, Report, provenance, table, task_heading, warnings
from popnet.hub.model_card import Results, index_entry
from popnet.hub.saved import SavedModel


def results_of(saved: SavedModel, report: Report) -> Results | None:
    """By the digest of its weights, so that no card shows another model's scores."""
    names = (s["name"] for s in report["systems"] if s.get("weights") == saved.weights_digest)
    name = next(names, None)
    plan, notes, tables, index = report["plan"], [], {}, []
    for task, scored in report["tasks"].items():
        reference, *rows = scored["rows"]
        if row := next((row for row in rows if row["name"] == name), None):
            tables[task_heading(task, scored)] = list(table([reference, row]))
            notes += warnings([row])
            metrics = {k: (m.heading, row[k]["value"]) for k, m in MEASURES.items() if row.get(k)}
            dataset = {"name": plan["data"], "config": task, "split": plan["split"]}
            index.append(index_entry(dataset, metrics))
    about = " ".join([provenance(report), *dict.fromkeys(notes)])
    return Results(about, tables, index) if tables else None
