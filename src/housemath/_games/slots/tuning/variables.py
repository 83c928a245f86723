"""The whole numbers that tuning may turn, and the order of rarity that they must keep."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.machine import Cells, Machine, Reel, Strip
from housemath._games.slots.slot_file import STOPS, WEIGHT
from housemath._games.slots.tuning.strips import restrung

Vector: TypeAlias = NDArray[np.float64]

_WEIGHT_SCALES = (1, 2, 10, 20, 100, 1000, 10_000, 100_000)
_STRIP_SCALES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
_FINE_WEIGHT, _FINE_STRIP = 200_000, 500  # A reel this large needs no finer steps.


class Dials:
    """One dial sets a symbol's count on one strip, or its weight on all reels where it is alike.

    With `tied`, symbols that are equally rare share a dial, and so stay equally rare.
    """

    def __init__(self, machine: Machine, *, tied: bool) -> None:
        self._machine = machine
        self._strips = isinstance(machine.base[0], Strip)
        counts = [reel.counts() for reel in machine.base]
        dials: dict[tuple[Hashable, ...], int] = {}
        self._reels = [
            {
                symbol: dials.setdefault((n, self._strips and at, tied or (symbol,)), len(dials))
                for symbol, n in count.items()
            }
            for at, count in enumerate(counts)
        ]
        self.start = np.array([key[0] for key in dials], float)
        each = [{s: np.eye(1, len(dials), dial)[0] for s, dial in r.items()} for r in self._reels]
        self._sizes = np.array([np.sum(list(reel.values()), axis=0) for reel in each])
        overall: dict[int, Vector] = defaultdict(lambda: np.zeros(len(dials)))
        for symbol, row in (item for reel in each for item in reel.items()):
            overall[symbol] += row
        gaps = [row for rows in (*each, overall) for row in self._gaps(rows)]
        self._order = np.unique(np.array([*gaps, *np.eye(len(dials))]), axis=0)
        self._reel = lru_cache(maxsize=256)(self._build_reel)

    def _gaps(self, rows: Mapping[int, Vector]) -> Iterator[Vector]:
        """For each symbol and the next more common ones, a difference that must stay positive."""
        levels = defaultdict(list)
        for row in rows.values():
            levels[row @ self.start].append(row)
        for rarer, commoner in pairwise(sorted(levels)):
            yield from (high - low for low, high in product(levels[rarer], levels[commoner]))

    def scales(self) -> list[int]:
        """Ever finer steps: the weights multiplied, or the strips repeated, so many times."""
        size = int((self._sizes @ self.start).max())
        scales, fine = (
            (_STRIP_SCALES, _FINE_STRIP) if self._strips else (_WEIGHT_SCALES, _FINE_WEIGHT)
        )
        finer = (scale for before, scale in pairwise(scales) if before * size < fine)
        return [1, *finer]

    def limits(self, scale: int) -> tuple[Vector, Vector]:
        """The dials are allowed where `rows @ dials >= least`."""
        most = np.minimum(
            2 * scale * self._sizes @ self.start, (STOPS if self._strips else WEIGHT).most
        )
        return np.vstack([self._order, -self._sizes]), np.append(np.ones(len(self._order)), -most)

    def machine(self, dials: Vector, scale: int) -> Machine:
        base = tuple(
            self._reel(at, scale, tuple(int(dials[dial]) for dial in reel.values()))
            for at, reel in enumerate(self._reels)
        )
        old = self._machine
        return old._replace(base=base, free=old.free if old.own_free else base)

    def _build_reel(self, at: int, scale: int, values: tuple[int, ...]) -> Reel:
        counts, old = dict(zip(self._reels[at], values, strict=True)), self._machine.base[at]
        return (
            Cells(counts) if isinstance(old, Cells) else Strip(restrung(old.stops * scale, counts))
        )
