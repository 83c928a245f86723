"""The second moments of a spin's pay, in doubles, which give the standard deviation.

A line's pay, or that of all ways, is a sum of *terms*. A term is a pay times one factor from each
reel, and a factor is a sum of *features*: numbers read off that reel, such as "this cell shows A".
The square of the pay is then a sum over pairs of terms. Reels are independent, so a pair's mean is
a product over the reels, and each reel needs only the mean product of every two of its features.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.line_automaton import winning_patterns
from housemath._games.slots.machine import Cells, Machine, Reel, Reels

Array: TypeAlias = NDArray[np.float64]


def spin_moments(machine: Machine, reels: Reels, budget: WorkBudget) -> tuple[float, float]:
    """E[X^2] and E[XN], where a spin pays X before any multiplier and awards N free spins."""
    terms = _LineTerms(machine) if machine.lines else _WayTerms(machine, budget)
    square, pay_times_award = _mean_square(terms, reels, budget), 0.0
    wins, cycle = _mean_by_scatters(terms, reels), machine.cycle(reels)
    for count, weight in machine.scatter_weights(reels).items():
        pay, chance = float(machine.scatter_pays[count]), weight / cycle
        square += pay * (2 * wins[count] + pay * chance)
        pay_times_award += machine.free_spins[count] * (wins[count] + pay * chance)
    return float(square), float(pay_times_award)


class _PayTerms(Protocol):
    machine: Machine
    paths: Sequence[tuple[int, ...]]  # Each line's row on every reel. Ways have one dummy path.
    pays: Array  # By term.
    factors: Array  # By [reel, term, feature]: 1 if the feature is in the factor, or else 0.

    def mean_products(self, reel: Reel, gap: int) -> Array:
        """By [feature, feature], their mean product when the second is read `gap` rows lower."""

    def means_by_scatters(self, reel: Reel, row: int) -> Array:
        """By [feature, k], the part of its mean from windows of the reel with k scatters."""


class _LineTerms(_PayTerms):
    """A term is a winning pattern. Feature s is 1 if the line's cell shows symbol s, or else 0."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.paths, patterns = machine, machine.lines, winning_patterns(machine)
        self.pays = np.array([float(win.pay) for win, _ in patterns])
        self.factors = np.ones((machine.reels, len(patterns), len(machine.symbols)))
        for term, (_, allowed) in enumerate(patterns):
            for reel, symbols in enumerate(allowed):
                self.factors[reel, term] = [s in symbols for s in range(len(machine.symbols))]

    def mean_products(self, reel: Reel, gap: int) -> Array:
        size, last = len(self.machine.symbols), abs(gap)
        weights = reel.tally(last + 1, lambda row, s: s * size * (row == 0) + s * (row == last))
        chances = _chance_matrix(weights, (size, size))
        return chances if gap >= 0 else chances.T

    def means_by_scatters(self, reel: Reel, row: int) -> Array:
        rows, scatter = self.machine.rows, self.machine.scatter
        weights = reel.tally(rows, lambda at, s: s * (rows + 1) * (at == row) + (s == scatter))
        return _chance_matrix(weights, (len(self.machine.symbols), rows + 1))


class _WayTerms(_PayTerms):
    """A term is a symbol's run of one length, which pays once for each way.

    Each paying symbol has the three `_way_features`. A last feature, always 1, is for later reels.
    """

    def __init__(self, machine: Machine, budget: WorkBudget) -> None:
        self.machine, self.paths, self._budget = machine, [(0,) * machine.reels], budget
        self._size = 3 * len(machine.paying) + 1
        terms = [(pay, features) for pay, features in self._terms() if pay]
        self.pays = np.array([pay for pay, _ in terms])
        by_term = np.array([features for _, features in terms], int).reshape(-1, machine.reels)
        self.factors = np.eye(self._size)[by_term.T]

    def _terms(self) -> Iterator[tuple[float, list[int]]]:
        """One term pays every way as if it had a wild. Another corrects the ways without one."""
        machine = self.machine
        for (place, symbol), run in product(enumerate(machine.paying), range(1, machine.reels + 1)):
            matching, natural, ends_run = range(3 * place, 3 * place + 3)
            plain_pay, wild_pay = machine.pay(symbol, run), machine.pay(symbol, run, True)
            after_run = [ends_run, *[-1] * machine.reels][: machine.reels - run]
            yield float(wild_pay), [matching] * run + after_run
            yield float(plain_pay - wild_pay), [natural] * run + after_run

    def mean_products(self, reel: Reel, gap: int) -> Array:
        rows, paying = self.machine.rows, self.machine.paying
        means = np.ones((self._size, self._size))
        means[-1] = means[:, -1] = self.means_by_scatters(reel, 0).sum(axis=1)
        cost = 500 + rows * (3 * rows**3 + 200 if isinstance(reel, Cells) else len(reel.stops))
        self._budget.spend(cost * len(paying) ** 2 / 2)
        for i, j in combinations_with_replacement(range(len(paying)), 2):
            chances, first, second, wilds = self._joint_counts(reel, paying[i], paying[j])
            block = (_way_features(first, wilds) * chances) @ _way_features(second, wilds).T
            means[3 * i : 3 * i + 3, 3 * j : 3 * j + 3] = block
            means[3 * j : 3 * j + 3, 3 * i : 3 * i + 3] = block.T
        return means

    def means_by_scatters(self, reel: Reel, row: int) -> Array:
        rows, scatter, blocks = self.machine.rows, self.machine.scatter, []
        for symbol in self.machine.paying:
            chances, natural, scatters, wilds = self._joint_counts(reel, symbol, scatter)
            one_hot = np.eye(rows + 1)[scatters.astype(int)]
            blocks.append((_way_features(natural, wilds) * chances) @ one_hot)
        weights = reel.tally(rows, lambda _, symbol: int(symbol == scatter))
        return np.vstack([*blocks, _chance_matrix(weights, (1, rows + 1))])

    def _joint_counts(self, reel: Reel, first: int, second: int) -> Array:
        """A joint distribution in four rows: chance, then counts of `first`, `second`, wilds."""
        rows, wild, cycle = self.machine.rows, self.machine.wild, reel.cycle(self.machine.rows)
        # Each count has its own byte of the sum.
        sums = reel.tally(rows, lambda _, s: (s == first) | (s == second) << 8 | (s == wild) << 16)
        return np.array([(n / cycle, *key.to_bytes(3, "little")) for key, n in sums.items()]).T


def _way_features(natural: Array, wilds: Array) -> Array:
    """A reel's cells that match a symbol; those that are the symbol itself; 1 if none matches."""
    return np.array([natural + wilds, natural, natural + wilds == 0])


def _chance_matrix(weights: Counter[int], shape: tuple[int, int]) -> Array:
    """The keys of `weights` are flat indices: row * width + column."""
    chances, cycle = np.zeros(math.prod(shape)), weights.total()
    chances[list(weights)] = [weight / cycle for weight in weights.values()]
    return chances.reshape(shape)


def _mean_square(terms: _PayTerms, reels: Reels, budget: WorkBudget) -> float:
    """The mean square of what the lines or ways pay."""
    # Pairs of lines with the same gaps between their rows are counted together. On independent
    # cells, it only matters whether a gap is 0.
    independent = isinstance(reels[0], Cells)
    pairs: Counter[tuple[int, ...]] = Counter()
    for first, second in product(terms.paths, repeat=2):
        if first <= second:
            rows = zip(first, second, strict=True)
            gaps = tuple(int(a != b) if independent else b - a for a, b in rows)
            pairs[gaps] += 1 if first == second else 2
    matrices = len({reel_and_gap for gaps in pairs for reel_and_gap in enumerate(gaps)})
    budget.spend(len(terms.pays) ** 2 * (len(pairs) * len(reels) / 150 + matrices / 2))
    feature_products = cache(lambda reel, gap: terms.mean_products(reels[reel], gap))

    @cache
    def factor_products(reel: int, gap: int) -> Array:
        means: Array = feature_products(reels.index(reels[reel]), gap)  # Equal reels share these.
        return np.asarray(terms.factors[reel] @ means @ terms.factors[reel].T)

    total = 0.0
    for gaps, count in pairs.items():
        term_products = factor_products(0, gaps[0]).copy()
        for reel in range(1, len(reels)):
            term_products *= factor_products(reel, gaps[reel])
        total += count * float(terms.pays @ term_products @ terms.pays)
    return total


def _mean_by_scatters(terms: _PayTerms, reels: Reels) -> Array:
    """By k, the part of the lines' or ways' mean pay that comes from spins with k scatters."""
    means = cache(lambda reel, row: terms.factors[reel] @ terms.means_by_scatters(reels[reel], row))
    independent, rows = isinstance(reels[0], Cells), terms.machine.rows
    paths = Counter((0,) * len(reels) if independent else path for path in terms.paths)
    total = np.zeros(rows * len(reels) + 1)
    for path, count in paths.items():
        so_far = terms.pays[:, None]  # By [term, scatters]. Each reel is convolved in.
        for reel, row in enumerate(path):
            after = np.zeros((len(so_far), so_far.shape[1] + rows))
            for more in range(rows + 1):
                after[:, more : more + so_far.shape[1]] += so_far * means(reel, row)[:, more, None]
            so_far = after
        total += count * so_far.sum(axis=0)
    return total
