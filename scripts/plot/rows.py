"""The kinds of panel in harness/report/chart.h that have a row for each category."""
import collections
import itertools
import math
from typing import Any, Iterator

from matplotlib.markers import CARETLEFTBASE, CARETRIGHTBASE  # type: ignore

from axis import apply_scale, ends_of, far_behind, inches_of, on_same_scale, places_of, points_of
from looks import BOLD, Json, Looks, Medium, in_order, name_of, shorten
from scale import LinearScale, Scale, scale_for, short

HEAT_RANGE = 3  # doublings from white to the deepest colour
ROUNDS_SHOWN = 0.98  # the share that the axis must hold


def row_labels(kind: str, panel: Json, medium: Medium) -> dict[str, str]:
    widest = min(0.42 * medium.width, 1.9 if kind == "steps" else 2.3)
    return {row: medium.wrap(shorten(row, 60), widest) for row in places_of(panel)}


def row_heights(kind: str, panel: Json, medium: Medium) -> dict[str, float]:
    """Each is tall enough for its label, and for its markers one above the other."""
    counts = collections.Counter(point["at"] for point in points_of(panel))
    least = medium.line * {"heat": 1.9, "means": 1.3 if medium.is_paper else 1.6,
                           "steps": 2.6 if medium.is_paper else 3}.get(kind, 1)
    return {row: max(least, medium.height_of(label),
                     (counts[row] + 0.4) * medium.marker_pitch * (kind in ("intervals", "rounds")))
            for row, label in row_labels(kind, panel, medium).items()}


def label_rows(axes: Any, kind: str, panel: Json, medium: Medium) -> dict[str, tuple[float, float]]:
    """Returns where each row starts and ends."""
    heights = row_heights(kind, panel, medium)
    edges = [0, *itertools.accumulate(heights.values())]
    spans = dict(zip(heights, itertools.pairwise(edges)))
    axes.set_yticks([sum(span) / 2 for span in spans.values()],
                    list(row_labels(kind, panel, medium).values()))
    axes.set_ylim(edges[-1], 0)
    axes.tick_params(axis="y", length=0)
    for span in list(spans.values())[1::2] if kind not in ("heat", "bars", "steps") else ():
        axes.axhspan(*span, color="#f3f3f3", linewidth=0, zorder=0)
    return spans


def stacked(axes: Any, kind: str, panel: Json,
            medium: Medium) -> Iterator[tuple[Json, list[float]]]:
    """Each series, with the height of each of its points."""
    spans = label_rows(axes, kind, panel, medium)
    counts = collections.Counter(point["at"] for point in points_of(panel))
    above: collections.Counter[str] = collections.Counter()
    for series in in_order(panel["series"]):
        rows = [point["at"] for point in series["points"]]
        yield series, [spans[row][0] + (spans[row][1] - spans[row][0])
                       * (above[row] + 0.7) / (counts[row] + 0.4) for row in rows]
        above.update(rows)


def apply_ratio_scale(axes: Any, scale: Scale, medium: Medium) -> None:
    apply_scale(axes, "x", scale, medium)
    axes.axvline(scale.position(1), color="#444444", linewidth=0.8, zorder=1)


def ratio_scale(all_series: list[Json]) -> Scale:
    return scale_for([[1.0]] + [ends_of(point) for point in points_of({"series": all_series})])


def draw_ratios(axes: Any, series: Json, heights: list[float], scale: Scale, looks: Looks) -> None:
    points, look = series["points"], looks.marker(series)
    lows, highs = zip(*(map(scale.position, ends_of(point)) for point in points))
    axes.hlines(heights, lows, highs, color=look["color"])
    for has_interval in {"low" in point for point in points}:
        marks = [(scale.position(point["value"]), y) for point, y in zip(points, heights)
                 if ("low" in point) == has_interval]
        axes.plot(*zip(*marks), alpha=1 if has_interval else 0.35, **look)


def draw_intervals(axes: Any, panel: Json, looks: Looks) -> None:
    scale = ratio_scale(on_same_scale(panel)["series"])
    apply_ratio_scale(axes, scale, looks.medium)
    for series, heights in stacked(axes, "intervals", panel, looks.medium):
        draw_ratios(axes, series, heights, scale, looks)


def draw_means(axes: Any, panel: Json, looks: Looks) -> None:
    behind = [series for each in panel["siblings"] for series in far_behind(each, "value", True)]
    scale = ratio_scale([each for each in on_same_scale(panel)["series"] if each not in behind])
    apply_ratio_scale(axes, scale, looks.medium)
    width = inches_of(axes)[0]
    for series, heights in stacked(axes, "means", panel, looks.medium):
        point = series["points"][0]
        if series in behind:
            left = right = 0.02 * scale.length
            axes.plot(left, heights[0], **{**looks.marker(series), "marker": CARETLEFTBASE})
        else:
            left, right = map(scale.position, ends_of(point))
            draw_ratios(axes, series, heights, scale, looks)
        room_after = (1 - right / scale.length) * width - looks.medium.width_of(point["text"])
        after = room_after > 0.05 or left < scale.length - right
        axes.annotate(point["text"], (right if after else left, heights[0]),
                      (6 if after else -6, 0), textcoords="offset points",
                      ha="left" if after else "right", va="center",
                      bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5})


def draw_rounds(axes: Any, panel: Json, looks: Looks) -> None:
    values = sorted(value for point in points_of(on_same_scale(panel)) for value in point["rounds"])
    beyond = int(len(values) * (1 - ROUNDS_SHOWN) / 2)
    scale = LinearScale([1, values[beyond], values[-1 - beyond]], from_zero=False)
    apply_ratio_scale(axes, scale, looks.medium)
    for series, heights in stacked(axes, "rounds", panel, looks.medium):
        look = looks.marker(series)
        marks: dict[Any, list[tuple[float, float]]] = collections.defaultdict(list)
        for point, y in zip(series["points"], heights):
            for x in map(scale.position, point["rounds"]):
                marker = CARETLEFTBASE if x < 0 else CARETRIGHTBASE if x > 1 else "|"
                marks[marker].append((min(max(x, 0), 1), y))
        for marker, places in marks.items():
            axes.plot(*zip(*places), clip_on=False, alpha=0.7,
                      **{**look, "marker": marker, "markeredgewidth": 0.8})
        axes.plot([-0.05] * len(heights), heights, clip_on=False, **look)  # whose they are
    axes.set_xlim(-0.08, 1)


def draw_heat(axes: Any, panel: Json, looks: Looks) -> None:
    spans, columns = label_rows(axes, "heat", panel, looks.medium), in_order(panel["series"])
    doublings = {row: [math.nan] * len(columns) for row in spans}
    for column, series in enumerate(columns):
        for point in series["points"]:
            text = point["text"]
            depth = 0 if text.startswith("~") or series["floor"] else math.log2(point["value"])
            doublings[point["at"]][column] = depth
            axes.text(column, sum(spans[point["at"]]) / 2, text.replace(" ", "\n"), ha="center",
                      va="center", size=7, linespacing=1,
                      color="white" if abs(depth) > 0.6 * HEAT_RANGE else "black")
    axes.pcolormesh([column - 0.5 for column in range(len(columns) + 1)],
                    [0, *(end for _, end in spans.values())], list(doublings.values()), cmap="RdBu",
                    vmin=-HEAT_RANGE, vmax=HEAT_RANGE, edgecolors="white", linewidth=0.5)
    axes.set_xticks(range(len(columns)), [name_of(each) for each in columns], rotation=30,
                    ha="right", rotation_mode="anchor")
    axes.spines[:].set_visible(False)


def draw_bars(axes: Any, panel: Json, looks: Looks) -> None:
    spans = label_rows(axes, "bars", panel, looks.medium)
    points = points_of(panel)
    bars = axes.barh([sum(spans[point["at"]]) / 2 for point in points],
                     [point["value"] for point in points], 0.8 * looks.medium.line, color="#5b7fa6")
    axes.bar_label(bars, fmt="%.3g", padding=2)
    axes.set_xlim(0, 115)


def draw_steps(axes: Any, panel: Json, looks: Looks) -> None:
    medium, points = looks.medium, points_of(panel)
    spans = label_rows(axes, "steps", panel, medium)
    width = inches_of(axes)[0]

    def axis_length_for(point: Json) -> float:
        """That leaves room for its words after its bar."""
        words = max(medium.width_of(point["text"]), BOLD * medium.width_of(point.get("total", "")))
        return ends_of(point)[1] / max(0.2, 1 - (words + 0.1) / width)

    axes.set_xlim(0, max(map(axis_length_for, points_of(on_same_scale(panel)))))
    axes.xaxis.set_major_formatter(lambda number, _: short(number))
    for index, point in enumerate(points):
        y, (low, high) = sum(spans[point["at"]]) / 2, ends_of(point)
        colour = "#9a9a9a" if index == 0 else "#009e73" if point is points[-1] else "#8fcfbb"
        axes.barh(y, point["value"], 1.9 * medium.line, color=colour)
        axes.hlines(y, low, high, color="#222222", linewidth=0.8)
        axes.annotate(point["text"], (high, y), (5, 0), textcoords="offset points",
                      va="bottom" if "total" in point else "center")
        if "total" in point:
            axes.annotate(point["total"], (high, y), (5, -2), textcoords="offset points", va="top",
                          weight="bold")


DRAW = {"intervals": draw_intervals, "means": draw_means, "rounds": draw_rounds,
        "heat": draw_heat, "bars": draw_bars, "steps": draw_steps}
