"""The whole numbers that tuning may change, and the constraints that keep the order of rarity.

Any sum of variables, such as a reel's size, is held as a row of coefficients.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.machine import Cells, Machine, Reel, Strip
from housemath._games.slots.slot_file import STOPS, WEIGHT
from housemath._games.slots.tuning.strips import with_counts

Vector: TypeAlias = NDArray[np.float64]

_WEIGHT_SCALES = (1, 2, 10, 20, 100, 1000, 10_000, 100_000)
_STRIP_SCALES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_FINE_WEIGHT, _FINE_STRIP = 200_000, 500  # A reel this large needs no finer scale.


class TuningVariables:
    """A variable is a symbol's count on one strip, or its weight on all reels that agree on it.

    With `tied`, symbols that are equally rare share a variable, and so stay equally rare.
    """

    def __init__(self, machine: Machine, *, tied: bool) -> None:
        self._machine, self._on_strips = machine, isinstance(machine.base[0], Strip)
        numbers: dict[tuple[int, int | None, int | None], int] = {}  # Equal keys share a variable.
        self._by_reel: list[dict[int, int]] = [{} for _ in machine.base]  # Each symbol's variable.
        for at, reel in enumerate(machine.base):
            for symbol, count in reel.counts().items():
                key = count, at if self._on_strips else None, None if tied else symbol
                self._by_reel[at][symbol] = numbers.setdefault(key, len(numbers))
        self.start = np.array([count for count, _, _ in numbers], float)
        identity = np.eye(len(numbers))
        reels = [identity[list(reel.values())] for reel in self._by_reel]
        self._reel_sizes = np.array([rows.sum(axis=0) for rows in reels])
        symbol_totals = np.zeros((len(machine.symbols), len(numbers)))
        for variables, rows in zip(self._by_reel, reels, strict=True):
            symbol_totals[list(variables)] += rows
        groups = [*reels, symbol_totals[symbol_totals.any(axis=1)]]  # Each keeps its rarity order.
        gaps = [gap for rows in groups for gap in self._rarity_gaps(rows)]
        self._at_least_one = np.unique(np.array([*gaps, *identity]), axis=0)
        self._reel = lru_cache(maxsize=256)(self._build_reel)

    def _rarity_gaps(self, rows: Vector) -> Iterator[Vector]:
        """Each symbol's count taken from the next more common ones'. These must stay 1 or more."""
        by_count = defaultdict(list)
        for row in rows:
            by_count[row @ self.start].append(row)
        for rarer, commoner in pairwise(sorted(by_count)):
            yield from (high - low for low, high in product(by_count[rarer], by_count[commoner]))

    def scales(self) -> list[int]:
        """The factors to try, by which the weights are multiplied or the strips are repeated."""
        size = int((self._reel_sizes @ self.start).max())
        scales = _STRIP_SCALES if self._on_strips else _WEIGHT_SCALES
        fine = _FINE_STRIP if self._on_strips else _FINE_WEIGHT
        return [1, *(scale for previous, scale in pairwise(scales) if previous * size < fine)]

    def set_scale(self, scale: int) -> None:
        """Set `constraints`: `matrix @ values >= least`. A reel may double its scaled size."""
        limit = STOPS if self._on_strips else WEIGHT
        largest = np.minimum(2 * scale * self._reel_sizes @ self.start, limit.most)
        matrix = np.vstack([self._at_least_one, -self._reel_sizes])
        least = np.append(np.ones(len(self._at_least_one)), -largest)
        self._scale, self.constraints = scale, (matrix, least)

    def allowed(self, choices: Vector) -> Vector:
        """The rows of values that meet the constraints."""
        matrix, least = self.constraints
        return np.asarray(choices[(choices @ matrix.T >= least).all(axis=1)])

    def machine(self, values: Vector) -> Machine:
        base = tuple(
            self._reel(at, self._scale, tuple(int(values[number]) for number in reel.values()))
            for at, reel in enumerate(self._by_reel)
        )
        old = self._machine
        return old._replace(base=base, free=old.free if old.has_free_reels else base)

    def _build_reel(self, at: int, scale: int, values: tuple[int, ...]) -> Reel:
        counts, old = dict(zip(self._by_reel[at], values, strict=True)), self._machine.base[at]
        if isinstance(old, Cells):
            return Cells(counts)
        return Strip(with_counts(old.stops * scale, counts))
