"""The second moment of a spin's pay, in doubles, which gives the standard deviation.

The square of a sum of lines is a sum over pairs of lines. Each automaton is written as matrices (a
weighted automaton), so that a pair's mean product is a product of matrices over the reels. Pairs
meet in the middle, so they share the work on their first reels and on their last.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.analysis.automata import Automaton, Track
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.columns import Case, CellScore
from housemath._games.slots.analysis.independent import IndependentSpin, pair_tally
from housemath._games.slots.analysis.window_counts import WindowCounts, WindowResult

Array: TypeAlias = NDArray[np.float64]
_PAY, _PRIZE = range(2)  # Two states that add up a track's pay and the mean of its prizes.


class PayProducts(NamedTuple):
    """Of the pair (pay, mean of prizes) that `[pays]` wins in a spin, times the total bet."""

    squares: Array  # The mean product of each two of them.
    by_window: dict[WindowResult, Array]  # The part of their means that comes with each result.


class _Matrices:
    """For each reel, the place of each reading, and an array by [reading, state, next state]."""

    def __init__(self) -> None:
        self.reels: list[tuple[dict[int, int], Array]] = []
        self.last_states: list[Hashable] = []

    def add_reel(self, readings: Sequence[int], size: tuple[int, int], budget: WorkBudget) -> Array:
        budget.spend(len(readings) * size[0] * (20 + size[1] / 2))
        matrix = np.zeros((len(readings), *size))
        self.reels.append(({reading: at for at, reading in enumerate(readings)}, matrix))
        return matrix


def pay_products(spin: IndependentSpin, budget: WorkBudget) -> PayProducts:
    """For a mode whose wins do not depend on the rest of the window."""
    squares, by_window = np.zeros((2, 2)), defaultdict[WindowResult, Array](lambda: np.zeros(2))
    for case in spin.cases:
        pairs = _Pairs(spin, case, budget)
        for first, second in combinations_with_replacement(range(len(spin.tracks)), 2):
            pairs.add(first, second, 1 if first == second else 2)
        products = sum(
            (n * pairs.mean_products(key) for key, n in pairs.take().items()), squares * 0
        )
        squares += pairs.share * (products + products.T) / 2
        for first in range(len(spin.tracks)):
            pairs.add(first, len(spin.tracks), 1)
        for key, count in pairs.take().items():
            for state, means in zip(pairs.window_states, pairs.mean_products(key).T, strict=True):
                by_window[spin.window.result(state)] += pairs.share * count * means
    return PayProducts(squares, by_window)


_Key: TypeAlias = tuple[_Matrices, _Matrices, tuple[int, ...]]  # With a joint law for each reel.


class _Pairs:
    """Pairs of a case's tracks. The window's counts are one more track, after the others."""

    def __init__(self, spin: IndependentSpin, case: Case, budget: WorkBudget) -> None:
        self._case, self._budget, self._pairs = case, budget, Counter[_Key]()
        budget.spend(len(spin.tracks) ** 2 * len(case))
        sizes = [sum(reel.tally(lambda *_: 0, budget).values()) for reel in case]
        self._sizes, self.share = sizes, float(np.prod(sizes, dtype=object) / spin.cycle)
        score = cache(lambda automaton, row: Track(automaton, (row,)).score(0))
        self._scores: list[list[CellScore]] = [
            [score(automaton, row) for row in rows] for automaton, rows in spin.tracks
        ]
        self._scores.append([spin.window.score] * len(case))
        read = cache(lambda reel, score: case[reel].tally(score, budget).keys())
        readings = defaultdict[Automaton, list[set[int]]](lambda: [set() for _ in case])
        for track, scores in zip(spin.tracks, self._scores, strict=False):
            for reel, seen in enumerate(readings[track.automaton]):
                seen.update(read(reel, scores[reel]))
        matrices = {it: _pay_matrices(it, seen, budget) for it, seen in readings.items()}
        of_window = [set(read(reel, spin.window.score)) for reel in range(len(case))]
        self._matrices = [matrices[track.automaton] for track in spin.tracks]
        self._matrices.append(_window_matrices(spin.window, of_window, budget))
        self.window_states = self._matrices[-1].last_states
        self._first_equal = list(map(case.index, case))  # Equal reels share their joint laws.
        self._laws: dict[tuple[tuple[int, int, int], ...], int] = {}
        self._listed_laws: list[tuple[tuple[int, int, int], ...]] = []
        self._law_of: Callable[..., int] = cache(self._joint_law)
        self._before, self._after = cache(self._first_reels), cache(self._last_reels)
        self._step = cache(self._mixed_matrices)

    def add(self, first: int, second: int, count: int) -> None:
        laws = map(self._law_of, self._first_equal, self._scores[first], self._scores[second])
        self._pairs[self._matrices[first], self._matrices[second], tuple(laws)] += count

    def take(self) -> Counter[_Key]:
        pairs, self._pairs = self._pairs, Counter()
        return pairs

    def mean_products(self, key: _Key) -> Array:
        """By [last state of the first, last state of the second]."""
        (first, second, laws), middle = key, (len(self._case) + 1) // 2
        before = self._before(first, second, laws[:middle])
        after = self._after(first, second, laws[middle:])
        self._budget.spend(60 + after.size / 100)
        return np.asarray(after.reshape(*after.shape[:2], -1) @ before.ravel())

    def _joint_law(self, reel: int, first: CellScore, second: CellScore) -> int:
        """Equal laws get one number, such as those of any two rows that are equally far apart."""
        law = pair_tally(self._case[reel], first, second, self._budget)
        if self._laws.setdefault(law, len(self._laws)) == len(self._listed_laws):
            self._listed_laws.append(law)
        return self._laws[law]

    def _mixed_matrices(
        self, first: _Matrices, second: _Matrices, reel: int, law: int
    ) -> tuple[Array, Array]:
        """By the first's reading: its matrix, and the second's weighted by their joint chance."""
        (own_places, own), (places, other) = first.reels[reel], second.reels[reel]
        chances = np.zeros((len(own), len(other)))
        for own_reading, reading, weight in self._listed_laws[law]:
            chances[own_places[own_reading], places[reading]] = weight / self._sizes[reel]
        self._budget.spend(200 + len(own) * other[0].size / 2)
        return own, np.tensordot(chances, other, 1)

    def _first_reels(self, first: _Matrices, second: _Matrices, laws: tuple[int, ...]) -> Array:
        if not laws:
            return np.ones((1, 1))
        own, other = self._step(first, second, len(laws) - 1, laws[-1])
        self._budget.spend(
            200 + own.size * other.shape[2] / 200 + own.shape[2] * other.shape[2] / 2
        )
        before = self._before(first, second, laws[:-1])
        return np.tensordot(own, before @ other, ((0, 1), (0, 1)))

    def _last_reels(self, first: _Matrices, second: _Matrices, laws: tuple[int, ...]) -> Array:
        """By [last state of the first, of the second, state of the first here, of the second]."""
        if not laws:
            own_last, last = (np.eye(len(each.last_states)) for each in (first, second))
            return np.asarray(np.einsum("ac,bd->abcd", own_last, last))
        own, other = self._step(first, second, len(self._case) - len(laws), laws[0])
        after = self._after(first, second, laws[1:])
        size = after.shape[0] * after.shape[1] * own.shape[1] * other.shape[1]
        self._budget.spend(300 + size * (1 / 2 + len(own) * own.shape[2] / 200))
        mixed = np.tensordot(after, other, (3, 2))  # [last, last, next state, reading, state]
        return np.tensordot(mixed, own, ((2, 3), (2, 0))).swapaxes(2, 3).copy()


def _pay_matrices(automaton: Automaton, by_reel: list[set[int]], budget: WorkBudget) -> _Matrices:
    matrices, states = _Matrices(), {automaton.start: 0}
    for reel, seen in enumerate(by_reel):
        readings, after = sorted(seen), dict[Hashable, int]()
        budget.spend(20 * len(readings) * len(states))
        moves = [
            (at, place, move)
            for at, reading in enumerate(readings)
            for state, place in states.items()
            for move in automaton.moves(reel, state, reading)
        ]
        for *_, move in moves:
            if move.after is not None:
                after.setdefault(move.after, len(after) + 2)
        matrix = matrices.add_reel(readings, (len(states) + 2 * bool(reel), len(after) + 2), budget)
        if reel:
            matrix[:, _PAY, _PAY] = matrix[:, _PRIZE, _PRIZE] = 1
        means = [(_PRIZE if win.prize else _PAY, float(win.mean())) for win in automaton.wins]
        for at, place, move in moves:
            if move.after is not None:
                matrix[at, place, after[move.after]] += move.paths
            for win in move.wins:
                matrix[at, place, means[win][0]] += move.paths * means[win][1]
        states = after
    matrices.last_states = [_PAY, _PRIZE]
    return matrices


def _window_matrices(
    window: WindowCounts, by_reel: list[set[int]], budget: WorkBudget
) -> _Matrices:
    matrices, states = _Matrices(), [window.start]
    for reel, seen in enumerate(by_reel):
        readings, after = sorted(seen), dict[Hashable, int]()
        places = [
            [after.setdefault(window.after(reel, state, reading), len(after)) for state in states]
            for reading in readings
        ]
        matrix = matrices.add_reel(readings, (len(states), len(after)), budget)
        for at, targets in enumerate(places):
            matrix[at, range(len(states)), targets] = 1
        states = list(after)  # type: ignore[arg-type]
    matrices.last_states = list(states)
    return matrices
