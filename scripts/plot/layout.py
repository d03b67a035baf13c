"""Puts a chart's words and panels on a figure, from the top down.

Sizes are in inches and worked out here, because matplotlib's own layout takes longer than the
drawing, and would not keep a paper's width.
"""
import math
from typing import Any, NamedTuple

from matplotlib.figure import Figure  # type: ignore
from matplotlib.lines import Line2D  # type: ignore

import panels
import rows
from axis import share_scales, take_off_scale
from looks import BOLD, Json, Looks, Medium, in_order, name_of, shorten

TALLEST_PANEL = 40
LONE_PANEL_WIDTH = 7.5  # on a screen
HEAT_CELL = 0.58
GREY = "#555555"


class Box(NamedTuple):
    """A panel, and the room that it needs."""

    panel: Json
    left: float  # for the labels
    width: float  # the least, labels included
    height: float  # of its axes
    below: float


def box_of(chart: Json, panel: Json, medium: Medium) -> Box:
    kind = chart["kind"]
    if kind in panels.DRAW:
        label = medium.wrap(chart["value_label"], 1.1 * medium.panel_height)
        left = medium.height_of(label) + medium.width_of("500M") + 0.12
        return Box(panel, left, medium.panel_width, medium.panel_height, 1.5 * medium.line)
    left = max(map(medium.width_of, rows.row_labels(kind, panel, medium).values())) + 0.1
    left += 1.3 * medium.line * bool(chart["place_label"])
    height = sum(rows.row_heights(kind, panel, medium).values())
    height = min(TALLEST_PANEL, max(height, medium.width_of(chart["place_label"])))
    if kind == "heat":
        longest = max(medium.width_of(name_of(series)) for series in panel["series"])
        width = left + max(2, HEAT_CELL * len(panel["series"]))
        return Box(panel, left, width, height, 0.5 * longest + 1.5 * medium.line)
    share = 1.2 if kind == "steps" else 0.65  # steps have words beside their bars
    return Box(panel, left, left + medium.panel_width * share, height, 1.5 * medium.line)


def in_bands(boxes: list[Box], width: float) -> list[list[Box]]:
    """Panels side by side. Each band is stretched to the whole width, so that no hole is left."""
    most = max(1, min(3, int(width / max(box.width for box in boxes))))
    if len({box.panel["series"][0]["binding"] for box in boxes}) > 1 or len(boxes) == 4:
        most = min(most, 2)  # which keeps a scenario's two bindings together
    bands: list[list[Box]] = []
    for box in boxes:
        heights = [each.height for each in [box, *(bands[-1] if bands else [])]]
        if bands and len(bands[-1]) < most and max(heights) < 1.5 * min(heights) + 1:
            bands[-1].append(box)
        else:
            bands.append([box])
    return bands


def legend_of(chart: Json, looks: Looks) -> dict[str, Any]:
    all_series = in_order(series for panel in chart["panels"] for series in panel["series"])
    if chart["kind"] in ("heat", "bars", "means", "steps"):
        return {}
    looks.choose_dashes(all_series)
    # The space keeps matplotlib from dropping a name that starts with an underscore.
    return {f" {name_of(series)}": Line2D([], [], **{
        **(looks.marker(series) if chart["kind"] != "curves" else {}),
        **(looks.line(series) if chart["kind"] in ("lines", "curves") else {}),
    }) for series in all_series}


class Page:
    """Grows downwards. Its height is known only at the end, so all is placed from the top."""

    def __init__(self, width: float, medium: Medium) -> None:
        self.medium, self.width = medium, width
        self.margin = 0.02 if medium.is_paper else 0.15
        self.used = self.margin
        self.texts: list[tuple[float, float, str, Json]] = []
        self.panels: list[tuple[Json, tuple[float, float, float, float]]] = []

    def write(self, text: str, left: float, top: float, width: float, **style: Any) -> float:
        """Returns where the text ends."""
        larger = style.get("size", self.medium.type_size) / self.medium.type_size
        text = self.medium.wrap(text, width / larger / (BOLD if "weight" in style else 1))
        self.texts.append((left, top, text, style))
        return top + float(larger) * self.medium.height_of(text)

    def add_text(self, text: str, **style: Any) -> None:
        self.used = self.write(text, self.margin, self.used, self.width - 2 * self.margin, **style)

    def add_band(self, chart: Json, band: list[Box]) -> None:
        medium, share = self.medium, (self.width - self.margin) / len(band)
        starts = [self.margin + index * share for index in range(len(band))]
        top = start = self.used + 0.5 * medium.line
        for box, left in zip(band, starts):
            left += box.left * (chart["kind"] in panels.DRAW and not medium.is_paper)
            title = shorten(box.panel["title"], 100)
            if medium.is_paper and chart["is_only_panel"]:
                title = ""
            room = share - (left - self.margin) % share - self.margin
            end = self.write(title, left, start, room, weight="bold")
            top = max(top, self.write(box.panel.get("note", ""), left, end, room, color=GREY))
        top += 0.3 * medium.line
        height = max(box.height for box in band)
        label = chart["place_label" if chart["kind"] in panels.DRAW else "value_label"]
        label = "" if chart["kind"] == "heat" else label
        for box, left in zip(band, starts):
            width = share - box.left - medium.width_of("100k") / 2 - self.margin / 2
            self.panels.append((box.panel, (left + box.left, top, width, height)))
            label, room = shorten(label, 100), share - self.margin
            half = min(medium.width_of(label), room) / 2
            middle = min(left + box.left + width / 2, left + room - half)
            self.used = max(self.used,
                            self.write(label, middle, top + height + box.below, room, ha="center"))


def draw(chart: Json, looks: Looks) -> Any:
    medium, kind = looks.medium, chart["kind"]
    for panel in chart["panels"] if kind in ("lines", "dots", "intervals") else ():
        by_cost = kind == "dots" and not isinstance(panel["series"][0]["points"][0]["at"], str)
        take_off_scale(panel, "at" if by_cost else "value", chart["higher_is_better"],
                       kind == "intervals")
    share_scales(chart["panels"])
    boxes = [box_of(chart, panel, medium) for panel in chart["panels"]]
    bands, legend = in_bands(boxes, medium.width), legend_of(chart, looks)
    width = medium.width if medium.is_paper or len(bands) < len(boxes) else LONE_PANEL_WIDTH
    page = Page(width if medium.is_paper else max(width, *(box.width for box in boxes)), medium)
    if not medium.is_paper:
        page.add_text(chart["title"] + f": {chart['value_label']}" * (kind == "heat"),
                      size=12, weight="bold")
        page.add_text(chart["caption"], color=GREY)

    handle = 2.8 if kind in ("lines", "curves") else 1
    entry = max(map(medium.width_of, legend), default=0) + (handle + 1) * medium.type_size / 72
    legend_rows = math.ceil(len(legend) / max(1, int((page.width - page.margin) / entry)))
    legend_top = page.used
    page.used += 1.05 * medium.line * legend_rows + 0.03
    for band in bands:
        page.add_band(chart, band)

    width, height = page.width, page.used + page.margin
    figure = Figure((width, height))
    for left, top, text, style in page.texts:
        figure.text(left / width, 1 - top / height, text, va="top", **style)
    if legend:
        figure.legend(legend.values(), legend.keys(), ncol=math.ceil(len(legend) / legend_rows),
                      frameon=False, loc="upper left", borderaxespad=0, borderpad=0.2,
                      bbox_to_anchor=(page.margin / width, 1 - legend_top / height),
                      handlelength=handle, handletextpad=0.1, columnspacing=0.8, labelspacing=0.3)
    for panel, (left, top, wide, tall) in page.panels:
        axes = figure.add_axes((left / width, 1 - (top + tall) / height, wide / width,
                                tall / height))
        (panels.DRAW | rows.DRAW)[kind](axes, panel, looks)
        label = chart["value_label" if kind in panels.DRAW else "place_label"]
        axes.set_ylabel(medium.wrap(label, 1.1 * tall))
    return figure
