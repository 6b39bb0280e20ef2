"""Figures fit for a paper, from the descriptions in a report."""

import io
import logging
import math
import threading
import warnings
from functools import cache
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from annotation.common.sameness import CONTROLS

# Okabe and Ito's colours, then Paul Tol's: all tell apart with any colour vision. Labels never rely on them.
TRANSLATION_COLOURS = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#332288",
    "#999933",
    "#882255",
    "#44aa99",
    "#aa4499",
    "#117733",
]
# Worse, undecided and better.
VERDICT_COLOURS = ["#f4c9a0", "#eeeeee", "#a6cfe8"]
NEUTRALS = ["#37474f", "#9aa7ad"]
FALLBACK_FONTS = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
]
LONGEST_LABEL = 34
PANELS_ACROSS = 4

Spec = dict[str, Any]
# Matplotlib's settings are global.
_one_at_a_time = threading.Lock()


@cache
def _style() -> dict[Any, Any]:
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(each for each in FALLBACK_FONTS if each in installed)],
        "font.size": 8.5,
        "text.parse_math": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 9.5,
        "axes.edgecolor": "#888",
        "axes.axisbelow": True,
        "grid.color": "#e6e6e6",
        "legend.frameon": False,
        "figure.constrained_layout.wspace": 0.05,
        "figure.constrained_layout.hspace": 0.08,
        "pdf.fonttype": 42,
        "svg.hashsalt": "ortolan",
        "axes.formatter.useoffset": False,
    }


def _short(label: str) -> str:
    # XML cannot hold them, and names stored by an earlier version may have them.
    label = CONTROLS.sub(" ", label)
    return label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…"


def _numbers(dots: list[Spec]) -> Any:
    return np.array([[each["value"], each["low"], each["high"]] for each in dots], float).reshape(-1, 3).T


def _dots(axes: Axes, panel: Spec, figure: Spec) -> None:
    dots = panel["dots"]
    values, lows, highs = _numbers(dots)
    colours = [
        NEUTRALS[0]
        if each["colour"] is None
        else TRANSLATION_COLOURS[each["colour"] % len(TRANSLATION_COLOURS)]
        for each in dots
    ]
    if figure.get("zero"):
        axes.axvline(0, color="#888", linewidth=0.8)
    axes.hlines(range(len(dots)), lows, highs, colours, linewidth=1.5)
    axes.scatter(values, range(len(dots)), 26, colours, zorder=3)
    axes.set_yticks(range(len(dots)), [_short(each["label"]) for each in dots])
    axes.set(ylim=(len(dots) - 0.4, -0.6), xlabel=figure["axis"])
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _lines(axes: Axes, panel: Spec, figure: Spec) -> None:
    for line, colour, marker in zip(panel["lines"], NEUTRALS, "os", strict=False):
        values, lows, highs = _numbers(line["dots"])
        axes.fill_between(line["x"], lows, highs, color=colour, alpha=0.15, linewidth=0)
        axes.plot(line["x"], values, marker=marker, markersize=3.5, color=colour, label=line["label"])
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    if figure.get("log"):
        axes.set_xscale("log")
        ticks = [2**power for power in range(int(math.log2(max(panel["lines"][0]["x"]))) + 1)]
        axes.set_xticks(ticks, map(str, ticks))
        axes.xaxis.set_minor_locator(NullLocator())
    _finish_upright(axes, figure, len(panel["lines"]))


def _bars(axes: Axes, panel: Spec, figure: Spec) -> None:
    places = np.arange(len(panel["labels"]))
    count = len(panel["bars"])
    for index, (bars, colour) in enumerate(zip(panel["bars"], NEUTRALS, strict=False)):
        axes.bar(
            places + 0.8 * (index - (count - 1) / 2) / count,
            bars["values"],
            0.8 / count,
            color=colour,
            label=bars["label"],
        )
    axes.set_xticks(places[:: 1 + len(places) // 14], panel["labels"][:: 1 + len(places) // 14])
    _finish_upright(axes, figure, count)


def _finish_upright(axes: Axes, figure: Spec, series: int) -> None:
    axes.set_xlabel(figure["across"])
    if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        axes.set_ylabel(figure["axis"])
    axes.grid(axis="y")
    if series > 1:
        axes.legend()


def _heat(axes: Axes, panel: Spec, figure: Spec) -> None:
    values = np.array(panel["values"], float)
    labels = list(map(_short, panel["labels"]))
    axes.pcolormesh(values, cmap="RdBu", vmin=-1, vmax=1, edgecolors="white")
    for (row, column), value in np.ndenumerate(values):
        if np.isfinite(value):
            axes.text(
                column + 0.5,
                row + 0.5,
                f"{value:.2f}",
                ha="center",
                va="center",
                size=7.5,
                color="white" if abs(value) > 0.65 else "black",
            )
    _label_cells(axes, labels, list(map(_short, panel.get("columns", labels))))


def _label_cells(axes: Axes, labels: list[str], columns: list[str]) -> None:
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=35, ha="right")
    axes.set_yticks(np.arange(len(labels)) + 0.5, labels)
    axes.set_ylim(len(labels), 0)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def _verdicts(axes: Axes, panel: Spec, figure: Spec) -> None:
    """A cell is 1 where its row is better than its column, -1 where worse, and 0 where undecided."""
    signs = np.array(panel["values"], float)
    axes.pcolormesh(signs, cmap=ListedColormap(VERDICT_COLOURS), vmin=-1, vmax=1, edgecolors="white")
    # As markers, since a text for each of a thousand cells takes seconds.
    for sign, marker in ((1, "+"), (-1, "_"), (0, ".")):
        rows, columns = np.nonzero(signs == sign)
        axes.plot(columns + 0.5, rows + 0.5, marker, color="#222", markersize=6 if sign else 2)
    labels = [_short(label) for label in panel["labels"]]
    _label_cells(axes, labels, labels)


KINDS = {"verdicts": _verdicts, "dots": _dots, "lines": _lines, "bars": _bars, "heat": _heat}


def _have_the_same_rows(panels: list[Spec]) -> bool:
    """Panels that share an axis show one set of labels."""
    labels = {tuple(each["label"] for each in panel.get("dots", ())) for panel in panels}
    return len(labels) == 1


def render(figure: Spec, file_format: str) -> bytes:
    kind = figure["kind"]
    panels = figure["panels"]
    across = min(len(panels), PANELS_ACROSS) if len(panels) != 5 else 5
    down = math.ceil(len(panels) / across)
    height = {
        "dots": 0.85 + 0.2 * max(len(each.get("dots", ())) for each in panels),
        "verdicts": 1.3 + 0.22 * len(panels[0].get("labels", ())),
        "heat": 1.1 + 0.3 * len(panels[0].get("labels", ())),
    }.get(kind, 2.5)
    with _one_at_a_time, mpl.rc_context(_style()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|All-NaN|Matplotlib currently does not support")
        sheet = Figure(figsize=(min(9.2, 2.4 + 2.9 * across), height * down), layout="constrained")
        grid = sheet.subplots(
            down,
            across,
            squeeze=False,
            sharex=kind == "dots" and not figure.get("own_scales"),
            sharey=_have_the_same_rows(panels),
        )
        for axes, panel in zip(grid.flat, panels, strict=False):
            KINDS[kind](axes, panel, figure)
            axes.set_title(_short(panel["title"]))
            axes.tick_params(labelbottom=True)
        for axes in grid.flat[len(panels) :]:
            axes.remove()
        undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(file_format, {})
        output = io.BytesIO()
        sheet.savefig(output, format=file_format, dpi=300, metadata=undated)
    return output.getvalue()
