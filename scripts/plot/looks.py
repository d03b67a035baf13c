"""How each contender looks: a colour and a marker for the pool, filled and solid when inline."""
import itertools
from typing import Any, Iterable

Json = dict[str, Any]

KNOWN = {
    "baseline": ("#0072b2", "o"), "dedup": ("#e69f00", "s"), "protected": ("#b2182b", "X"),
    "guarded": ("#cc79a7", "P"), "flat": ("#009e73", "D"), "vector": ("#56b4e9", "^"),
    "gnustep": ("#8c564b", "v"), "talloc": ("#6a3d9a", "<"), "apr": ("#999900", ">"),
    "none": ("#888888", "h"),
}
SPARE_COLOURS = ["#000000", "#ff5500", "#e7298a", "#00c5c5", "#66cc00", "#1a1aff", "#004d40",
                 "#b388ff", "#d4a373", "#37474f", "#ff8a80"]
SPARE_MARKERS = "pd*8"


def shorten(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[:most // 2]}…{text[1 - most // 2:]}"


def name_of(series: Json) -> str:
    floor = " (floor, not a pool)" if series["floor"] else ""
    return shorten(series["pool"]) + floor


def in_order(all_series: Iterable[Json]) -> list[Json]:
    return sorted(all_series, key=lambda each: (each["floor"], each["pool"], each["binding"]))


class Looks:
    def __init__(self, pools: Iterable[str]) -> None:
        spare = zip(itertools.cycle(SPARE_COLOURS), itertools.cycle(SPARE_MARKERS))
        self.pools = {pool: KNOWN.get(pool) or next(spare) for pool in sorted(set(pools))}

    def of(self, series: Json, joined: bool) -> Json:
        colour, marker = self.pools[series["pool"]]
        return {"color": colour, "marker": marker, **binding_look(series["binding"], joined)}


def binding_look(binding: str, joined: bool) -> Json:
    if binding == "inline":
        return {"linestyle": "-" if joined else "none"}
    return {"linestyle": "--" if joined else "none", "markerfacecolor": "none"}
