"""A slot machine as a value. Symbols are numbered by their place in `Machine.symbols`.

Chances are counted in whole numbers, as on a PAR sheet. The *cycle* is the number of equally
likely results of a reel or of all reels, and an event's *weight* is how many of them give it.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import NamedTuple, TypeAlias

from housemath._core.formatting import count_text
from housemath._core.messages import msg

CellScore: TypeAlias = Callable[[int, int], int]  # A number for a cell, from its row and symbol.
NO_SYMBOL = -1  # The number of a wild or a scatter that the machine does not have.


class Cells(NamedTuple):
    """A reel whose cells are drawn independently. The weights are in the file's order."""

    weights: Mapping[int, int]

    def counts(self) -> Mapping[int, int]:
        return self.weights

    def cycle(self, rows: int) -> int:
        return int(sum(self.weights.values()) ** rows)

    def tally(self, rows: int, score: CellScore) -> Counter[int]:
        """The weight of each sum of `score` over the reel's visible cells."""
        sums = Counter({0: 1})
        for row in range(rows):
            cell: Counter[int] = Counter()
            for symbol, weight in self.weights.items():
                cell[score(row, symbol)] += weight
            sums = _convolve(sums, cell)
        return sums


class Strip(NamedTuple):
    """A reel that shows consecutive stops of a strip, which wraps around."""

    stops: tuple[int, ...]

    def counts(self) -> Mapping[int, int]:
        return Counter(self.stops)

    def cycle(self, rows: int) -> int:
        return len(self.stops)

    def tally(self, rows: int, score: CellScore) -> Counter[int]:
        symbols, scores_by_row = set(self.stops), []
        for row in range(rows):
            top = row % len(self.stops)
            scores = {symbol: score(row, symbol) for symbol in symbols}
            scores_by_row.append(map(scores.__getitem__, self.stops[top:] + self.stops[:top]))
        return Counter(map(sum, zip(*scores_by_row, strict=True)))

    def windows(self, rows: int) -> Counter[tuple[int, ...]]:
        """The weight of each column of symbols that the reel can show, top first."""
        repeated = self.stops * rows
        return Counter(repeated[top : top + rows] for top in range(len(self.stops)))


Reel: TypeAlias = Cells | Strip
Reels: TypeAlias = tuple[Reel, ...]


class Machine(NamedTuple):
    """A slot file's content. Pays and awards have an entry for every count from 0."""

    name: str
    rows: int
    symbols: tuple[str, ...]
    base: Reels  # The reels of the paid spin.
    free: Reels  # The reels of free spins: the same, unless `has_free_reels`.
    has_free_reels: bool
    lines: tuple[tuple[int, ...], ...]  # The row on each reel. Empty if the machine pays by ways.
    pays: tuple[tuple[Fraction, ...], ...]  # By symbol and run length, as the file gives them.
    wild: int
    wild_multiplier: Fraction
    scatter: int
    scatter_pays: tuple[Fraction, ...]  # By the number of scatters, times the total bet.
    free_spins: tuple[int, ...]  # The award of free spins, by the number of scatters.
    multiplier: Fraction  # On every win in free spins.
    cap: Fraction | None  # The most that a round pays, times the total bet.
    files: tuple[Path, ...]  # The slot file, and those that hold its strips.

    @property
    def reels(self) -> int:
        return len(self.base)

    @property
    def layout(self) -> str:
        """In words: "5 reels, 3 rows and 20 lines"."""
        ways = count_text(self.rows**self.reels, "way", "ways")
        paths = count_text(len(self.lines), "line", "lines") if self.lines else ways
        return msg(
            "{reels}, {rows} and {paths}",
            reels=count_text(self.reels, "reel", "reels"),
            rows=count_text(self.rows, "row", "rows"),
            paths=paths,
        )

    @property
    def paying(self) -> list[int]:
        """The symbols that pay for some run."""
        return [symbol for symbol, pays in enumerate(self.pays) if any(pays)]

    def pay(self, symbol: int, run: int, with_wild: bool = False) -> Fraction:
        """What one line or one way pays in a paid spin, times the total bet."""
        pay = self.pays[symbol][run] / (len(self.lines) or 1)
        return pay * self.wild_multiplier if with_wild and symbol != self.wild else pay

    def all_pays(self) -> list[Fraction]:
        """Every `pay`: by symbol, then by run, then without and with a wild."""
        entries = product(range(len(self.symbols)), range(self.reels + 1), (False, True))
        return [self.pay(*entry) for entry in entries]

    def unit(self) -> int:
        """The number of *units* in the total bet, chosen so that every pay is whole in units."""
        pays = {*self.scatter_pays, *self.all_pays()}
        pays |= {pay * self.multiplier for pay in pays} | {self.cap or Fraction(1)}
        return math.lcm(*(pay.denominator for pay in pays))

    def cycle(self, reels: Reels) -> int:
        return math.prod(reel.cycle(self.rows) for reel in reels)

    def scatter_weights(self, reels: Reels) -> Counter[int]:
        """The weight of each number of scatters in the window."""
        weights = Counter({0: 1})
        for reel in reels:
            weights = _convolve(weights, reel.tally(self.rows, lambda _, s: int(s == self.scatter)))
        return weights

    def scatter_mean(self, reels: Reels, by_count: Sequence[Fraction | int]) -> Fraction:
        """The mean in one spin of a value that is listed by the number of scatters."""
        weights = self.scatter_weights(reels) if any(by_count) else Counter()
        return Fraction(sum(by_count[count] * n for count, n in weights.items()), self.cycle(reels))

    def mean_award(self, reels: Reels) -> Fraction:
        """The mean number of free spins that one spin awards."""
        return self.scatter_mean(reels, self.free_spins)

    def mean_free_spins(self) -> Fraction:
        """The mean number of free spins in a round. Retriggers make it a geometric series."""
        return self.mean_award(self.base) / (1 - self.mean_award(self.free))


def _convolve(left: Mapping[int, int], right: Mapping[int, int]) -> Counter[int]:
    """The weight of each sum of two independent numbers."""
    sums: Counter[int] = Counter()
    for a, left_weight in left.items():
        for b, right_weight in right.items():
            sums[a + b] += left_weight * right_weight
    return sums
