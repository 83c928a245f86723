"""What is known of one kind of spin, each time by the quickest method that applies to it.

Where the reels are independent, the counts need no list of outcomes. Otherwise, and where such a
count does not cover a mechanic, they come from the table of all outcomes: by a sweep over the
reels, or else by a scan of every stop.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import wraps
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np

from housemath._core.messages import msg
from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.algebras import Algebra, Largest, Moments, NoPay, Summaries
from housemath._games.slots.analysis.bonuses import bonus_summary, hold_mean
from housemath._games.slots.analysis.budget import Effort, WorkBudget
from housemath._games.slots.analysis.independent import IndependentSpin, has_independent_reels
from housemath._games.slots.analysis.losing_spins import loses_by_runs, losing_weights
from housemath._games.slots.analysis.moments import PayProducts, pay_products
from housemath._games.slots.analysis.outcomes import (
    Bonuses,
    Integers,
    Outcomes,
    groups_of,
    joint_keys,
    multiplied,
)
from housemath._games.slots.analysis.scan import Scanned, scan
from housemath._games.slots.analysis.sweep import Sweep
from housemath._games.slots.analysis.window_counts import WindowResult
from housemath._games.slots.machine import Machine, Mode
from housemath._games.slots.reels import Drawn
from housemath._games.slots.wins import Win, prizes_of

F = TypeVar("F", bound=Callable[..., Any])
Number: TypeAlias = Fraction | float


class Need(NamedTuple):
    """The shares of the usual limits that a table of outcomes may take, by sweep and by scan."""

    sweep: float
    scan: float


FOR_DETAIL, FOR_LAW = Need(0.2, 0.008), Need(1, 0.05)


class Rate(NamedTuple):
    hits: Number
    paid: Number  # Times the total bet, with every multiplier.


class Moves(NamedTuple):
    """A spin's summary for each award, and each change of what free spins remember."""

    before: Integers
    after: Integers
    award: Integers
    summaries: Summaries

    @classmethod
    def of(cls, by_award: Mapping[int, Summaries]) -> "Moves":
        awards = np.array(list(by_award), np.int64)
        return cls(awards * 0, awards * 0, awards, np.concatenate(list(by_award.values())))

    def by_award(self) -> dict[int, Summaries]:
        """For a spin that remembers nothing."""
        return {award: self.summaries[at : at + 1] for at, award in enumerate(self.award.tolist())}


def remembered(method: F) -> F:
    """Cache a method's result, or that it was `Uncountable`, for each of its arguments."""

    @wraps(method)
    def cached(self: Any, *arguments: Any) -> Any:
        results, key = vars(self).setdefault("_results", {}), (method, *arguments)
        if key not in results:
            try:
                results[key] = method(self, *arguments)
            except Uncountable as error:  # Copied, since its traceback holds the count's memory.
                results[key] = Uncountable(error.message)
        if isinstance(results[key], Uncountable):
            raise results[key]
        return results[key]

    return cast(F, cached)


def ratio(weight: Number | int, cycle: int) -> Number:
    return weight / cycle if isinstance(weight, float) else Fraction(weight, cycle)


class SpinCounts:
    """The `mode` has no multiplier of its own, so modes that differ only in that share the work.

    With `earlier`, it is the one free spin that follows so many others, with their sticky wilds.
    """

    def __init__(
        self, machine: Machine, mode: Mode, unit: int, effort: Effort, earlier: int | None = None
    ) -> None:
        self._earlier = earlier
        self._machine, self._mode, self._unit, self._effort = machine, mode, unit, effort
        self._outcomes: Outcomes | None = None

    def rates(self, multiplier: Drawn, visits: Sequence[Number]) -> dict[Win, Rate]:
        """Of all wins in some spins: `visits` has their mean number, by what they remember."""
        rates, mean = dict[Win, Rate](), multiplier.mean()
        for win, (hits, paid) in self._rates(visits):
            is_fixed = win.prize or win.kind == "hold_and_spin"
            more = Rate(hits, hits * win.mean() if is_fixed else paid * mean)
            rates[win] = Rate(*map(sum, zip(rates.get(win, (0, 0)), more, strict=True)))
        return {win: rate for win, rate in rates.items() if rate.hits}

    def after_spins(self, earlier: int) -> "SpinCounts":
        """Raises `Uncountable` unless that one spin can be counted reel by reel."""
        counts = SpinCounts(self._machine, self._mode, self._unit, self._effort, earlier)
        if not counts._is_independent():
            raise Uncountable(msg("This slot has too many different pays to count."))
        return counts

    def award_chances(self, visits: Sequence[Number]) -> dict[int, Number]:
        """The mean number of those spins that make each award."""
        chances: dict[int, Number] = defaultdict(Fraction)
        if self._is_independent():
            for result, weight in self._window_results().items():
                chances[result.award] += visits[0] * Fraction(weight, self._spin().cycle)
            return chances
        table = self._scanned().outcomes
        return {n: _visited(table, table.award == n, visits) for n in set(table.award.tolist())}

    def moves(self, algebra: Algebra, multiplier: Drawn, need: Need) -> Moves:
        if self._is_independent():
            with suppress(Uncountable):
                if isinstance(algebra, NoPay) and loses_by_runs(self._mode):
                    weights, cycle = self._losing_weights(), self._spin().cycle
                    awards = self.award_chances([1])
                    return Moves.of(
                        {n: algebra.chance(Fraction(weights[n], cycle)) for n in awards}
                    )
                if isinstance(algebra, NoPay) and not (self._outcomes or self._may_cancel_pays()):
                    return self._moves_of(self._losing(), algebra, multiplier)
                if isinstance(algebra, Moments) and not self._mode.multiplies_windows:
                    return self._moment_moves(algebra, multiplier)
                if isinstance(algebra, Largest) and not self._outcomes:
                    return self._moves_of(self._largest(multiplier), algebra, multiplier)
        return self._moves_of(self.outcomes(need), algebra, multiplier)

    def outcomes(self, need: Need) -> Outcomes:
        self._outcomes = self._outcomes or self._all_outcomes(need)
        return self._outcomes

    def pay_divisor(self, multiplier: Drawn) -> int:
        """The greatest number of units that divides every pay."""
        common = math.gcd(*np.unique(self.outcomes(FOR_LAW).pay).tolist())
        amounts = [value for prize in prizes_of(self._mode) for value in prize.value.values]
        if hold := self._mode.hold:
            amounts += (*hold.value.values, hold.full)
        pays = [common * value for value in multiplier.values] + [it * self._unit for it in amounts]
        return math.gcd(*map(int, pays))

    def _is_independent(self) -> bool:
        if self._mode.remembers and self._earlier is None:
            return False
        with suppress(Uncountable):
            return has_independent_reels(self._mode) and self._counted_rates() is not None
        return False

    @remembered
    def _spin(self) -> IndependentSpin:
        return IndependentSpin(self._mode, self._machine.symbols, self._earlier or 0, WorkBudget())

    @remembered
    def _window_results(self) -> Counter[WindowResult]:
        return self._spin().window_results(WorkBudget())

    @remembered
    def _losing_weights(self) -> Counter[int]:
        return losing_weights(self._spin(), self._effort.budget())

    def _may_cancel_pays(self) -> bool:
        return any(0 in it.values for stack in self._mode.stacks for it in stack.multipliers)

    @remembered
    def _losing(self) -> Outcomes:
        return self._sweep().losing_outcomes(self._effort.budget(FOR_DETAIL.sweep))

    @remembered
    def _pay_products(self) -> PayProducts:
        return pay_products(self._spin(), self._effort.budget())

    @remembered
    def _sweep(self) -> Sweep:
        return Sweep(self._spin(), self._unit, self._effort.budget(0.5))

    @remembered
    def _scanned(self, share: float = 1) -> Scanned:
        most = self._effort.most_spins(share)
        return scan(self._machine, self._mode, self._unit, self._effort, most)

    @remembered
    def _all_outcomes(self, need: Need) -> Outcomes:
        if not self._is_independent():
            return self._scanned().outcomes
        with suppress(Uncountable):
            share = 1 if self._effort.scan_all else need.sweep
            return self._sweep().outcomes(self._effort.budget(share))
        return self._scanned(need.scan).outcomes

    @remembered
    def _counted_rates(self) -> list[tuple[Win, Rate]]:
        spin, rates = self._spin(), []
        for win, (hits, factors) in spin.pay_wins(WorkBudget()).items():
            rates.append((win, Rate(Fraction(hits, spin.cycle), win.pay * factors / spin.cycle)))
        for result, weight in self._window_results().items():
            chance = Fraction(weight, spin.cycle)
            rates += ((it, Rate(chance, it.pay * result.multiplier * chance)) for it in result.wins)
            if result.held:
                rates.append((self._hold_win(result.held, result.open_cells), Rate(chance, 0)))
        return rates

    def _rates(self, visits: Sequence[Number]) -> Iterator[tuple[Win, Rate]]:
        if self._is_independent():
            for win, rate in self._counted_rates():
                yield win, Rate(rate.hits * visits[0], rate.paid * visits[0])
            return
        table, wins, by_memory = self._scanned()
        if len(by_memory) > 1:
            totals, spins = np.tensordot(np.array(visits, float), by_memory, 1), Fraction(1)
        else:
            totals, spins = by_memory[0], cast(Fraction, visits[0])
        for win, (hits, paid) in zip(wins, totals.tolist(), strict=True):
            if hits:
                pay = ratio(paid, table.cycle * self._unit)
                yield win, Rate(spins * ratio(hits, table.cycle), spins * pay)
        for place, (_, held, open_cells) in enumerate(table.bonuses):
            if held:
                hits = _visited(table, table.bonus == place, visits)
                yield self._hold_win(held, open_cells), Rate(hits, 0)

    def _hold_win(self, held: int, open_cells: int) -> Win:
        hold = self._mode.hold
        assert hold
        name = self._machine.symbols[hold.symbol]
        return Win("hold_and_spin", name, held, hold_mean(hold, held, open_cells))

    def _bonuses(self, algebra: Algebra, result: WindowResult) -> Summaries:
        prizes = (sum(win.prize == it for win in result.wins) for it in prizes_of(self._mode))
        bonuses = Bonuses(tuple(prizes), result.held, result.open_cells)
        return bonus_summary(algebra, self._mode, self._unit, bonuses)

    def _moment_moves(self, algebra: Moments, multiplier: Drawn) -> Moves:
        """A spin pays m (L + S) + Z + B: its multiplier, `[pays]`, scatters, the prizes on its
        lines, and its other bonuses. Only the total of the mean squares matters to a round."""
        products, unit = self._pay_products(), float(self._unit)
        m, mm = float(multiplier.mean()), float(multiplier.mean(2))
        (ll, lz), (_, zz) = products.squares * unit**2
        on_lines = ((win.prize, rate) for win, rate in self._counted_rates() if win.kind == "line")
        zz += unit**2 * float(sum(it.variance() * rate.hits for it, rate in on_lines if it))
        square, rows = mm * ll + 2 * m * lz + zz, defaultdict[int, Any](lambda: np.zeros((1, 3)))
        for result, weight in self._window_results().items():
            chance, scatters = weight / self._spin().cycle, float(result.pay) * unit
            (pay, prizes), (_, b, bb) = (
                products.by_window[result] * unit,
                self._bonuses(algebra, result)[0],
            )
            mean = m * (pay + scatters * chance) + prizes
            rows[result.award] += chance, mean + b * chance, 0
            square += scatters * (mm * (2 * pay + scatters * chance) + 2 * m * prizes)
            square += 2 * mean * b + bb * chance
        for row in rows.values():
            row[0, 2] = square * row[0, 0]
        return Moves.of(rows)

    @remembered
    def _largest(self, multiplier: Drawn) -> Outcomes:
        def worth(result: WindowResult) -> tuple[float, float]:
            most = max(multiplier.values)
            factor = most * result.multiplier * max(result.stack_multiplier.values)
            bonuses = self._bonuses(Largest(), result)[0, 0]
            return float(factor), float(most * result.pay * self._unit + bonuses)

        return self._sweep().largest_outcomes(worth, self._effort.budget(0.5))

    def _moves_of(self, table: Outcomes, algebra: Algebra, multiplier: Drawn) -> Moves:
        order, starts = groups_of(joint_keys(table.before, table.after, table.award, table.bonus))
        first, values = order[starts], len(multiplier.values)
        draws = len(table.bonuses) * (10 if table.has_bonuses else 0)
        self._effort.budget().spend((len(starts) * (2 + values) + draws) * algebra.cost)
        if len(table.pay) * values > 10**8:
            raise Uncountable(msg("This slot has too many different pays to count."))
        pays, weights, parts = table.pay[order], table.weight[order], []
        for value, weight in multiplier.items():
            scaled = multiplied(pays // value.denominator, value.numerator)
            cycle = table.cycle * sum(multiplier.weights)
            parts.append(algebra.of_groups(scaled, multiplied(weights, weight), cycle, starts))
        summaries = np.concatenate(parts)
        if table.has_bonuses:
            drawn = [bonus_summary(algebra, self._mode, self._unit, it) for it in table.bonuses]
            bonuses = np.concatenate(drawn)[np.tile(table.bonus[first], values)]
            summaries = algebra.multiply(summaries, bonuses)
        before, after, award = (np.tile(it[first], values) for it in table[:3])
        kept, summaries = algebra.by_key(summaries, joint_keys(before, after, award))
        return Moves(before[kept], after[kept], award[kept], summaries)


def _visited(table: Outcomes, chosen: Any, visits: Sequence[Number]) -> Number:
    """The mean number of the `chosen` outcomes in so many visits to each thing remembered."""
    if len(visits) == 1:
        return visits[0] * ratio(table.weight[chosen].sum().item(), table.cycle)
    by_outcome = np.array(visits, float)[table.before[chosen]]
    return float(by_outcome @ table.weight[chosen]) / table.cycle
