"""The kinds of panel in harness/report/chart.h that have `at` across and `value` up."""
import itertools
import math
from typing import Any

from axis import apply_scale, ends_of, inches_of, on_same_scale, places_of, points_of
from looks import Json, Looks, in_order, shorten
from scale import scale_for, short


class Markers:
    """Moves a marker sideways until it covers none before it."""

    def __init__(self, axes: Any, pitch: float) -> None:
        (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
        width, height = inches_of(axes)
        reach = pitch
        self.across, self.up = reach * (right - left) / width, reach * (top - bottom) / height
        self.left, self.right = left, right
        self.placed: list[tuple[float, float]] = []

    def place(self, x: float, y: float) -> float:
        near = [((other_x - x) / self.across, (other_y - y) / self.up)
                for other_x, other_y in self.placed if abs(other_y - y) < self.up]
        steps = (sign * count / 4 for count in range(17) for sign in (1, -1))
        step = next((step for step in steps if self.left <= x + step * self.across <= self.right
                     and all(math.dist((step, 0), other) >= 0.99 for other in near)), 0)
        self.placed.append((x + step * self.across, y))
        return self.placed[-1][0]


def place_across(axes: Any, panel: Json, looks: Looks, joined: bool) -> dict[Any, float]:
    places = places_of(on_same_scale(panel))
    if isinstance(places[0], str):
        axes.set_xticks(range(len(places)), [shorten(place, 16) for place in places])
        axes.set_xlim(-0.5, len(places) - 0.5)
        for index in range(1, 0 if joined else len(places), 2):
            axes.axvspan(index - 0.5, index + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        return {place: float(index) for index, place in enumerate(places)}
    scale = scale_for([places] if joined else [[place] for place in places], from_zero=not joined)
    ends_first = [min(places), max(places), *sorted(places)]
    apply_scale(axes, "x", scale, looks.medium, ends_first if joined else ())
    if joined:  # room for markers to make way
        axes.set_xlim(-0.03 * scale.length, 1.03 * scale.length)
    return {place: scale.position(place) for place in places}


def draw_points(axes: Any, panel: Json, looks: Looks, joined: bool) -> None:
    across = place_across(axes, panel, looks, joined)
    scale = scale_for([[end for point in series["points"] for end in ends_of(point)]
                       for series in on_same_scale(panel)["series"]], from_zero=True)
    apply_scale(axes, "y", scale, looks.medium)
    markers = Markers(axes, looks.medium.marker_pitch)
    for index, series in enumerate(in_order(panel["series"])):
        points = sorted(series["points"], key=lambda point: across[point["at"]])
        in_columns = not joined and isinstance(points[0]["at"], str)
        shift = 0.8 * ((index + 0.5) / len(panel["series"]) - 0.5) * in_columns
        xs = [across[point["at"]] + shift for point in points]
        ys = [scale.position(point["value"]) for point in points]
        moved = list(itertools.starmap(markers.place, zip(xs, ys)))
        look = looks.marker(series)
        if joined:
            axes.plot(xs, ys, **looks.line(series))
        lows, highs = zip(*(map(scale.position, ends_of(point)) for point in points))
        axes.vlines(moved, lows, highs, color=look["color"], linewidth=0.9)
        if moved != xs:
            axes.hlines(ys, xs, moved, color=look["color"], linewidth=0.5)
        axes.plot(moved, ys, clip_on=False, zorder=3, **look)


def draw_lines(axes: Any, panel: Json, looks: Looks) -> None:
    draw_points(axes, panel, looks, joined=True)


def draw_dots(axes: Any, panel: Json, looks: Looks) -> None:
    draw_points(axes, panel, looks, joined=False)


def draw_curves(axes: Any, panel: Json, looks: Looks) -> None:
    for series in in_order(panel["series"]):
        axes.plot(*zip(*((point["at"], point["value"]) for point in series["points"])),
                  linewidth=1, **looks.line(series))
    axes.set_xlim(left=0)
    axes.set_ylim(bottom=min(0, *(point["value"] for point in points_of(panel))))
    for axis in axes.xaxis, axes.yaxis:
        axis.get_major_locator().set_params(nbins=4, integer=True, steps=[1, 2, 5, 10])
        axis.set_major_formatter(lambda number, _: short(number))
    axes.grid(axis="y")


DRAW = {"lines": draw_lines, "dots": draw_dots, "curves": draw_curves}
