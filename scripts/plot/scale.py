"""A logarithmic scale that closes up long empty stretches, so that one pool thousands of times
slower than the rest does not flatten them. Positions go on a linear axis."""
import math
from typing import Iterable

LONGEST_GAP = 1.5  # in powers of ten
MARGIN = 0.12
BREAK = 0.15


def short(number: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if number >= size:
            return f"{number / size:.4g}{suffix}"
    return f"{number:.12f}".rstrip("0").rstrip(".")


class Scale:
    """`stretches` are the ranges of logarithms in use. Zero has one of its own, below them."""

    def __init__(self, values: Iterable[float], may_break: bool = True) -> None:
        distinct = set(values)
        logs = sorted(math.log10(value) for value in distinct if value > 0)
        self.zero = min(logs, default=0) - 10 if min(distinct) <= 0 else None
        self.stretches = [] if self.zero is None else [(self.zero - 0.05, self.zero + 0.05)]
        start = 0
        for end in range(1, len(logs) + 1):
            if end == len(logs) or (may_break and logs[end] - logs[end - 1] > LONGEST_GAP):
                self.stretches.append((logs[start] - MARGIN, logs[end - 1] + MARGIN))
                start = end
        self.starts = [0.0]
        for low, high in self.stretches:
            self.starts.append(self.starts[-1] + high - low + BREAK)
        self.length = self.starts[-1] - BREAK

    def position(self, value: float) -> float:
        log = math.log10(value) if value > 0 else self.zero or 0
        index = sum(low <= log for low, _ in self.stretches[1:])
        return self.starts[index] + log - self.stretches[index][0]

    def breaks(self) -> list[tuple[float, float]]:
        return [(start - BREAK * 0.8, start - BREAK * 0.2) for start in self.starts[1:-1]]

    def ticks(self, most: int) -> list[float]:
        """Round numbers, the roundest first, each far enough from those already chosen."""
        chosen: list[float] = [] if self.zero is None else [0]
        for digit in 1, 2, 5, 3, 1.5, 7, 4:
            for low, high in self.stretches[self.zero is not None:]:
                for power in sorted(range(math.floor(low), math.ceil(high)), key=abs):
                    value = digit * 10.0 ** power
                    if low <= math.log10(value) <= high and all(
                            abs(self.position(value) - self.position(other)) > self.length / most
                            for other in chosen):
                        chosen.append(value)
        return sorted(chosen)
