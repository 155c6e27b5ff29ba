"""The report's charts, each as an SVG image that a page can hold inline."""

import base64
import io
import math
import warnings
from collections.abc import Mapping

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from popnet.analysis.stems import Scores

_COLOURS = ("#7c5cd6", "#e8833a")
_MAX_LABEL_CHARACTERS = 20


def bar_chart(values: Mapping[str, int], unit: str) -> str:
    axes = _rows_of(list(values), unit)
    axes.bar_label(
        axes.barh(range(len(values)), list(values.values()), color=_COLOURS[0]), padding=3
    )
    axes.margins(x=0.12)
    return _image(axes)


def box_plot(groups: Mapping[str, Scores], unit: str) -> str:
    axes = _rows_of(list(groups), unit)
    axes.boxplot(
        list(groups.values()),
        positions=range(len(groups)),
        orientation="horizontal",
        manage_ticks=False,
        widths=0.6,
        patch_artist=True,
        boxprops={"facecolor": "#d9cff5"},
        medianprops={"color": _COLOURS[0], "linewidth": 2},
        flierprops={"markersize": 2},
    )
    return _image(axes)


def histogram(series: Mapping[str, Scores], unit: str) -> str:
    """In shares, so that a few generated songs can be read against many real ones."""
    axes = _axes(4.4, 3.0, unit, left=0.15)
    everything = np.concatenate(list(series.values()))
    edges = np.histogram_bin_edges(everything, bins=min(30, 5 + math.isqrt(len(everything))))
    for (name, values), colour in zip(series.items(), _COLOURS, strict=False):
        shares = np.histogram(values, edges)[0] * 100 / len(values)
        label = f"{name} (median {round(float(np.median(values)), 2):g})"
        axes.stairs(shares, edges, fill=True, alpha=0.6, color=colour, label=label)
    axes.set_ylabel("% of songs")
    axes.margins(y=0.25)  # room for the legend
    axes.legend(frameon=False, loc="upper right")
    return _image(axes)


def _axes(width_inches: float, height_inches: float, unit: str, left: float) -> Axes:
    # Fixed margins, because measuring every label would take longer than the analysis.
    axes = Figure(figsize=(width_inches, height_inches)).subplots(
        gridspec_kw={"left": left, "right": 0.96, "top": 0.98, "bottom": 0.55 / height_inches}
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(unit)
    return axes


def _rows_of(names: list[str], unit: str) -> Axes:
    axes = _axes(6.4, 0.9 + 0.28 * len(names), unit, left=0.3)
    limit = _MAX_LABEL_CHARACTERS
    labels = [name if len(name) <= limit else name[: limit - 1] + "…" for name in names]
    axes.set_yticks(range(len(names)), labels, parse_math=False)  # "A$AP" and "Ke$ha" are names
    axes.set_ylim(len(names) - 0.4, -0.6)
    return axes


def _image(axes: Axes) -> str:
    svg = io.BytesIO()
    with warnings.catch_warnings(), matplotlib.rc_context({"svg.fonttype": "none"}):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text
        axes.get_figure(root=True).savefig(svg, format="svg", metadata={"Date": None})  # type: ignore[union-attr]
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
