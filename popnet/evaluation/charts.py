"""One figure a task: each measure with its interval and floor, and the thesis's distributions."""

import io
import warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from popnet.evaluation.report import DISTRIBUTIONS, MEASURES, Rows, charted, charted_score

_COLOURS = ("#3f3f46", "#e8833a", "#7c5cd6", "#1b9e77", "#d6457f", "#3b82c4")
_COLUMNS = 3


def chart_png(rows: Rows) -> bytes:
    names = charted(rows) or [name for name in MEASURES if name in rows[-1]]
    columns = min(len(names), _COLUMNS)
    grid, height = -(-len(names) // columns), 0.85 + 0.27 * len(rows)
    figure = Figure(figsize=(1.5 + 2.6 * columns, height * grid), layout="constrained")
    panels = figure.subplots(grid, columns, sharey=True, squeeze=False).ravel()
    for axes, name in zip(panels, names, strict=False):
        (_distributions if name in DISTRIBUTIONS else _estimates)(axes, rows, name)
        axes.spines[["top", "right"]].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    for axes in panels[len(names) :]:
        axes.set_visible(False)
    panels[0].set_yticks(range(len(rows)), [row["name"][:24] for row in rows], parse_math=False)
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format="png", dpi=110, metadata={"Software": None})
    return image.getvalue()


def _estimates(axes: Axes, rows: Rows, name: str) -> None:
    for place, row in enumerate(rows):
        colour = _COLOURS[place % len(_COLOURS)]
        if score := charted_score(rows, place, name):
            axes.plot([score["low"], score["high"]], [place] * 2, color=colour, linewidth=2)
            axes.plot(score["value"], place, "o", color=colour)
        if floor := row.get(f"{name}_floor"):
            axes.plot(floor["value"], place, "x", color="#8a8a93")
    has_floor = any(row.get(f"{name}_floor") for row in rows)
    axes.set_title(MEASURES[name].heading + " (× floor)" * has_floor, fontsize=10)
    if MEASURES[name].style.endswith("%"):
        axes.xaxis.set_major_formatter(
            FuncFormatter(lambda share, _: f"{round(100 * share, 4):g}%")
        )


def _distributions(axes: Axes, rows: Rows, name: str) -> None:
    rng = np.random.default_rng(0)
    for place, row in enumerate(rows):
        values, colour = row[name], _COLOURS[place % len(_COLOURS)]
        heights = place + rng.uniform(-0.28, 0.28, len(values))
        axes.plot(values, heights, ".", color=colour, alpha=0.35, markeredgewidth=0)
        axes.plot([np.median(values)] * 2, [place - 0.4, place + 0.4], color=colour, linewidth=2)
    axes.set_title(DISTRIBUTIONS[name].heading, fontsize=10)
