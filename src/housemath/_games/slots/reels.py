"""What is random in a slot: its reels, and numbers that are drawn by weight.

Chances are counted in whole numbers, as on a PAR sheet. The *cycle* is the number of equally
likely results of a reel or of all reels, and an event's *weight* is how many of them give it.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple, TypeAlias

SymbolScore: TypeAlias = Callable[[int], int]


class Drawn(NamedTuple):
    """A number that is drawn by weight. A plain number has one value, and takes no draw."""

    values: tuple[Fraction, ...]
    weights: tuple[int, ...]

    @classmethod
    def plain(cls, value: Fraction | int) -> "Drawn":
        return cls((Fraction(value),), (1,))

    @property
    def is_plain(self) -> bool:
        return len(self.values) == 1

    @property
    def denominator(self) -> int:
        """The least number that makes every value whole."""
        return math.lcm(*(value.denominator for value in self.values))

    def items(self) -> Iterator[tuple[Fraction, int]]:
        return zip(self.values, self.weights, strict=True)

    def mean(self, power: int = 1) -> Fraction:
        return Fraction(sum(value**power * n for value, n in self.items()), sum(self.weights))


ONE = Drawn.plain(1)


class Cells(NamedTuple):
    """A reel whose cells are drawn independently. The symbols are in the file's order."""

    symbols: tuple[int, ...]
    weights: tuple[int, ...]

    @classmethod
    def of(cls, weights: Mapping[int, int]) -> "Cells":
        return cls(tuple(weights), tuple(weights.values()))

    def counts(self) -> Mapping[int, int]:
        return dict(zip(self.symbols, self.weights, strict=True))

    def cycle(self, rows: int) -> int:
        return int(sum(self.weights) ** rows)

    def tally(self, rows: int, score: SymbolScore) -> Counter[int]:
        """The weight of each sum of `score` over the reel's visible cells."""
        cell = weights_of((score(symbol), n) for symbol, n in self.counts().items())
        return convolve([cell] * rows)


class Strip(NamedTuple):
    """A reel that shows consecutive stops of a strip, which wraps around."""

    stops: tuple[int, ...]

    def counts(self) -> Mapping[int, int]:
        return Counter(self.stops)

    def cycle(self, rows: int) -> int:
        return len(self.stops)

    def tally(self, rows: int, score: SymbolScore) -> Counter[int]:
        scores = Strip(tuple(map(score, self.stops)))
        return weights_of((sum(window), n) for window, n in scores.windows(rows).items())

    def windows(self, rows: int) -> Counter[tuple[int, ...]]:
        """The weight of each column of symbols that the reel can show, top first."""
        repeated = self.stops * (rows // len(self.stops) + 2)
        return Counter(repeated[top : top + rows] for top in range(len(self.stops)))


Reel: TypeAlias = Cells | Strip
Reels: TypeAlias = tuple[Reel, ...]


def weights_of(pairs: Iterable[tuple[int, int]]) -> Counter[int]:
    """The total weight of each number, from pairs of a number and a weight."""
    totals: dict[int, int] = {}  # Quicker to add to than a `Counter`.
    for number, weight in pairs:
        totals[number] = totals.get(number, 0) + weight
    return Counter(totals)


def convolve(parts: Iterable[Mapping[int, int]]) -> Counter[int]:
    """The weight of each sum of some independent numbers."""
    sums = Counter({0: 1})
    for part in parts:
        sums = weights_of((a + b, m * n) for a, m in sums.items() for b, n in part.items())
    return sums
