"""A spin whose reels are independent, and the exact rate of each of its wins.

Means add up even where wins overlap (linearity of expectation), so each line or pay entry is
counted by itself, by dynamic programming over the reels.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cache

from housemath._games.slots.analysis.automata import Automaton, Track, pay_tracks
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.columns import (
    Case,
    CellScore,
    TileReel,
    independent_cases,
    joint_tally,
)
from housemath._games.slots.analysis.window_counts import (
    WindowCounts,
    WindowResult,
    WindowState,
    window_counts,
)
from housemath._games.slots.machine import Mode
from housemath._games.slots.reels import weights_of
from housemath._games.slots.tiles import tiles_of
from housemath._games.slots.wins import Win

_Readings = tuple[tuple[int, int, int], ...]  # Of a track and of the window, with their weight.


def has_independent_reels(mode: Mode) -> bool:
    """With sticky wilds, that holds only for one spin whose place among the free spins is known."""
    return not (mode.cascade or mode.evaluation == "cluster")


def pair_tally(
    reel: TileReel, first: CellScore, second: CellScore, budget: WorkBudget
) -> _Readings:
    """The weight of each pair of readings of one reel, in a form that can be hashed."""
    return tuple(
        sorted((a, b, n) for (a, b), n in joint_tally(reel, [first, second], budget).items())
    )


class IndependentSpin:
    def __init__(
        self, mode: Mode, names: tuple[str, ...], earlier: int, budget: WorkBudget
    ) -> None:
        self.mode, self._names, self.tiles = mode, names, tiles_of(mode, len(names))
        self.cases, self.cycle = independent_cases(mode, self.tiles, earlier, budget)
        self.tracks, self.window = pay_tracks(mode, len(names)), window_counts(mode, names)

    def window_results(self, budget: WorkBudget) -> Counter[WindowResult]:
        """The weight of each thing that the counts over the whole window can give."""
        final, results = Counter[WindowState](), Counter[WindowResult]()
        for case in self.cases:
            states = {self.window.start: 1}
            for at, reel in enumerate(case):
                readings, before, states = reel.tally(self.window.score, budget), states, Counter()
                budget.spend(len(before) * len(readings) * 60)
                for state, weight in before.items():
                    for reading, n in readings.items():
                        states[self.window.after(at, state, reading)] += weight * n
            final.update(states)
        for state, weight in final.items():
            results[self.window.result(state)] += weight
        return results

    def pay_wins(self, budget: WorkBudget) -> dict[Win, tuple[int, Fraction]]:
        """How often each win from `[pays]` comes in a cycle, and the sum of its multipliers."""
        window = window_counts(self.mode._replace(scatters=(), hold=None), self._names)
        weights = defaultdict[Automaton, Counter[tuple[int, WindowState]]](Counter)
        for case in self.cases:
            # Lines that have the same readings on every reel are counted once.
            for (automaton, readings), lines in self._alike(case, window, budget).items():
                for key, weight in _won(automaton, window, readings, budget).items():
                    weights[automaton][key] += lines * weight
        wins: dict[Win, tuple[int, Fraction]] = {}
        for automaton, by_win in weights.items():
            for (place, state), weight in by_win.items():
                win, result = automaton.wins[place], window.result(state)
                hits, multiplied = wins.get(win, (0, Fraction(0)))
                factor = result.stack_multiplier.mean() * result.multiplier
                wins[win] = hits + weight, multiplied + weight * factor
        return wins

    def _alike(
        self, case: Case, window: WindowCounts, budget: WorkBudget
    ) -> Counter[tuple[Automaton, tuple[_Readings, ...]]]:
        @cache
        def readings(automaton: Automaton, reel: int, row: int) -> _Readings:
            score = Track(automaton, (row,)).score(0)
            return pair_tally(case[reel], score, window.score, budget)

        return Counter(
            (automaton, tuple(readings(automaton, reel, row) for reel, row in enumerate(rows)))
            for automaton, rows in self.tracks
        )


def _won(
    automaton: Automaton, window: WindowCounts, reels: Sequence[_Readings], budget: WorkBudget
) -> dict[tuple[int, WindowState], int]:
    """The weight of each win, together with the final state of the window's counts."""
    running: dict[tuple[Hashable, WindowState], int] = {(automaton.start, window.start): 1}
    won: dict[tuple[int, WindowState], int] = {}
    for reel, readings in enumerate(reels):
        of_window = weights_of((reading, n) for _, reading, n in readings)
        budget.spend(15 * len(running) * len(readings) + 5 * len(won) * len(of_window))
        was_running, running, was_won, won = running, defaultdict(int), won, defaultdict(int)
        for (win, counts), weight in was_won.items():
            for reading, n in of_window.items():
                won[win, window.after(reel, counts, reading)] += weight * n
        for (state, counts), weight in was_running.items():
            for own, reading, n in readings:
                for after, paths, wins in automaton.moves(reel, state, own):
                    if after is None and not wins:
                        continue
                    counts_after = window.after(reel, counts, reading)
                    if after is not None:
                        running[after, counts_after] += weight * n * paths
                    for win in wins:
                        won[win, counts_after] += weight * n * paths
    return won
