"""One function for each kind of panel that harness/report/chart.h names."""
import math
from typing import Any

from looks import Json, Looks, in_order, shorten
from scale import Scale, short

HEAT_RANGE = 3  # doublings from white to the deepest colour


def points_of(panel: Json) -> list[Json]:
    return [point for series in panel["series"] for point in series["points"]]


def places_of(panel: Json) -> list[Any]:
    fullest_first = sorted(panel["series"], key=lambda series: -len(series["points"]))
    return list(dict.fromkeys(point["at"] for point in points_of({"series": fullest_first})))


def apply_scale(axes: Any, name: str, scale: Scale, ticks: list[float]) -> None:
    getattr(axes, f"set_{name}lim")(0, scale.length)
    getattr(axes, f"set_{name}ticks")([scale.position(tick) for tick in ticks],
                                      [short(tick) for tick in ticks])
    axes.grid(axis=name)
    for low, high in scale.breaks():
        span = axes.axvspan if name == "x" else axes.axhspan
        span(low, high, facecolor="white", edgecolor="#aaaaaa", hatch="////", linewidth=0)


def label_rows(axes: Any, rows: list[str]) -> None:
    axes.set_yticks(range(len(rows)), [shorten(row) for row in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)


def stripe(span: Any, count: int) -> None:
    for index in range(1, count, 2):
        span(index - 0.5, index + 0.5, color="#f3f3f3", linewidth=0, zorder=0)


def side_by_side(index: int, count: int) -> float:
    return 0.8 * ((index + 0.5) / count - 0.5)


def draw_points(axes: Any, panel: Json, looks: Looks, joined: bool) -> None:
    places = places_of(panel)
    named = isinstance(places[0], str)
    if named:
        across = {place: float(index) for index, place in enumerate(places)}
        axes.set_xticks(range(len(places)), [shorten(place, 16) for place in places])
        axes.set_xlim(-0.5, len(places) - 0.5)
        stripe(axes.axvspan, 0 if joined else len(places))
    else:
        scale = Scale([places] if joined else [[place] for place in places])
        across = {place: scale.position(place) for place in places}
        apply_scale(axes, "x", scale, scale.ticks(10, places) if joined else scale.ticks(7))

    values = Scale([[point["value"] for point in series["points"]] for series in panel["series"]])
    apply_scale(axes, "y", values, values.ticks(12))
    for index, series in enumerate(in_order(panel["series"])):
        shift = side_by_side(index, len(panel["series"])) if named and not joined else 0
        points = sorted((across[point["at"]] + shift, values.position(point["value"]))
                        for point in series["points"])
        axes.plot(*zip(*points), **looks.of(series, joined))


def draw_lines(axes: Any, panel: Json, looks: Looks) -> None:
    draw_points(axes, panel, looks, joined=True)


def draw_dots(axes: Any, panel: Json, looks: Looks) -> None:
    draw_points(axes, panel, looks, joined=False)


def draw_curves(axes: Any, panel: Json, looks: Looks) -> None:
    for series in in_order(panel["series"]):
        axes.plot(*zip(*((point["at"], point["value"]) for point in series["points"])),
                  color=looks.of(series, joined=True)["color"], linewidth=1)
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=min(0, *(point["value"] for point in points_of(panel))))
    for axis in axes.xaxis, axes.yaxis:
        axis.get_major_locator().set_params(nbins=5, integer=True)
        axis.set_major_formatter(lambda number, _: short(number))
    axes.grid(axis="y")


def draw_intervals(axes: Any, panel: Json, looks: Looks) -> None:
    rows = places_of(panel)
    scale = Scale([[1]] + [[point.get(end, point["value"]) for end in ("low", "high")]
                           for point in points_of(panel)])
    apply_scale(axes, "x", scale, scale.ticks(8))
    label_rows(axes, rows)
    axes.axvline(scale.position(1), color="#444444", linewidth=1)
    axes.tick_params(axis="x", labeltop=True)
    stripe(axes.axhspan, len(rows))
    for index, series in enumerate(in_order(panel["series"])):
        points, look = series["points"], looks.of(series, joined=False)
        heights = [rows.index(point["at"]) + side_by_side(index, len(panel["series"]))
                   for point in points]
        low, value, high = ([scale.position(point.get(end, point["value"])) for point in points]
                            for end in ("low", "value", "high"))
        axes.hlines(heights, low, high, color=look["color"])
        for has_interval in {"low" in point for point in points}:
            marks = [(x, y) for x, y, point in zip(value, heights, points)
                     if ("low" in point) == has_interval]
            axes.plot(*zip(*marks), markersize=4, alpha=1 if has_interval else 0.35, **look)


def draw_heat(axes: Any, panel: Json, _: Looks) -> None:
    rows, columns = places_of(panel), in_order(panel["series"])
    doublings = [[math.nan] * len(columns) for _ in rows]
    for column, series in enumerate(columns):
        for point in series["points"]:
            row, text = rows.index(point["at"]), point["text"]
            depth = 0 if text.startswith("~") or series["floor"] else math.log2(point["value"])
            doublings[row][column] = depth
            axes.text(column, row, text, ha="center", va="center", size=7 if len(text) < 7 else 6,
                      color="white" if abs(depth) > 0.6 * HEAT_RANGE else "black")
    axes.pcolormesh([column - 0.5 for column in range(len(columns) + 1)],
                    [row - 0.5 for row in range(len(rows) + 1)], doublings, cmap="RdBu",
                    vmin=-HEAT_RANGE, vmax=HEAT_RANGE, edgecolors="white", linewidth=0.5)
    label_rows(axes, rows)
    names = [f"{shorten(each['pool'], 20)}{' (floor)' * each['floor']}/{each['binding']}"
             for each in columns]
    axes.set_xticks(range(len(columns)), names, rotation=30, ha="right", rotation_mode="anchor")
    axes.spines[:].set_visible(False)


def draw_bars(axes: Any, panel: Json, _: Looks) -> None:
    values = [point["value"] for point in points_of(panel)]
    bars = axes.barh(range(len(values)), values, color="#5b7fa6")
    axes.bar_label(bars, fmt="%.3g", padding=2, size=8)
    axes.set_xlim(0, 105)
    label_rows(axes, [point["at"] for point in points_of(panel)])


DRAW = {"lines": draw_lines, "dots": draw_dots, "curves": draw_curves,
        "intervals": draw_intervals, "heat": draw_heat, "bars": draw_bars}
