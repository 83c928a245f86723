"""The weight (number of equally likely spins) that pays nothing, which gives the hit rate.

Dynamic programme over the reels; the state is the bit set of the runs that can still win. An *open
run* is a pay entry, with the rows on which it must still appear to reach its shortest paying
length. Lines with the same rows ahead share one open run, which keeps the states few. A spin is
dropped as soon as it completes a run.

A state's weight is a polynomial, whose term k is for k scatters so far. It is packed into one
integer, with `term_bits` bits for each term (Kronecker substitution).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, reduce
from itertools import accumulate
from operator import or_
from typing import TypeAlias

from housemath._games.slots.analysis.automata import ANY_ROW
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.columns import Case, Column, IndependentCells, TileReel
from housemath._games.slots.analysis.independent import IndependentSpin
from housemath._games.slots.machine import Mode
from housemath._games.slots.reels import weights_of
from housemath._games.slots.wins import prizes_of

OpenRun: TypeAlias = tuple[int, tuple[int, ...]]
States: TypeAlias = dict[int, int]  # The packed weight of each state.

_WON = -1  # The state after a win. Every bit is set, so no `|` changes it.


def loses_by_runs(mode: Mode) -> bool:
    """Whether a spin pays exactly if a run from the left is completed or its one scatter pays."""
    return (
        mode.evaluation in ("line", "ways")
        and all(entry.direction == "left" for entry in mode.entries)
        and all(wild.alone for wild in mode.wilds)
        and all(min(prize.value.values) > 0 for prize in prizes_of(mode))
        and len(mode.scatters) <= 1
        and not (mode.stacks or mode.hold or any(scatter.per_reel for scatter in mode.scatters))
    )


def losing_weights(spin: IndependentSpin, budget: WorkBudget) -> Counter[int]:
    """The weights of the losing spins, by the free spins that they award."""
    weights, scatters = Counter[int](), spin.mode.scatters
    for case in spin.cases:
        for count, weight in _by_scatters(spin, case, budget).items():
            weights[scatters[0].free_spins[count] if scatters else 0] += weight
    return weights


def _by_scatters(spin: IndependentSpin, reels: Case, budget: WorkBudget) -> dict[int, int]:
    mode = spin.mode
    paths = mode.lines or [(ANY_ROW,) * len(reels)]
    runs = sorted({(at, p[: it.shortest]) for at, it in enumerate(mode.entries) for p in paths})
    unpaid = [k for it in mode.scatters for k in sorted(mode.scatter_weights(it)) if not it.pays[k]]
    unpaid = unpaid if mode.scatters else [0]
    term_bits = spin.cycle.bit_length()
    kept_bits = term_bits * (max(unpaid, default=0) + 1)  # More scatters than this always pay.
    states, mask = {(1 << len(runs)) - 1: 1}, (1 << kept_bits) - 1
    for reel in reels:
        transition = _ReelTransition(spin, reel, runs, term_bits, budget)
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
        self,
        spin: IndependentSpin,
        reel: TileReel,
        runs: list[OpenRun],
        term_bits: int,
        budget: WorkBudget,
    ) -> None:
        budget.spend(len(runs) ** 2 / 100)
        self._spin, self._reel, self._term_bits, self._budget = spin, reel, term_bits, budget
        scatters = {symbol for scatter in spin.mode.scatters for symbol in scatter.symbols}
        self._is_scatter = [tile.symbol in scatters for tile in spin.tiles]
        entries = range(len(spin.mode.entries))
        self._matched = [[at for at in entries if tile.matches >> at & 1] for tile in spin.tiles]
        self._size_cost = max(1, len(runs) / 200)  # Long integers take more time and memory.
        self.next_runs = sorted({(entry, rows[1:]) for entry, rows in runs if rows[1:]})
        bit = {run: 1 << place for place, run in enumerate(self.next_runs)}
        # For each run, the entry that it needs and the state that it then adds.
        self._moves = [(entry, bit.get((entry, rows[1:]), _WON)) for entry, rows in runs]
        self._runs_on_row = [
            sum(1 << place for place, (_, rows) in enumerate(runs) if rows[0] in (row, ANY_ROW))
            for row in range(spin.mode.rows)
        ]
        self._windows = {} if isinstance(reel, IndependentCells) else reel.columns
        self._weights = [self._packed(n, window) for window, n in self._windows.items()]
        self.least_cost = len(self._windows) * spin.mode.rows * 0.6
        self._after_cell, self._after_row = cache(self._cell_states), cache(self._row_states)

    def successors(self, state: int) -> States:
        """The states that can follow without a win. Each unites the rows' surviving runs."""
        by_row = [state & runs for runs in self._runs_on_row]
        if isinstance(self._reel, IndependentCells):
            by_height = list(accumulate(map(self._after_cell, by_row), self._combine))
            scaled = (
                (after, weight * scale)
                for rows, scale in self._reel.heights.items()
                for after, weight in by_height[rows - 1].items()
            )
            return by_height[-1] if self._reel.heights == {len(by_row): 1} else weights_of(scaled)
        states: Iterable[int] = self._after_row(0, by_row[0])
        for row in range(1, len(by_row)):
            states = map(or_, states, self._after_row(row, by_row[row]))
        return _without_wins(states, self._weights)

    def _packed(self, weight: int, cells: Column) -> int:
        return weight << self._term_bits * sum(self._is_scatter[cell.landed] for cell in cells)

    def _survivors(self, runs: int) -> list[int]:
        """For each tile that a cell may show, the state made by those `runs` that it extends."""
        survivors = [0] * len(self._spin.mode.entries)
        self._budget.spend(self._size_cost * (12 * len(self._matched) + 4 * runs.bit_count() + 20))
        while runs:
            entry, after = self._moves[place := runs.bit_length() - 1]
            survivors[entry] |= after
            runs ^= 1 << place
        return [reduce(or_, map(survivors.__getitem__, entries), 0) for entries in self._matched]

    def _cell_states(self, runs: int) -> States:
        """The weight of each set of runs that can survive one weighted cell."""
        assert isinstance(self._reel, IndependentCells)
        survivors, weights = self._survivors(runs), self._reel.cells
        packed = (self._packed(weight, (cell,)) for cell, weight in weights.items())
        return _without_wins((survivors[cell.shown] for cell in weights), packed)

    def _row_states(self, row: int, runs: int) -> list[int]:
        """For each window of a strip, the runs that survive on one row."""
        survivors = self._survivors(runs)
        self._budget.spend(len(self._windows))
        return [survivors[it[row].shown] if row < len(it) else 0 for it in self._windows]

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
