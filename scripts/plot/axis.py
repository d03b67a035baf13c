"""What the kinds of panel share: their points, their axes, and what is left off those."""
import statistics
from typing import Any, Sequence

from looks import Json, Medium, name_of
from scale import Scale, short, ticks_of

OFF_SCALE = 30  # times worse than the next pool


def points_of(panel: Json) -> list[Json]:
    return [point for series in panel["series"] for point in series["points"]]


def places_of(panel: Json) -> list[Any]:
    fullest_first = sorted(panel["series"], key=lambda series: -len(series["points"]))
    return list(dict.fromkeys(point["at"] for point in points_of({"series": fullest_first})))


def ends_of(point: Json) -> list[float]:
    return [point.get("low", point["value"]), point.get("high", point["value"])]


def inches_of(axes: Any) -> tuple[float, float]:
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi


def apply_scale(axes: Any, name: str, scale: Scale, medium: Medium,
                candidates: Sequence[float] = ()) -> None:
    width, height = inches_of(axes)
    longest = max(medium.width_of(short(tick)) for tick in candidates or ticks_of(scale, 8) or [0])
    room = width / (longest + medium.line * (0.3 if candidates else 1))
    most = max(4, int(room if name == "x" else height / (1.5 * medium.line)))
    ticks = ticks_of(scale, most if candidates else min(most, 10), candidates)
    getattr(axes, f"set_{name}lim")(0, scale.length)
    getattr(axes, f"set_{name}ticks")([scale.position(tick) for tick in ticks],
                                      [short(tick) for tick in ticks])
    axes.grid(axis=name)
    for low, high in scale.breaks():
        span = axes.axvspan if name == "x" else axes.axhspan
        span(low, high, facecolor="white", edgecolor="#aaaaaa", hatch="////", linewidth=0)


def far_behind(panel: Json, key: str, higher_is_better: bool, reference: int = 0) -> list[Json]:
    """The few series that would flatten all others. `reference` counts a line at 1 as one."""
    def badness(series: Json) -> float:
        typical: float = statistics.median(point[key] for point in series["points"])
        return 1 / typical if higher_is_better and typical else typical

    ranked = sorted((each for each in panel["series"] if not each["floor"]), key=badness)
    for kept in range((len(ranked) - reference) // 2 + 1, len(ranked)):
        nearest = max([badness(each) for each in ranked[:kept]] + [1] * reference)
        if 0 < OFF_SCALE * nearest < badness(ranked[kept]):
            return ranked[kept:]
    return []


def rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.10g}"


def take_off_scale(panel: Json, key: str, higher_is_better: bool, is_ratio: bool) -> None:
    """Moves such series into the panel's "note", which gives their range in words."""
    ranges = []
    for series in far_behind(panel, key, higher_is_better, is_ratio):
        panel["series"].remove(series)
        values = [1 / point[key] if is_ratio else point[key] for point in series["points"]]
        ends = dict.fromkeys(rounded(end) + "x" * is_ratio for end in (min(values), max(values)))
        words = f"{'cost ' * (key == 'at')}{' to '.join(ends)}{' slower' * is_ratio}"
        ranges.append(f"{name_of(series)}, {words}")
    panel["note"] = f"Off the scale: {'; '.join(ranges)}" if ranges else ""


def share_scales(all_panels: list[Json]) -> None:
    """Gives each panel its "siblings": itself, and the same scenario in the other binding."""
    by_scenario: dict[str, list[Json]] = {}
    for panel in all_panels:
        panel["siblings"] = by_scenario.setdefault(panel["title"].rpartition(", ")[0], [])
        panel["siblings"].append(panel)


def on_same_scale(panel: Json) -> Json:
    """A panel with the series of all its siblings."""
    return {"series": [series for each in panel["siblings"] for series in each["series"]]}
