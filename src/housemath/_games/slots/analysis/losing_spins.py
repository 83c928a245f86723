"""The weight (number of equally likely spins) that pays nothing, which gives the hit rate.

Dynamic programme over the reels; the state is the bit set of the runs that can still win. An *open
run* is a symbol, with the rows on which it must still appear to reach its shortest paying length.
Lines with the same rows ahead share one open run, which keeps the states few. A spin is dropped
as soon as it completes a run.

A state's weight is a polynomial, whose term k is for k scatters so far. It is packed into one
integer, with `term_bits` bits for each term (Kronecker substitution).
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from operator import or_
from typing import TypeAlias

from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.machine import NO_SYMBOL, Cells, Machine, Reel, Reels

OpenRun: TypeAlias = tuple[int, tuple[int, ...]]
States: TypeAlias = dict[int, int]  # The packed weight of each state.

_ANY_ROW = -1  # With ways, a run goes on from any row.
_WON = -1  # The state after a win. Every bit is set, so no `|` changes it.


def losing_weights(machine: Machine, reels: Reels, budget: WorkBudget) -> dict[int, int]:
    """The weights of the losing spins, by their number of scatters."""
    paths = machine.lines or [(_ANY_ROW,) * machine.reels]
    shortest = {s: list(map(bool, machine.pays[s])).index(True) for s in machine.paying}
    runs = sorted({(symbol, path[:size]) for symbol, size in shortest.items() for path in paths})
    unpaid = sorted(k for k in machine.scatter_weights(reels) if not machine.scatter_pays[k])
    term_bits = machine.cycle(reels).bit_length()
    kept_bits = term_bits * (max(unpaid, default=0) + 1)  # More scatters than this always pay.
    states, mask = {(1 << len(runs)) - 1: 1}, (1 << kept_bits) - 1
    for reel in reels:
        transition = _ReelTransition(machine, reel, runs, term_bits, budget)
        cost = max(3, (kept_bits + len(runs)) // 80)
        budget.spend(len(states) * (20 + transition.least_cost))
        next_states: States = defaultdict(int)
        for state, weight in budget.iterate(states.items()):
            successors = transition.successors(state)
            budget.spend(cost * len(successors))
            for after, reel_weight in successors.items():
                next_states[after] += (weight * reel_weight) & mask
        states, runs = next_states, transition.next_runs
    packed = sum(states.values())
    return {k: n for k in unpaid if (n := (packed >> term_bits * k) % (1 << term_bits))}


class _ReelTransition:
    """One reel's step. The bits of a state index `runs` before it, and `next_runs` after it."""

    def __init__(
        self, machine: Machine, reel: Reel, runs: list[OpenRun], term_bits: int, budget: WorkBudget
    ) -> None:
        budget.spend(len(runs) ** 2 / 100)
        self._machine, self._reel, self._term_bits, self._budget = machine, reel, term_bits, budget
        self._size_cost = max(1, len(runs) / 200)  # Long integers take more time and memory.
        self.next_runs = sorted({(symbol, rows[1:]) for symbol, rows in runs if rows[1:]})
        bit = {run: 1 << place for place, run in enumerate(self.next_runs)}
        # For each run, the symbol that it needs and the state that it then adds.
        self._moves = [(symbol, bit.get((symbol, rows[1:]), _WON)) for symbol, rows in runs]
        self._runs_on_row = [
            sum(1 << place for place, (_, rows) in enumerate(runs) if rows[0] in (row, _ANY_ROW))
            for row in range(machine.rows)
        ]
        self._windows = {} if isinstance(reel, Cells) else reel.windows(machine.rows)
        self._weights = [self._packed(n, window) for window, n in self._windows.items()]
        self.least_cost = len(self._windows) * machine.rows * 0.6
        self._after_cell, self._after_row = cache(self._cell_states), cache(self._row_states)

    def successors(self, state: int) -> States:
        """The states that can follow without a win. Each unites the rows' surviving runs."""
        by_row = [state & runs for runs in self._runs_on_row]
        if isinstance(self._reel, Cells):
            return reduce(self._combine, map(self._after_cell, by_row))
        states: Iterable[int] = self._after_row(0, by_row[0])
        for row in range(1, len(by_row)):
            states = map(or_, states, self._after_row(row, by_row[row]))
        return _without_wins(states, self._weights)

    def _packed(self, weight: int, symbols: tuple[int, ...]) -> int:
        return weight << self._term_bits * symbols.count(self._machine.scatter)

    def _survivors(self, runs: int) -> list[int]:
        """For each symbol that a cell may show, the state made by those `runs` that it extends."""
        survivors = [0] * len(self._machine.symbols)
        self._budget.spend(self._size_cost * (8 * len(survivors) + 4 * runs.bit_count() + 20))
        while runs:
            symbol, after = self._moves[place := runs.bit_length() - 1]
            survivors[symbol] |= after
            runs ^= 1 << place
        if self._machine.wild != NO_SYMBOL:
            survivors[self._machine.wild] = reduce(or_, survivors)
        return survivors

    def _cell_states(self, runs: int) -> States:
        """The weight of each set of runs that can survive one weighted cell."""
        survivors, weights = self._survivors(runs), self._reel.counts()
        packed = (self._packed(weight, (symbol,)) for symbol, weight in weights.items())
        return _without_wins((survivors[symbol] for symbol in weights), packed)

    def _row_states(self, row: int, runs: int) -> list[int]:
        """For each window of a strip, the runs that survive on one row."""
        survivors = self._survivors(runs)
        self._budget.spend(len(self._windows))
        return [survivors[window[row]] for window in self._windows]

    def _combine(self, upper: States, lower: States) -> States:
        """Cells are independent, so their states unite and their weights multiply."""
        cost = 3 * self._size_cost + self._term_bits // 100
        self._budget.spend(10 + cost * len(upper) * len(lower))
        both: States = defaultdict(int)
        for upper_state, upper_weight in upper.items():
            for lower_state, lower_weight in lower.items():
                both[upper_state | lower_state] += upper_weight * lower_weight
        return both


def _without_wins(states: Iterable[int], weights: Iterable[int]) -> States:
    totals: States = defaultdict(int)
    for state, weight in zip(states, weights, strict=True):
        if state != _WON:
            totals[state] += weight
    return totals
