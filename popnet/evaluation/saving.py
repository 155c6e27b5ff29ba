"""Run an evaluation to its end, and leave its report in its folder."""

import json
from collections.abc import Sequence

from tqdm.auto import tqdm

from popnet.evaluation.charts import chart_png
from popnet.evaluation.items import Benchmark
from popnet.evaluation.report import Report, markdown
from popnet.evaluation.run import Plan, Step, System, evaluation
from popnet.evaluation.store import Store


def evaluate(plan: Plan, benchmark: Benchmark, systems: Sequence[System], store: Store) -> Report:
    with tqdm(bar_format="{percentage:3.0f}% |{bar:20}| {elapsed}  {desc}", leave=False) as bar:
        for step in evaluation(plan, benchmark, systems, store):
            if isinstance(step, Step):
                bar.total, bar.desc = step.total, step.doing
                bar.update(step.done - bar.n)
            else:
                report = step
    for task, scored in report["tasks"].items():
        store.write(f"{task}.png", chart_png(scored["rows"]))
    store.write("report.json", json.dumps(report).encode())
    store.write("report.md", markdown(report).encode())
    return report
