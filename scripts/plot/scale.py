"""Scales, which turn values into positions on a linear axis from 0 to their `length`."""
import math
from typing import Sequence

from matplotlib.ticker import MaxNLocator  # type: ignore

LINEAR_UP_TO = 10  # the largest value over the smallest
LONGEST_GAP = 1.0  # in powers of ten
MARGIN = 0.1
BREAK = 0.15
OUTLIER_ZOOM = 0.5  # of every stretch but the one with the most in it


def short(number: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if number >= size and round(number, 6) % (size / 10) == 0:
            return f"{number / size:g}{suffix}"
    return f"{number:.12f}".rstrip("0").rstrip(".")


class LinearScale:
    length = 1.0

    def __init__(self, values: list[float], from_zero: bool) -> None:
        low, high = min(values + [0] * from_zero), max(values)
        margin = 0.07 * (high - low) or 0.05 * abs(high) or 1
        self.low, self.high = low - margin * (not from_zero or min(values) <= 0), high + margin

    def position(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def breaks(self) -> list[tuple[float, float]]:
        return []

    def round_numbers(self, most: int) -> list[float]:
        ticks = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        return [round(tick, 12) + 0.0 for tick in ticks if self.low <= tick <= self.high]


class LogScale:
    """Closes up long empty stretches, so that a far value does not flatten the rest. No break falls
    inside a group of values, where a line through it would show a false slope.

    `stretches` are the ranges of logarithms in use. Zero has one of its own, below them.
    """

    def __init__(self, groups: list[list[float]]) -> None:
        logs = [[math.log10(value) for value in group if value > 0] for group in groups]
        spans = sorted((min(group) - MARGIN, max(group) + MARGIN) for group in logs if group)
        has_zero = any(0 in group for group in groups)
        self.zero = min(spans, default=[0])[0] - 10 if has_zero else None
        self.stretches = [] if self.zero is None else [(self.zero - MARGIN, self.zero + MARGIN)]
        for low, high in spans:
            if self.stretches and low - self.stretches[-1][1] < LONGEST_GAP:
                low, reached = self.stretches.pop()
                high = max(high, reached)
            self.stretches.append((low, high))
        fullest = max(self.stretches, key=lambda stretch: sum(
            stretch[0] <= low <= stretch[1] for low, _ in spans))
        self.zooms = [1 if stretch == fullest else OUTLIER_ZOOM for stretch in self.stretches]
        self.starts = [0.0]
        for (low, high), zoom in zip(self.stretches, self.zooms):
            self.starts.append(self.starts[-1] + (high - low) * zoom + BREAK)
        self.length = self.starts[-1] - BREAK

    def position(self, value: float) -> float:
        log = math.log10(value) if value > 0 else self.zero or 0
        index = sum(low - BREAK <= log for low, _ in self.stretches[1:])
        return self.starts[index] + (log - self.stretches[index][0]) * self.zooms[index]

    def breaks(self) -> list[tuple[float, float]]:
        return [(start - BREAK * 0.8, start - BREAK * 0.2) for start in self.starts[1:-1]]

    def round_numbers(self, _: int) -> list[float]:
        """The roundest first."""
        return [0.0] * (self.zero is not None) + [
            digit * 10.0 ** power for digit in (1, 2, 5, 3, 1.5, 7, 4, 6, 8, 1.2)
            for low, high in self.stretches[self.zero is not None:]
            for power in sorted(range(math.floor(low), math.ceil(high)), key=abs)
            if low <= math.log10(digit) + power <= high]


Scale = LinearScale | LogScale


def scale_for(groups: list[list[float]], from_zero: bool = False) -> Scale:
    values = [value for group in groups for value in group]
    smallest = min((value for value in values if value), default=0)
    if smallest < 0 or max(values) <= LINEAR_UP_TO * smallest:
        return LinearScale(values, from_zero)
    return LogScale(groups)


def ticks_of(scale: Scale, most: int, candidates: Sequence[float] = ()) -> list[float]:
    """Each candidate that is far enough from those before it."""
    chosen: list[float] = []
    for value in candidates or scale.round_numbers(most):
        if all(abs(scale.position(value) - scale.position(other)) >= 0.999 * scale.length / most
               for other in chosen):
            chosen.append(value)
    return sorted(chosen)
