"""A slot machine as a value. Symbols are numbered by their place in `Machine.symbols`."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeAlias

from housemath._core.formatting import counted

Code: TypeAlias = Callable[[int, int], int]
NONE = -1  # The number of a wild or a scatter that the machine does not have.


class Cells(NamedTuple):
    """A reel whose cells are each drawn alone. The weights are in the file's order."""

    weights: Mapping[int, int]

    def counts(self) -> Mapping[int, int]:
        return self.weights

    def total(self, rows: int) -> int:
        """The number of equally likely ways in which the reel can stop."""
        return int(sum(self.weights.values()) ** rows)

    def tally(self, rows: int, code: Code) -> Counter[int]:
        """The ways to each sum of `code(row, symbol)` over the window."""
        sums = Counter({0: 1})
        for row in range(rows):
            cell: Counter[int] = Counter()
            for symbol, weight in self.weights.items():
                cell[code(row, symbol)] += weight
            sums = convolve(sums, cell)
        return sums


class Strip(NamedTuple):
    """A reel that stops at one place of a strip, which wraps around."""

    stops: tuple[int, ...]

    def counts(self) -> Mapping[int, int]:
        return Counter(self.stops)

    def total(self, rows: int) -> int:
        return len(self.stops)

    def tally(self, rows: int, code: Code) -> Counter[int]:
        symbols, codes = set(self.stops), []
        for row in range(rows):
            top = row % len(self.stops)
            table = {symbol: code(row, symbol) for symbol in symbols}
            codes.append(map(table.__getitem__, self.stops[top:] + self.stops[:top]))
        return Counter(map(sum, zip(*codes, strict=True)))


Reel: TypeAlias = Cells | Strip
Reels: TypeAlias = tuple[Reel, ...]


class Machine(NamedTuple):
    """Each table of pays is indexed by a count, from 0, with the file's gaps filled in."""

    name: str
    rows: int
    symbols: tuple[str, ...]
    base: Reels
    free: Reels
    own_free: bool  # The file gives free spins reels of their own.
    lines: tuple[tuple[int, ...], ...]  # Empty where the machine pays by ways.
    pays: tuple[tuple[Fraction, ...], ...]  # For each symbol: times the line bet, or the total bet.
    wild: int
    wild_multiplier: Fraction
    scatter: int
    scatter_pays: tuple[Fraction, ...]
    free_spins: tuple[int, ...]
    multiplier: Fraction
    cap: Fraction | None
    files: tuple[Path, ...]  # The slot file, and those that hold its strips.

    @property
    def reels(self) -> int:
        return len(self.base)

    @property
    def layout(self) -> str:
        """In words: "5 reels, 3 rows and 20 lines"."""
        ways = counted(self.rows**self.reels, "way")
        paths = counted(len(self.lines), "line") if self.lines else ways
        return f"{counted(self.reels, 'reel')}, {counted(self.rows, 'row')} and {paths}"

    @property
    def paying(self) -> list[int]:
        return [symbol for symbol, pays in enumerate(self.pays) if any(pays)]

    def pay(self, symbol: int, run: int, helped: bool = False) -> Fraction:
        """What one line or one way pays in a paid spin, times the total bet."""
        pay = self.pays[symbol][run] / (len(self.lines) or 1)
        return pay * self.wild_multiplier if helped and symbol != self.wild else pay

    def unit(self) -> int:
        """The parts into which the bet is cut, so that every pay is a whole number of them."""
        pays = {*self.scatter_pays}
        for symbol in self.paying:
            runs = range(self.reels + 1)
            pays |= {self.pay(symbol, run, helped) for run in runs for helped in (False, True)}
        pays |= {pay * self.multiplier for pay in pays} | {self.cap or Fraction(1)}
        return math.lcm(*(pay.denominator for pay in pays))

    def grids(self, reels: Reels) -> int:
        """The number of equally likely ways in which all the reels can stop."""
        return math.prod(reel.total(self.rows) for reel in reels)

    def scatters(self, reels: Reels) -> Counter[int]:
        """The ways to each number of scatters in the window."""
        ways = Counter({0: 1})
        for reel in reels:
            ways = convolve(ways, reel.tally(self.rows, lambda _, s: int(s == self.scatter)))
        return ways

    def mean(self, reels: Reels, table: Sequence[Fraction | int]) -> Fraction:
        """The mean of something that the number of scatters decides."""
        ways = self.scatters(reels)
        return Fraction(sum(table[count] * n for count, n in ways.items()), self.grids(reels))


def convolve(left: Mapping[int, int], right: Mapping[int, int]) -> Counter[int]:
    """The ways to each sum of two independent parts."""
    sums: Counter[int] = Counter()
    for a, first in left.items():
        for b, second in right.items():
            sums[a + b] += first * second
    return sums
