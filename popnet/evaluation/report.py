"""A report as people read it: its measures, what each means, and its tables."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from popnet.errors import PopNetError
from popnet.markdown import as_text, markdown_table
from popnet.storage import check_stamp

Report = Mapping[str, Any]
Rows = Sequence[Mapping[str, Any]]


class Measure(NamedTuple):
    heading: str
    style: str  # a format specification
    reading: str


MEASURES = {
    "bits_per_byte": Measure(
        "Bits per byte",
        ".3f",
        "How surprised the model is by the reference lyrics. Lower is better, and it is the one "
        "fair way here to compare the models themselves.",
    ),
    "unigram_perplexity": Measure(
        "Unigram perplexity",
        ",.0f",
        "The paper's perplexity: how rare the words are, ignoring their order. Lower is plainer, "
        "not better; look for a value near the references'.",
    ),
    "bertscore": Measure(
        "BERTScore F1",
        ".3f",
        "Likeness to the reference with the same title. It means something only as far as it "
        "lies above its floor (×), the score against a different song.",
    ),
    "bertscore_rescaled": Measure(
        "BERTScore, rescaled",
        ".3f",
        "The same, stretched so that unrelated sentences score 0 and identical ones 1.",
    ),
    "length": Measure(
        "Mean words", ",.0f", "Sung words, repeats included. Near the references' is best."
    ),
    "repetition": Measure(
        "Repetition score",
        ".2f",
        "The thesis's distinct stems over all stems: the lower, the more a text repeats itself.",
    ),
    "sings_title": Measure("Sings its title", ".0%", "Texts that hold their title, word for word."),
    "title_relevance": Measure(
        "Title relevance",
        ".3f",
        "How close the rest of the text is to its title in meaning. The floor (×) is its "
        "closeness to another title.",
    ),
    "rhyme": Measure(
        "Rhymed lines", ".0%", "Lines with a perfect rhyme within four lines, on a different word."
    ),
    "diversity": Measure(
        "Diversity",
        ".0%",
        "Distinct word pairs across all texts, as a share of the references' at equal length. "
        "Far below 100% is bland; far above may be nonsense.",
    ),
    "duplicate_lines": Measure(
        "Duplicate lines", ".0%", "Lines sung again outside a repeated section."
    ),
    "looping": Measure(
        "Looping", ".0%", "Runs of four words that recur outside a repeated section."
    ),
    "copy_rate": Measure(
        "Copy rate",
        ".0%",
        "Texts with a run of 8 words from the training songs. Real songs have some, from stock "
        "phrases and chants.",
    ),
}
DISTRIBUTIONS = {
    "lengths": Measure(
        "Words, each text", ",.0f", "The thesis's comparison: a mark for each text's length."
    ),
    "repetitions": Measure(
        "Repetition score, each text", ".2f", "A mark for each text. Loops lie to the left."
    ),
}
_DECODINGS = {
    "default": " Every model writes to PopNet's plan of form, hook and rhyme.",
    "plain": " Every model samples with no plan.",
    "paper": " Every model decodes as in the paper.",
}


def charted(rows: Rows) -> list[str]:
    """The measures worth a chart: no line rhymes on its own, so that row of zeros gets none."""
    names = [name for name in MEASURES if name != "bertscore_rescaled"]
    scored = [name for name in names if any(row.get(name) and row[name]["high"] for row in rows)]
    return scored + [name for name in DISTRIBUTIONS if rows[0].get(name)]


def charted_score(rows: Rows, place: int, name: str) -> Mapping[str, Any] | None:
    """The references' BERTScore against themselves is 1, and would flatten the others'."""
    return None if (place, name) == (0, "bertscore") else rows[place].get(name)


def load_report(path: Path) -> Report:
    try:
        report = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise PopNetError(f"{path} cannot be read as a report: {error}.") from error
    check_stamp(report, "report", path)
    return report


def table(rows: Rows) -> Iterator[list[str]]:
    """A heading row, then a row a measure and a column a system."""
    yield ["", *(row["name"] for row in rows)]
    for name, measure in MEASURES.items():
        for key, heading in (
            (name, measure.heading),
            (f"{name}_floor", f"{measure.heading}, floor"),
        ):
            if any(row.get(key) for row in rows):
                yield [heading, *(cell(row.get(key), measure.style) for row in rows)]
    if any("blank" in row for row in rows):
        yield ["Blank texts", *(str(row.get("blank", "")) for row in rows)]


def cell(score: Mapping[str, Any] | None, style: str, interval: bool = True) -> str:
    if not score:
        return "–"
    value, low, high = (format(score[part], style) for part in ("value", "low", "high"))
    return f"{value} ({low} to {high})" if interval and low != high else value


def task_heading(task: str, scored: Mapping[str, Any]) -> str:
    return f"{task.capitalize()}s, {scored['titles']:,} titles"


def provenance(report: Report) -> str:
    plan = report["plan"]
    which = "all songs" if plan["split"] == "all" else f"the {plan['split']} songs"
    model = f" BERTScore uses {plan['bertscore_model']}." * ("bertscore" in plan["metrics"])
    presets = {s["options"].get("preset", "default") for s in report["systems"] if "options" in s}
    model += _DECODINGS[presets.pop()] if len(presets) == 1 else ""
    return (
        f"Titles from {which} of {plan['data']}, with seed {plan['seed']}.{model} "
        "In brackets is the 95% bootstrap interval."
    )


def warnings(rows: Rows) -> list[str]:
    return [
        f"The training lyrics of {row['name']} hold most of {row['references_learnt']} of these "
        "references, which flatters its scores."
        for row in rows
        if row.get("references_learnt")
    ]


def markdown(report: Report) -> str:
    parts = ["# Evaluation", as_text(provenance(report))]
    for task, scored in report["tasks"].items():
        parts += [f"## {task_heading(task, scored)}"]
        parts += [
            markdown_table(list(table(scored["rows"]))),
            *map(as_text, warnings(scored["rows"])),
        ]
        parts += [f"![The scores of {task}s]({task}.png)"]
    parts += [
        "## How to read it",
        "\n".join(f"- **{m.heading}.** {m.reading}" for m in MEASURES.values()),
    ]
    settings = [
        [s["name"], s.get("weights", ""), json.dumps(s.get("options", {}))]
        for s in report["systems"]
    ]
    parts += ["## Systems", markdown_table([["", "Digest of the weights", "Options"], *settings])]
    return "\n\n".join(parts) + "\n"
