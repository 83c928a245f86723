"""Every outcome of a spin with independent reels, by dynamic programming over the reels.

A *row* holds the state of every track, and what has been won so far. Each reel makes a new row from
every row and every column, and equal rows merge. They are told apart by a 64-bit Zobrist hash, so
two of a million rows share one by accident less than once in 30 million counts.

For the largest win, rows that cannot reach it are dropped (branch and bound).
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from housemath._core.messages import msg
from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.automata import Automaton
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.columns import Case, TileReel, joint_tally
from housemath._games.slots.analysis.independent import IndependentSpin
from housemath._games.slots.analysis.outcomes import (
    Bonuses,
    Integers,
    Numbers,
    Outcomes,
    groups_of,
    multiplied,
)
from housemath._games.slots.analysis.window_counts import WindowResult
from housemath._games.slots.wins import prizes_of

_MOST_CELLS = 12_000_000  # Rows times columns on one reel, which bounds the memory.
_BEAM = 60  # The rows that the first search for a large win keeps.
_PRIZE_BITS = 10  # For the count of one prize. No spin wins more than two on each of 500 lines.


class _Step(NamedTuple):
    """One track on one reel, by [state, column]. State 0 can win no more."""

    after: Integers
    pay: Integers  # In units.
    prizes: Integers  # The count of each, packed.


class _Layer(NamedTuple):
    weights: Numbers  # By column.
    steps: list[_Step]  # The window's counts come last.


class _Rows(NamedTuple):
    states: Numbers  # By [track, row].
    pay: Integers
    prizes: Integers
    weight: Numbers


class Sweep:
    def __init__(self, spin: IndependentSpin, unit: int, budget: WorkBudget) -> None:
        self._spin, self._unit, self._prizes = spin, unit, prizes_of(spin.mode)
        on_lines = {pay for entry in spin.mode.entries for pay in entry.pays}
        self._line_prizes = [prize for prize in self._prizes if prize in on_lines]
        if len(self._line_prizes) * _PRIZE_BITS > 62:
            raise Uncountable(msg("This slot has too many prizes on its lines to count."))
        self._weight_type = np.int64 if spin.cycle < 2**63 else object
        self._cases = [self._tabulate(case, budget) for case in spin.cases]

    def outcomes(self, budget: WorkBudget) -> Outcomes:
        return self._outcomes([(self._run(it, budget), results) for it, results in self._cases])

    def largest_outcomes(
        self, worth: Callable[[WindowResult], tuple[float, float]], budget: WorkBudget
    ) -> Outcomes:
        """Some outcomes, among which are all those that can pay most for their award.

        A spin pays at most a * pay + b + its lines' prizes, where `worth` gives a and b, in units.
        """
        found = []
        for layers, results in self._cases:
            for award in {result.award for result in results}:
                ends = [worth(it) if it.award == award else (0, -np.inf) for it in results]
                bounds = _Bounds(layers, np.array(ends), self._prize_maxima, budget)
                bounds.raise_floor(self._run(layers, budget, bounds.promising))
                found.append((self._run(layers, budget, bounds.promising), results))
        return self._outcomes(found)

    def losing_outcomes(self, budget: WorkBudget) -> Outcomes:
        """Some outcomes, among which are all in which `[pays]` wins no fixed pay."""
        runs = ((self._run(it, budget, _Losing(it).promising), ends) for it, ends in self._cases)
        return self._outcomes(list(runs))

    def _prize_counts(self, packed: Any) -> list[Any]:
        places = range(len(self._line_prizes))
        return [(packed >> _PRIZE_BITS * at) % (1 << _PRIZE_BITS) for at in places]

    def _prize_maxima(self, packed: Integers) -> Any:
        counts = zip(self._line_prizes, self._prize_counts(packed), strict=True)
        return sum(float(prize.largest() * self._unit) * count for prize, count in counts)

    def _tabulate(self, case: Case, budget: WorkBudget) -> tuple[list[_Layer], list[WindowResult]]:
        """The layers, and the result of each last state of the window's counts."""
        spin, layers = self._spin, []
        # Ways branch, so a state here is a set of their states with the paths in each.
        states: dict[Any, list[Any]] = {it: [(), ((it.start, 1),)] for it, _ in spin.tracks}
        counts = [spin.window.start] * 2
        for reel, source in enumerate(case):
            weights, readings = self._columns(reel, source, budget)
            tables = {}
            for automaton in states:
                seen = [
                    its
                    for it, its in zip(spin.tracks, readings, strict=False)
                    if it[0] is automaton
                ]
                tables[automaton] = self._table(automaton, reel, states, set().union(*seen), budget)
            steps = []
            for (automaton, _), its in zip(spin.tracks, readings, strict=False):
                places, table = tables[automaton]
                budget.spend(len(its) * (1 + table.shape[1] / 2))
                steps.append(_Step(*table[:, :, [places[reading] for reading in its]]))
            numbers: dict[Hashable, int] = {}
            budget.spend(4 * len(counts) * len(weights))
            after = np.array(
                [
                    [
                        numbers.setdefault(spin.window.after(reel, it, r), len(numbers) + 1)
                        for r in readings[-1]
                    ]
                    for it in counts
                ]
            )
            counts = [next(iter(numbers)), *numbers]  # type: ignore[list-item]
            layers.append(_Layer(weights, [*steps, _Step(after, after * 0, after * 0)]))
        return layers, list(map(spin.window.result, counts))

    def _columns(
        self, reel: int, source: TileReel, budget: WorkBudget
    ) -> tuple[Numbers, list[list[int]]]:
        """The weights of the columns that some track can tell apart, and each track's readings."""
        spin, keys = self._spin, [(it.automaton, it.rows[reel]) for it in self._spin.tracks]
        by_key = {key: track.score(reel) for key, track in zip(keys, spin.tracks, strict=True)}
        tally = joint_tally(source, [*by_key.values(), spin.window.score], budget)
        fields = list(map(list, zip(*tally, strict=True)))
        readings = [fields[list(by_key).index(key)] for key in keys]
        return np.array(list(tally.values()), self._weight_type), [*readings, fields[-1]]

    def _table(
        self,
        automaton: Automaton,
        reel: int,
        states: dict[Any, list[Any]],
        readings: set[int],
        budget: WorkBudget,
    ) -> tuple[dict[int, int], Integers]:
        """Each reading's place, and the fields of a `_Step` by it. It moves `states` on."""

        @cache
        def won(place: int) -> tuple[int, int]:
            win = automaton.wins[place]
            prize = 1 << _PRIZE_BITS * self._line_prizes.index(win.prize) if win.prize else 0
            return int(win.pay * self._unit), prize

        numbers, table = {(): 0}, []
        budget.spend(40 * len(readings) * sum(map(len, states[automaton])))
        for state in states[automaton]:
            for reading in readings:
                after, pay, prizes = dict[Any, int](), 0, 0
                for inner, count in state:
                    for move in automaton.moves(reel, inner, reading):
                        if move.after is not None:
                            after[move.after] = after.get(move.after, 0) + count * move.paths
                        for win_pay, prize in map(won, move.wins):
                            pay, prizes = pay + count * move.paths * win_pay, prizes + prize
                key: Any = tuple(sorted(after.items()))
                table.append((numbers.setdefault(key, len(numbers)), pay, prizes))
        if max(pay for _, pay, _ in table) * len(self._spin.tracks) * 10 >= 2**63:
            raise Uncountable(msg("This slot's wins are too large to count."))
        states[automaton] = list(numbers)
        fields = np.array(table).T.reshape(3, -1, len(readings))
        return {reading: at for at, reading in enumerate(readings)}, fields

    def _run(
        self,
        layers: Sequence[_Layer],
        budget: WorkBudget,
        keep: Callable[[int, _Rows], Integers] | None = None,
    ) -> _Rows:
        none, random = np.zeros(1, np.int64), np.random.default_rng(0)
        rows = _Rows(
            np.ones((len(layers[0].steps), 1), np.int32), none, none, np.ones(1, self._weight_type)
        )
        for reel, layer in enumerate(layers):
            cells = len(rows.pay) * len(layer.weights)
            budget.spend(math.inf if cells > _MOST_CELLS else 0)
            budget.spend(np.count_nonzero(rows.states) * len(layer.weights) / 40 + cells / 2)
            kept = keep(reel, rows) if keep else None
            budget.spend(
                (cells if kept is None else len(kept)) * (1 if self._weight_type is np.int64 else 3)
            )
            rows = _advance(rows, layer, kept, random, budget)
        return rows

    def _outcomes(self, found: Sequence[tuple[_Rows, list[WindowResult]]]) -> Outcomes:
        scale = math.lcm(*(sum(it.stack_multiplier.weights) for _, its in found for it in its))
        bonuses: dict[Bonuses, int] = {}
        parts = []
        for rows, results in found:
            for state, packed in np.unique([rows.states[-1], rows.prizes], axis=1).T.tolist():
                result, chosen = (
                    results[state],
                    (rows.states[-1] == state) & (rows.prizes == packed),
                )
                prizes = Counter(
                    dict(zip(self._line_prizes, self._prize_counts(packed), strict=True))
                )
                prizes.update(win.prize for win in result.wins if win.prize)
                won = Bonuses(
                    tuple(prizes[it] for it in self._prizes), result.held, result.open_cells
                )
                bonus, share = (
                    bonuses.setdefault(won, len(bonuses)),
                    scale // sum(result.stack_multiplier.weights),
                )
                for value, weight in result.stack_multiplier.items():
                    factor: Fraction = value * result.multiplier
                    pay = rows.pay[chosen].astype(object) // factor.denominator * factor.numerator
                    same = np.ones(len(pay), np.int64)
                    weights = multiplied(rows.weight[chosen], weight * share)
                    pay += int(result.pay * self._unit)
                    parts.append((same * result.award, same * bonus, pay, weights))
        award, bonus_places, pay, weights = map(np.concatenate, zip(*parts, strict=True))
        cycle = self._spin.cycle * scale
        pay = pay.astype(np.int64) if pay.max() < 2**63 else pay
        weights = weights if cycle < 2**63 else weights.astype(object)
        return Outcomes(
            award * 0, award * 0, award, bonus_places, pay, weights, cycle, list(bonuses)
        )


def _summed(rows: _Rows, tables: Sequence[Numbers], start: Numbers) -> Numbers:
    """By [row, column]: a number for each row, plus every unfinished track's table at its state."""
    total = np.repeat(start[:, None], tables[0].shape[1], axis=1)
    for states, table in zip(rows.states, tables, strict=True):
        if table.any():
            running = np.flatnonzero(states)
            total[running] += table[states[running]]
    return total


def _advance(
    rows: _Rows,
    layer: _Layer,
    kept: Integers | None,
    random: np.random.Generator,
    budget: WorkBudget,
) -> _Rows:
    """The rows after a reel. `kept` may name some of them, as row * columns + column."""

    def salts(size: int) -> Integers:
        return random.integers(-(2**63), 2**63, size) | 1

    pay_salt, prize_salt = salts(2)
    hashes = [
        np.append(0, salts(step.after.max()))[step.after]
        + step.pay * pay_salt
        + step.prizes * prize_salt
        for step in layer.steps
    ]
    keys = _summed(rows, hashes, rows.pay * pay_salt + rows.prizes * prize_salt).ravel()
    order, starts = groups_of(keys if kept is None else keys[kept])
    row, column = np.divmod(order if kept is None else kept[order], len(layer.weights))
    weight = np.add.reduceat(rows.weight[row] * layer.weights[column], starts)
    row, column = row[starts], column[starts]
    budget.spend(len(row) * len(layer.steps) / 3)
    states = np.zeros((len(layer.steps), len(row)), np.int32)
    pay, prizes = rows.pay[row], rows.prizes[row]
    for track, step in enumerate(layer.steps):
        running = np.flatnonzero(before := rows.states[track, row])
        at = before[running], column[running]
        states[track, running] = step.after[at]
        pay[running] += step.pay[at]
        prizes[running] += step.prizes[at]
    return _Rows(states, pay, prizes, weight)


class _Losing:
    """Drops each row as soon as one of its tracks is sure to pay."""

    def __init__(self, layers: Sequence[_Layer]) -> None:
        self._tables: list[list[Numbers]] = []
        is_sure: list[Any] = [np.zeros(1, bool)] * (len(layers[0].steps) - 1)
        for layer in reversed(layers):
            pairs = zip(layer.steps, is_sure, strict=False)
            tables = [(step.pay > 0) | later[step.after] for step, later in pairs]
            self._tables.insert(0, [*tables, layer.steps[-1].pay > 0])
            is_sure = [table.all(axis=1) for table in tables]

    def promising(self, reel: int, rows: _Rows) -> Integers:
        will_pay = _summed(rows, self._tables[reel], rows.pay > 0).ravel()
        will_pay[0] = False  # So that some row is always left.
        return np.flatnonzero(~will_pay)


class _Bounds:
    """The most that each row can still come to, taking every track at its own best."""

    def __init__(
        self,
        layers: Sequence[_Layer],
        ends: Numbers,
        prize_maxima: Callable[[Integers], Any],
        budget: WorkBudget,
    ) -> None:
        """`ends` has the a and b of each last state of the window's counts."""
        self._ends, self._prize_maxima, self._floor = ends, prize_maxima, None
        has_prizes = any(step.prizes.any() for layer in layers for step in layer.steps)
        # A prize is never multiplied, so it counts as the pay that the least `a` would make of it.
        self._least = max(ends[ends[:, 1] >= 0, 0].min(), 1)
        factors, extras = np.maximum(ends[:, 0], self._least * has_prizes), ends[:, 1]
        best = [np.zeros(1)] * (len(layers[0].steps) - 1)
        self._tables: list[tuple[list[Numbers], Numbers, Numbers]] = []
        for layer in reversed(layers):
            *steps, window = layer.steps
            budget.spend(sum(100 + step.after.size / 2 for step in steps))
            tables = [
                self._worth(step.pay, step.prizes) + later[step.after]
                for step, later in zip(steps, best, strict=True)
            ]
            self._tables.insert(
                0, ([*tables, window.pay], factors[window.after], extras[window.after])
            )
            best = [table.max(axis=1) for table in tables]
            factors, extras = (each.max(axis=1) for each in self._tables[0][1:])

    def _worth(self, pay: Integers, prizes: Integers) -> Numbers:
        return np.asarray(pay + self._prize_maxima(prizes) / self._least)

    def raise_floor(self, rows: _Rows) -> None:
        """From now on, keep every row that can reach the best of these, and not just a few."""
        factors, extras = self._ends[rows.states[-1]].T
        self._floor = (factors * rows.pay + extras + self._prize_maxima(rows.prizes)).max()

    def promising(self, reel: int, rows: _Rows) -> Integers:
        tables, factors, extras = self._tables[reel]
        bounds = _summed(rows, tables, self._worth(rows.pay, rows.prizes))
        bounds = (bounds * factors[rows.states[-1]] + extras[rows.states[-1]]).ravel()
        kept = np.flatnonzero(bounds >= (self._floor or 0) * (1 - 1e-9))
        if self._floor is None:
            return kept[np.argsort(-bounds[kept])[:_BEAM]]
        return kept
