"""A logarithmic scale that closes up long empty stretches, so that one pool thousands of times
slower than the rest does not flatten them. Positions go on a linear axis."""
import math

LONGEST_GAP = 1.0  # in powers of ten
MARGIN = 0.12
BREAK = 0.15


def short(number: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if number >= size:
            return f"{number / size:.4g}{suffix}"
    return f"{number:.12f}".rstrip("0").rstrip(".")


class Scale:
    """No break falls inside a group of values, where a line through it would show a false slope.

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
