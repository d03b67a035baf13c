"""Draws the charts that `poolbench plot` describes on standard input into the folder named.

Every number comes from poolbench; harness/report/chart.h has the format. Sizes are in inches and
worked out here, because matplotlib's own layout takes longer than the drawing.
"""
import json
import math
import multiprocessing
import os
import sys
import textwrap
from typing import Any, NamedTuple

import matplotlib  # type: ignore
from matplotlib.figure import Figure  # type: ignore
from matplotlib.lines import Line2D  # type: ignore

from looks import Json, Looks, binding_look, in_order, name_of, shorten
from panels import DRAW, places_of

SETTINGS = {
    "text.parse_math": False,  # a name with dollar signs stays text
    "svg.fonttype": "none", "svg.hashsalt": "poolbench",
    "font.size": 9, "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.titlesize": 9.5, "axes.titleweight": "bold", "axes.titley": 1.0, "axes.axisbelow": True,
    "axes.spines.top": False, "axes.spines.right": False, "grid.color": "#e4e4e4",
    "lines.linewidth": 1.3, "lines.markersize": 5, "savefig.dpi": 110,
}
ACROSS_AND_UP = ("lines", "dots", "curves")  # the other kinds have a row for each category
LETTER = 0.075  # the width of one
LINE = 0.2
TITLE = 0.55  # above each panel
TALLEST_PANEL = 40


class Layout(NamedTuple):
    columns: int
    left: float  # of each panel
    width: float
    below: float
    heights: list[float]  # of each panel


def layout_of(chart: Json) -> Layout:
    kind, panels = chart["kind"], chart["panels"]
    columns = 2 if len(panels) == 4 else min(len(panels), 3)
    if kind in ACROSS_AND_UP:
        return Layout(columns, 0.9, (5.8, 4.2, 3.1)[columns - 1], 0.55, [3] * len(panels))
    left = 0.4 + LETTER * max(len(shorten(row)) for panel in panels for row in places_of(panel))
    row_heights = [max(0.24, 0.06 * len(panel["series"]) * (kind == "intervals"))
                   for panel in panels]
    heights = [min(TALLEST_PANEL, max(0.6, height * len(places_of(panel))))
               for height, panel in zip(row_heights, panels)]
    if kind == "heat":
        width = max(4, 0.55 * max(len(panel["series"]) for panel in panels))
        return Layout(1, left, width, 1, heights)
    if kind == "bars":
        return Layout(columns, left + 0.2, 2.8, 0.55, [max(1.8, *heights)] * len(panels))
    return Layout(min(len(panels), 2), left, 4.2 if len(panels) > 1 else 6, 0.55, heights)


def legend_of(chart: Json, looks: Looks) -> dict[str, Any]:
    if chart["kind"] in ("heat", "bars"):
        return {}
    all_series = in_order(series for panel in chart["panels"] for series in panel["series"])
    joined = chart["kind"] == "lines"
    entries = {name_of(series): looks.of(series, joined) for series in all_series}
    bindings = {series["binding"] for series in all_series}
    if chart["kind"] == "curves":
        entries, bindings = {name: {"color": entries[name]["color"]} for name in entries}, set()
    for binding in sorted(bindings):
        entries[f"{binding} binding"] = {"color": "#444444", "marker": "o",
                                         **binding_look(binding, joined)}
    # The space keeps matplotlib from dropping a name that starts with an underscore.
    return {f" {name}": Line2D([], [], **look) for name, look in entries.items()}


def draw_panel(axes: Any, chart: Json, panel: Json, looks: Looks, width: float) -> None:
    DRAW[chart["kind"]](axes, panel, looks)
    title = shorten(panel["title"], 80)
    if len(title) > width / LETTER - 4:
        title = title.replace(", ", "\n", 1)
    axes.set_title(title, loc="left", pad=20 if chart["kind"] == "intervals" else 6)
    if chart["kind"] in ACROSS_AND_UP:
        axes.set(xlabel=chart["place_label"], ylabel=chart["value_label"])
    elif chart["kind"] != "heat":
        axes.set(xlabel=shorten(chart["value_label"], 60), ylabel=chart["place_label"])


def draw(chart: Json, looks: Looks) -> Any:
    layout, legend = layout_of(chart), legend_of(chart, looks)
    width = max(6.5, layout.columns * (layout.left + layout.width) + 0.3)
    caption = textwrap.wrap(chart["caption"], int((width - 0.4) / LETTER))
    title = chart["title"] + (f": {chart['value_label']}" if chart["kind"] == "heat" else "")
    legend_columns = max(1, int(width / (0.7 + LETTER * max(map(len, legend), default=0))))
    legend_top = 0.45 + LINE * len(caption)
    top = legend_top + LINE * math.ceil(len(legend) / legend_columns)
    row_heights = [TITLE + max(layout.heights[start:start + layout.columns]) + layout.below
                   for start in range(0, len(layout.heights), layout.columns)]
    height = top + sum(row_heights) + 0.1

    figure = Figure((width, height))
    figure.text(0.2 / width, 1 - 0.15 / height, title, size=12, weight="bold", va="top")
    figure.text(0.2 / width, 1 - 0.42 / height, "\n".join(caption), color="#555555", va="top")
    if legend:
        figure.legend(legend.values(), legend.keys(), ncol=legend_columns, frameon=False,
                      loc="upper left", bbox_to_anchor=(0.15 / width, 1 - legend_top / height),
                      borderaxespad=0, handletextpad=0.2, handlelength=2.6)
    for index, (panel, tall) in enumerate(zip(chart["panels"], layout.heights)):
        row, column = divmod(index, layout.columns)
        left = layout.left + column * (layout.left + layout.width)
        bottom = height - top - sum(row_heights[:row]) - TITLE - tall
        axes = figure.add_axes((left / width, bottom / height, layout.width / width, tall / height))
        draw_panel(axes, chart, panel, looks, layout.width)
    return figure


def save(chart: Json, looks: Looks, folder: str) -> None:
    figure, stem = draw(chart, looks), os.path.join(folder, chart["name"])
    figure.savefig(f"{stem}.png")
    figure.savefig(f"{stem}.svg", metadata={"Date": None})


def main() -> None:
    charts = json.load(sys.stdin.buffer)
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(SETTINGS)
    looks = Looks(series["pool"] for chart in charts for panel in chart["panels"]
                  for series in panel["series"] if series["pool"])
    processes = max(1, min(len(charts), len(os.sched_getaffinity(0))))
    with multiprocessing.get_context("fork").Pool(processes) as workers:
        try:
            workers.starmap(save, [(chart, looks, sys.argv[1]) for chart in charts], chunksize=1)
        except OSError as error:
            sys.exit(f"poolbench: {error}")


if __name__ == "__main__":
    main()
