"""How a figure looks: its medium, and a colour, marker and dash for each pool."""
import functools
import itertools
from typing import Any, Iterable, NamedTuple

from matplotlib.font_manager import FontProperties  # type: ignore
from matplotlib.textpath import text_to_path  # type: ignore

Json = dict[str, Any]

KNOWN = {
    "baseline": ("#0072b2", "o"), "dedup": ("#e69f00", "s"), "protected": ("#b2182b", "X"),
    "guarded": ("#cc79a7", "P"), "flat": ("#009e73", "D"), "vector": ("#56b4e9", "^"),
    "gnustep": ("#8c564b", "v"), "talloc": ("#6a3d9a", "<"), "apr": ("#999900", ">"),
    "none": ("#888888", "h"),
}
SPARE_COLOURS = ["#000000", "#ff5500", "#e7298a", "#00c5c5", "#66cc00", "#1a1aff", "#004d40",
                 "#b388ff", "#d4a373", "#37474f", "#ff8a80"]
SPARE_MARKERS = "o^sDvP<>Xp"  # drawn hollow, unlike those above
BOLD = 1.15  # how much wider
DASHES = [(), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (8, 2), (3, 1, 1, 1, 1, 1), (2, 2.5)]


class Medium(NamedTuple):
    """Lengths are in inches, and type and markers in points."""

    is_paper: bool
    width: float  # the most that a figure may take
    type_size: float
    marker_size: float
    panel_width: float  # the least
    panel_height: float

    @property
    def line(self) -> float:
        return 1.3 * self.type_size / 72

    @property
    def marker_pitch(self) -> float:
        """How far apart two markers must be. A diamond is the widest."""
        return 1.45 * self.marker_size / 72

    def width_of(self, text: str) -> float:
        return self.type_size * max(map(width_at_one_point, text.split("\n")))

    def wrap(self, text: str, width: float) -> str:
        lines: list[str] = []
        for word in text.split():
            while len(word) > 3 and self.width_of(word) > width:
                word = shorten(word, len(word) - 1)
            if lines and self.width_of(f"{lines[-1]} {word}") <= width:
                word = f"{lines.pop()} {word}"
            lines.append(word)
        return "\n".join(lines)

    def height_of(self, text: str) -> float:
        return self.line * len(text.splitlines())


def medium_for(paper_width: float) -> Medium:
    if paper_width:
        return Medium(True, paper_width, 7, 4, 2.2, 1.35)
    return Medium(False, 11, 9, 5, 3.5, 2.6)


@functools.cache
def width_at_one_point(line: str) -> float:
    size = text_to_path.get_text_width_height_descent(line, FontProperties(size=72), ismath=False)
    return float(size[0]) / 72 / 72


def shorten(text: str, most: int = 40) -> str:
    return text if len(text) <= most else f"{text[:most // 2]}…{text[-((most - 1) // 2):]}"


def name_of(series: Json) -> str:
    return shorten(series["pool"]) + (" (floor)" if series["floor"] else "")


def in_order(all_series: Iterable[Json]) -> list[Json]:
    return sorted(all_series, key=lambda each: (each["floor"], each["pool"]))


class Looks:
    """Markers and dashes differ as well as colours, so that grey tells pools apart too."""

    def __init__(self, pools: Iterable[str], medium: Medium) -> None:
        self.medium = medium
        self.pools: dict[str, Json] = {}
        spare = zip(itertools.cycle(SPARE_COLOURS), itertools.cycle(SPARE_MARKERS))
        for pool in sorted(set(pools)):
            colour, marker = KNOWN.get(pool) or next(spare)
            self.pools[pool] = {"color": colour, "marker": marker,
                                "markerfacecolor": colour if pool in KNOWN else "white",
                                "markeredgewidth": 0.3 if pool in KNOWN else 0.8}
        self.dashes: dict[str, tuple[float, ...]] = {}

    def choose_dashes(self, all_series: Iterable[Json]) -> None:
        """For one figure, since there are fewer dashes than pools."""
        pools = dict.fromkeys(series["pool"] for series in in_order(all_series))
        self.dashes = dict(zip(pools, itertools.cycle(DASHES)))

    def marker(self, series: Json) -> Json:
        return {**self.pools[series["pool"]], "linestyle": "none"}

    def line(self, series: Json) -> Json:
        return {"color": self.pools[series["pool"]]["color"],
                "linestyle": (0, self.dashes[series["pool"]])}
