"""The mean square of a spin's pay, from pairs of lines or of symbols, in doubles.

A line's pay, or all the ways', is a sum of terms, and each term is a product with one factor from
each reel. Reels are independent, so the mean of two terms' product is a product of means too.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.analysis.effort import Effort
from housemath._games.slots.analysis.returns import Paytable
from housemath._games.slots.machine import Cells, Machine, Reel, Reels

Array: TypeAlias = NDArray[np.float64]

_FITTING, _OWN, _NEITHER = range(3)  # A symbol's features on a reel, where it pays by ways.


class Moments(NamedTuple):
    """Of one spin's pay X and its award of N free spins, before the free spins' multiplier."""

    square: float  # E[X^2]
    awarded: float  # E[XN]


def moments(paytable: Paytable, reels: Reels, effort: Effort) -> Moments:
    machine = paytable.machine
    terms = _LineTerms(paytable) if machine.lines else _WayTerms(machine, effort)
    square = _square(terms, reels, effort)
    wins = _by_scatters(terms, reels)
    grids, awarded = machine.grids(reels), 0.0
    for count, ways in machine.scatters(reels).items():
        pay = float(machine.scatter_pays[count])
        square += pay * (2 * wins[count] + pay * (ways / grids))
        awarded += machine.free_spins[count] * (wins[count] + pay * (ways / grids))
    return Moments(float(square), float(awarded))


class _Terms:
    """`factors[reel][term]` weighs the reel's features. `paths` gives the row read on each reel."""

    machine: Machine
    paths: Sequence[tuple[int, ...]]
    pays: Array
    factors: Array

    def together(self, reel: Reel, gap: int) -> Array:
        """The mean product of each two features, the second read `gap` rows lower."""
        raise NotImplementedError

    def with_scatters(self, reel: Reel, row: int) -> Array:
        """The part of each feature's mean that comes with each number of scatters on the reel."""
        raise NotImplementedError


class _LineTerms(_Terms):
    """A feature is 1 where the line's cell shows one symbol."""

    def __init__(self, paytable: Paytable) -> None:
        machine = self.machine = paytable.machine
        self.paths = machine.lines
        self.pays = np.array([float(win.pay) for win, _ in paytable.patterns])
        self.factors = np.ones((machine.reels, len(self.pays), len(machine.symbols)))
        for term, (_, fits) in enumerate(paytable.patterns):
            for reel, group in enumerate(fits):
                self.factors[reel, term] = [face in group for face in range(len(machine.symbols))]

    def together(self, reel: Reel, gap: int) -> Array:
        size, rows = len(self.machine.symbols), abs(gap) + 1
        pairs = reel.tally(rows, lambda row, face: face * (size * (row == 0) + (row == rows - 1)))
        chances = _chances(pairs, (size, size))
        return chances if gap >= 0 else chances.T

    def with_scatters(self, reel: Reel, row: int) -> Array:
        rows, scatter = self.machine.rows, self.machine.scatter
        ways = reel.tally(
            rows, lambda at, face: face * (rows + 1) * (at == row) + (face == scatter)
        )
        return _chances(ways, (len(self.machine.symbols), rows + 1))


class _WayTerms(_Terms):
    """Each paying symbol has three features, and the last feature of all is always 1."""

    def __init__(self, machine: Machine, effort: Effort) -> None:
        self.machine, self.paths, self._effort = machine, [(0,) * machine.reels], effort
        self._size = 3 * len(machine.paying) + 1
        terms = [term for term in self._terms() if term[0]]
        self.pays = np.array([pay for pay, _ in terms])
        features = np.array([used for _, used in terms], int).reshape(-1, machine.reels)
        self.factors = np.eye(self._size)[features.T]

    def _terms(self) -> Iterator[tuple[float, list[int]]]:
        """Every way pays as if a wild helped, and those without one make up the difference."""
        machine = self.machine
        for (place, symbol), run in product(enumerate(machine.paying), range(1, machine.reels + 1)):
            plain, helped = machine.pay(symbol, run), machine.pay(symbol, run, True)
            after = [3 * place + _NEITHER, *[-1] * machine.reels][: machine.reels - run]
            yield float(helped), [3 * place + _FITTING] * run + after
            yield float(plain - helped), [3 * place + _OWN] * run + after

    def together(self, reel: Reel, gap: int) -> Array:
        means, paying = np.ones((self._size, self._size)), self.machine.paying
        means[-1] = means[:, -1] = self.with_scatters(reel, 0).sum(axis=1)
        rows = self.machine.rows
        work = 500 + rows * (3 * rows**3 + 200 if isinstance(reel, Cells) else len(reel.stops))
        self._effort.spend(work * len(paying) ** 2 / 2)
        for i, j in combinations_with_replacement(range(len(paying)), 2):
            chances, first, second, wilds = self._counts(reel, paying[i], paying[j])
            block = (_features(first, wilds) * chances) @ _features(second, wilds).T
            means[3 * i : 3 * i + 3, 3 * j : 3 * j + 3] = block
            means[3 * j : 3 * j + 3, 3 * i : 3 * i + 3] = block.T
        return means

    def with_scatters(self, reel: Reel, row: int) -> Array:
        rows, scatter = self.machine.rows, self.machine.scatter
        parts = []
        for symbol in self.machine.paying:
            chances, own, scatters, wilds = self._counts(reel, symbol, scatter)
            parts.append((_features(own, wilds) * chances) @ np.eye(rows + 1)[scatters.astype(int)])
        ways = reel.tally(rows, lambda _, face: int(face == scatter))
        return np.vstack([*parts, _chances(ways, (1, rows + 1))])

    def _counts(self, reel: Reel, first: int, second: int) -> Array:
        """Rows of a chance, and the cells with each of two symbols and with a wild."""
        rows, wild = self.machine.rows, self.machine.wild
        ways = reel.tally(rows, lambda _, f: (f == first) | (f == second) << 8 | (f == wild) << 16)
        total = reel.total(rows)
        return np.array([(n / total, *code.to_bytes(3, "little")) for code, n in ways.items()]).T


def _features(own: Array, wilds: Array) -> Array:
    return np.array([own + wilds, own, own + wilds == 0])


def _chances(ways: Counter[int], shape: tuple[int, int]) -> Array:
    chances, total = np.zeros(math.prod(shape)), ways.total()
    chances[list(ways)] = [count / total for count in ways.values()]
    return chances.reshape(shape)


def _square(terms: _Terms, reels: Reels, effort: Effort) -> float:
    # Two lines matter only by the gaps between them; on cells drawn alone, by where they meet.
    alone = isinstance(reels[0], Cells)
    pairs: Counter[tuple[int, ...]] = Counter()
    for first, second in product(terms.paths, repeat=2):
        if first <= second:
            rows = zip(first, second, strict=True)
            pairs[tuple(int(a != b) if alone else b - a for a, b in rows)] += (
                1 if first == second else 2
            )
    size, different = len(terms.pays) ** 2, {pair for gaps in pairs for pair in enumerate(gaps)}
    effort.spend(size * (len(pairs) * len(reels) / 150 + len(different) / 2))

    together = cache(lambda reel, gap: terms.together(reels[reel], gap))

    @cache
    def products(reel: int, gap: int) -> Array:
        factors: Array = terms.factors[reel]
        means: Array = together(reels.index(reels[reel]), gap)  # Equal reels share theirs.
        return factors @ means @ factors.T

    total = 0.0
    for gaps, count in pairs.items():
        both = products(0, gaps[0]).copy()
        for reel in range(1, len(reels)):
            both *= products(reel, gaps[reel])
        total += count * float(terms.pays @ both @ terms.pays)
    return total


def _by_scatters(terms: _Terms, reels: Reels) -> Array:
    """The part of the mean win that comes with each number of scatters."""

    @cache
    def means(reel: int, row: int) -> Array:
        factors: Array = terms.factors[reel]
        return factors @ terms.with_scatters(reels[reel], row)

    alone, rows = isinstance(reels[0], Cells), terms.machine.rows
    total = np.zeros(rows * len(reels) + 1)
    for path, count in Counter((0,) * len(reels) if alone else p for p in terms.paths).items():
        so_far = terms.pays[:, None]
        for reel, row in enumerate(path):
            ahead = np.zeros((len(so_far), so_far.shape[1] + rows))
            for more in range(rows + 1):
                ahead[:, more : more + so_far.shape[1]] += so_far * means(reel, row)[:, more, None]
            so_far = ahead
        total += count * so_far.sum(axis=0)
    return total
