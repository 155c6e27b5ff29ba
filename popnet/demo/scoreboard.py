"""A report's rows as charts and a table, in HTML that follows the page's theme."""

from typing import Any

from jinja2 import Environment

from popnet.demo.look import asset
from popnet.evaluation.report import (
    DISTRIBUTIONS,
    MEASURES,
    Rows,
    cell,
    charted,
    charted_score,
    table,
    warnings,
)

_TEMPLATE = Environment(autoescape=True).from_string(asset("scoreboard.html.jinja"))


def scoreboard(rows: Rows, caption: str, charts: bool = True) -> str:
    cards = [_card(rows, name) for name in charted(rows)] if charts else []
    return _TEMPLATE.render(
        caption=caption, warnings=warnings(rows), cards=cards, table=list(table(rows))
    )


def plain_table(rows: list[list[str]], caption: str) -> str:
    return _TEMPLATE.render(caption=caption, table=rows)


def _card(rows: Rows, name: str) -> dict[str, Any]:
    """Each bar's marks are placed in per cent of the card's range."""
    if name in DISTRIBUTIONS:
        measure = DISTRIBUTIONS[name]
        bars = [
            {
                "dots": row[name],
                "text": f"{min(row[name]):{measure.style}} to {max(row[name]):{measure.style}}",
            }
            for row in rows
        ]
    else:
        measure = MEASURES[name]
        bars = [_bar(rows, place, name) for place in range(len(rows))]
    values = [
        value for bar in bars for key, marks in bar.items() if key != "text" for value in marks
    ]
    low, width = min(values), (max(values) - min(values)) or 1
    for bar, row in zip(bars, rows, strict=True):
        for key in bar.keys() - {"text"}:
            bar[key] = [round(100 * (value - low) / width, 1) for value in bar[key]]
        bar["name"] = row["name"]
    return {"heading": measure.heading, "reading": measure.reading, "bars": bars}


def _bar(rows: Rows, place: int, name: str) -> dict[str, Any]:
    score, floor = charted_score(rows, place, name), rows[place].get(f"{name}_floor")
    return {
        "text": cell(score, MEASURES[name].style, interval=False),
        "value": [score["value"]] if score else [],
        "interval": [score["low"], score["high"]] if score else [],
        "floor": [floor["value"]] if floor else [],
    }
