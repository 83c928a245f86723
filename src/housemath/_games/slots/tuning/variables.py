"""The whole numbers that tuning may change, and the constraints that keep the order of rarity.

A symbol's count, or any sum of counts such as a reel's size, is held as a row: a coefficient for
each variable, and then a constant for what is locked.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.machine import Machine
from housemath._games.slots.reading.reel_sets import STOPS
from housemath._games.slots.reading.values import WEIGHT
from housemath._games.slots.reels import Cells, Reel, Strip
from housemath._games.slots.tuning.strips import StripEditor

Vector: TypeAlias = NDArray[np.float64]

_WEIGHT_SCALES = (1, 2, 10, 20, 100, 1000, 10_000, 100_000)
_STRIP_SCALES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_FINE_WEIGHT, _FINE_STRIP = 200_000, 500  # A reel this large needs no finer scale.


class Locks(NamedTuple):
    """What must stay as it is. Reels are numbered from 0."""

    reels: frozenset[int] = frozenset()
    symbols: frozenset[int] = frozenset()
    lengths: frozenset[int] = frozenset()


def scatter_symbols(machine: Machine) -> frozenset[int]:
    """Those of the modes that play on the main reels."""
    modes = (mode for mode in machine.modes if mode.reels is machine.reels)
    return frozenset(s for mode in modes for scatter in mode.scatters for s in scatter.symbols)


def strip_editor(machine: Machine, at: int, scale: int = 1) -> StripEditor:
    """For one of the main strips, repeated `scale` times."""
    reel, rows = machine.reels[at], max(mode.rows for mode in machine.modes)
    assert isinstance(reel, Strip)
    return StripEditor(reel.stops * scale, scatter_symbols(machine), rows)


class TuningVariables:
    """A variable is a symbol's count on one strip, or its weight on all reels that agree on it.

    With `tied`, symbols that are equally rare share a variable, and so stay equally rare. The
    counts of the `kept` symbols change only with the scale.
    """

    def __init__(self, machine: Machine, locks: Locks, kept: frozenset[int], *, tied: bool) -> None:
        self._machine, self._locks = machine, locks
        self.on_strips = isinstance(machine.reels[0], Strip)
        self._by_reel = self._rows(kept | locks.symbols, tied=tied)
        reels = [np.array(list(rows.values())) for rows in self._by_reel]
        self._sizes = np.array([rows.sum(axis=0) for rows in reels])
        totals = np.zeros((len(machine.symbols), len(self.start) + 1))
        for by_symbol, rows in zip(self._by_reel, reels, strict=True):
            totals[list(by_symbol)] += rows
        groups = [*reels, totals[totals.any(axis=1)]]  # Each keeps its order of rarity.
        gaps = [gap for rows in groups for gap in self._rarity_gaps(rows)]
        self._at_least_one = np.unique(np.vstack([*gaps, *reels]), axis=0)
        self._editor, self._reel = (
            lru_cache(32)(self._strip_editor),
            lru_cache(256)(self._build_reel),
        )

    def _rows(self, fixed: frozenset[int], *, tied: bool) -> list[dict[int, Vector]]:
        """For each reel, the row of each symbol's count. It sets the variables' `start`."""
        numbers: dict[tuple[int, int | None, int | None], int] = {}  # Equal keys share a variable.
        variables, fillers = dict[tuple[int, int], int](), dict[int, int]()
        counts = [reel.counts() for reel in self._machine.reels]
        for at, on_reel in enumerate(counts):
            free = [] if at in self._locks.reels else [s for s in on_reel if s not in fixed]
            if free and at in self._locks.lengths:  # Its commonest symbol makes up the length.
                fillers[at] = max(free, key=on_reel.__getitem__)
                free.remove(fillers[at])
            for symbol in free:
                key = on_reel[symbol], at if self.on_strips else None, None if tied else symbol
                variables[at, symbol] = numbers.setdefault(key, len(numbers))
        self.start, identity = (
            np.array([key[0] for key in numbers], float),
            np.eye(len(numbers) + 1),
        )
        by_reel = [
            {
                s: identity[variables[at, s]] if (at, s) in variables else n * identity[-1]
                for s, n in on_reel.items()
            }
            for at, on_reel in enumerate(counts)
        ]
        for at, symbol in fillers.items():
            others = sum(row for other, row in by_reel[at].items() if other != symbol)
            by_reel[at][symbol] = sum(counts[at].values()) * identity[-1] - others
        return by_reel

    def _rarity_gaps(self, rows: Vector) -> Iterator[Vector]:
        """Each symbol's count taken from the next more common ones'. These must stay 1 or more."""
        by_count = defaultdict(list)
        for row in rows:
            by_count[row @ np.append(self.start, 1)].append(row)
        for rarer, commoner in pairwise(sorted(by_count)):
            yield from (high - low for low, high in product(by_count[rarer], by_count[commoner]))

    def scales(self) -> list[int]:
        """The factors to try, by which the weights are multiplied or the strips are repeated."""
        size = int((self._sizes @ np.append(self.start, 1)).max())
        scales = _STRIP_SCALES if self.on_strips else _WEIGHT_SCALES
        fine = 0 if any(self._locks) else _FINE_STRIP if self.on_strips else _FINE_WEIGHT
        return [1, *(scale for previous, scale in pairwise(scales) if previous * size < fine)]

    def set_scale(self, scale: int) -> None:
        """Set `constraints`: `matrix @ values >= least`. A reel may double its scaled size."""
        limit = STOPS if self.on_strips else WEIGHT
        largest = np.minimum(2 * scale * self._sizes @ np.append(self.start, 1), limit.most)
        rows, least = (
            [*self._at_least_one, *-self._sizes],
            [*[1] * len(self._at_least_one), *-largest],
        )
        for at, by_symbol in enumerate(self._by_reel if self.on_strips else ()):
            for symbol, count in self._editor(at, scale).kept_counts().items():
                rows.append(by_symbol[symbol])
                least.append(count)
        matrix, constants = np.array(rows)[:, :-1], np.array(rows)[:, -1] * scale
        varies = matrix.any(axis=1)
        self._scale, self.constraints = scale, (matrix[varies], (least - constants)[varies])

    def allowed(self, choices: Vector) -> Vector:
        """The rows of values that meet the constraints."""
        matrix, least = self.constraints
        return np.asarray(choices[(choices @ matrix.T >= least).all(axis=1)])

    def machine(self, values: Vector) -> Machine | None:
        """None if a count falls to nothing, or if scatters come too close together."""
        point = np.append(values, self._scale)
        reels = [
            self._reel(at, self._scale, tuple(int(row @ point) for row in rows.values()))
            for at, rows in enumerate(self._by_reel)
        ]
        built = tuple(reel for reel in reels if reel)
        return self._machine.with_reels(built) if len(built) == len(reels) else None

    def _strip_editor(self, at: int, scale: int) -> StripEditor:
        return strip_editor(self._machine, at, scale)

    def _build_reel(self, at: int, scale: int, values: tuple[int, ...]) -> Reel | None:
        counts: Mapping[int, int] = dict(zip(self._by_reel[at], values, strict=True))
        if min(values) < 1:
            return None
        return self._editor(at, scale).with_counts(counts) if self.on_strips else Cells.of(counts)
