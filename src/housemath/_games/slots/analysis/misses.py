"""The grids on which no line or way wins, counted in one pass over the reels.

The pass carries the hopes that are still alive: a symbol, and the rows on which it has yet to
come before it pays. Lines with the same rows ahead share a hope, which keeps the states few.
The ways to each number of scatters ride along as the digits of one large integer.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import or_
from typing import TypeAlias

from housemath._games.slots.analysis.effort import Effort
from housemath._games.slots.machine import Cells, Machine, Reel, Reels

Hope: TypeAlias = tuple[int, tuple[int, ...]]
States: TypeAlias = dict[int, int]  # From the bits of the hopes to the packed ways.

_ANY_ROW = -1
_WON = -1  # Every bit is set, so that it outlasts any `|`.


def misses(machine: Machine, reels: Reels, effort: Effort) -> list[int]:
    """For each number of scatters, the grids that pay nothing at all."""
    paths = machine.lines or [(_ANY_ROW,) * machine.reels]
    shortest = {
        s: next(run for run, pay in enumerate(machine.pays[s]) if pay) for s in machine.paying
    }
    hopes = sorted({(symbol, path[:run]) for symbol, run in shortest.items() for path in paths})
    unpaid = [k for k in machine.scatters(reels) if not machine.scatter_pays[k]]
    digit = machine.grids(reels).bit_length()
    kept = digit * (max(unpaid, default=0) + 1)
    states, mask = {(1 << len(hopes)) - 1: 1}, (1 << kept) - 1
    for reel in reels:
        crossing = _Crossing(machine, reel, hopes, digit, effort)
        cost = max(3, (kept + len(hopes)) // 80)
        effort.spend(len(states) * (20 + crossing.least_work))
        ahead: States = defaultdict(int)
        for state, ways in effort.through(states.items()):
            endings = crossing.endings(state)
            effort.spend(cost * len(endings))
            for after, weight in endings.items():
                ahead[after] += ways * weight & mask
        states, hopes = ahead, crossing.later
    packed = sum(states.values())
    return [
        packed >> digit * count & (1 << digit) - 1 if count in unpaid else 0
        for count in range(len(machine.scatter_pays))
    ]


class _Crossing:
    """What one reel does to the hopes."""

    def __init__(
        self, machine: Machine, reel: Reel, hopes: Sequence[Hope], digit: int, effort: Effort
    ) -> None:
        effort.spend(len(hopes) ** 2 / 100)
        self._bulk = max(1, len(hopes) / 200)  # Long integers take more time and memory.
        self.later = sorted({(symbol, rows[1:]) for symbol, rows in hopes if rows[1:]})
        bit = {hope: 1 << place for place, hope in enumerate(self.later)}
        self._moves = [(symbol, bit.get((symbol, rows[1:]), _WON)) for symbol, rows in hopes]
        self._on_row = [
            sum(1 << place for place, (_, rows) in enumerate(hopes) if rows[0] in (row, _ANY_ROW))
            for row in range(machine.rows)
        ]
        self._machine, self._reel, self._digit, self._effort = machine, reel, digit, effort
        self._windows: list[Sequence[int]] = []
        self._weights: list[int] = []
        if not isinstance(reel, Cells):
            for code, ways in reel.tally(machine.rows, lambda row, face: face << 8 * row).items():
                self._windows.append(window := code.to_bytes(machine.rows, "little"))
                self._weights.append(ways << digit * sum(f == machine.scatter for f in window))
        self.least_work = len(self._windows) * machine.rows * 0.6
        self._cell, self._row = cache(self._cell_endings), cache(self._row_endings)

    def endings(self, state: int) -> States:
        """The states that the reel can leave without a win, and the ways to each."""
        crossed = [state & hopes for hopes in self._on_row]
        if isinstance(self._reel, Cells):
            return reduce(self._joined, map(self._cell, crossed))
        afters: Iterable[int] = self._row(0, crossed[0])
        for row in range(1, len(crossed)):
            afters = map(or_, afters, self._row(row, crossed[row]))
        return _summed(afters, self._weights)

    def _by_face(self, hopes: int) -> list[int]:
        """The hopes that each symbol leaves of those that cross its cell."""
        left = [0] * len(self._machine.symbols)
        self._effort.spend(self._bulk * (8 * len(left) + 4 * hopes.bit_count() + 20))
        while hopes:
            symbol, after = self._moves[place := hopes.bit_length() - 1]
            left[symbol] |= after
            hopes ^= 1 << place
        if (wild := self._machine.wild) >= 0:
            left[wild] = reduce(or_, left)
        return left

    def _cell_endings(self, hopes: int) -> States:
        left, weights, scatter = self._by_face(hopes), self._reel.counts(), self._machine.scatter
        packed = (ways << self._digit * (face == scatter) for face, ways in weights.items())
        return _summed((left[face] for face in weights), packed)

    def _row_endings(self, row: int, hopes: int) -> list[int]:
        left = self._by_face(hopes)
        self._effort.spend(len(self._windows))
        return [left[window[row]] for window in self._windows]

    def _joined(self, upper: States, lower: States) -> States:
        each = 3 * self._bulk + self._digit // 100
        self._effort.spend(10 + each * len(upper) * len(lower))
        both: States = defaultdict(int)
        for hopes, ways in upper.items():
            for more, weight in lower.items():
                both[hopes | more] += ways * weight
        return both


def _summed(afters: Iterable[int], weights: Iterable[int]) -> States:
    states: States = defaultdict(int)
    for after, weight in zip(afters, weights, strict=True):
        if after != _WON:
            states[after] += weight
    return states
