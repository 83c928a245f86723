"""Counting whole rounds: a paid or a bought start, and the free spins that follow it.

Everything here is exact or computed, and raises `Uncountable` where it is too much work. Pays are
in units or times the total bet, whatever a bought round costs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from housemath._games.slots.analysis.algebras import Algebra, Summaries, Transform, Unbounded
from housemath._games.slots.analysis.budget import Effort
from housemath._games.slots.analysis.free_spins import FreeSpins
from housemath._games.slots.analysis.outcomes import groups_of
from housemath._games.slots.analysis.spins import (
    FOR_LAW,
    Need,
    Number,
    Rate,
    SpinCounts,
    ratio,
    remembered,
)
from housemath._games.slots.machine import Machine, Mode, Variant
from housemath._games.slots.reels import ONE
from housemath._games.slots.wins import Win, unit_of

_REST_NOISE = 1e-12  # What rounding may leave of 1 less the sum of all chances.


class WinRate(NamedTuple):
    """A win's mean hits and pay in a round. Its `win.pay` has any plain multiplier of its spin."""

    free: bool
    win: Win
    hits: Number
    paid: Number


class RoundCounts:
    def __init__(
        self, machine: Machine, effort: Effort, known: "RoundCounts | None" = None
    ) -> None:
        """A mode that the `known` machine also has is not counted again."""
        self._spins: dict[Mode, SpinCounts] = dict(known._spins) if known else {}
        self.machine, self.unit, self._effort = machine, unit_of(machine), effort
        self._paid = [] if machine.bought else list(_shares(machine.paid))

    @remembered
    def awards(self) -> dict[int, Number]:
        """The chance that a round starts with each award of free spins above 0."""
        chances: dict[int, Number] = defaultdict(Fraction)
        for variant, share in self._paid:
            for award, chance in self._counts(variant.mode).award_chances([share]).items():
                chances[award] += chance
        bought: dict[int, Number] = {self.machine.bought_spins: Fraction(1)}
        return {n: chance for n, chance in (chances or bought).items() if n and chance}

    def mean_free_spins(self) -> Number:
        return sum((free.mean_spins() for free, _ in self._free()), Fraction(0))

    def retriggers(self) -> Number:
        """The mean number of free spins in a round that win more."""
        return sum((free.retriggers() for free, _ in self._free()), Fraction(0))

    @remembered
    def win_rates(self, with_free: bool) -> list[WinRate]:
        spins = [
            (False, it.mode, self._counts(it.mode).rates(it.mode.multiplier, [share]))
            for it, share in self._paid
        ]
        for each, _ in self._free() if with_free else ():
            spins += ((True, each.variant.mode, part) for part in each.rates())
        rates: dict[tuple[bool, Win], Rate] = {}
        for free, mode, part in spins:
            for win, rate in part.items():
                if mode.multiplier.is_plain and win.kind != "hold_and_spin":
                    win = win._replace(pay=win.pay * mode.multiplier.mean())
                hits, paid = rates.get((free, win), (0, 0))
                rates[free, win] = Rate(hits + rate.hits, paid + rate.paid)
        return [WinRate(*key, *rate) for key, rate in rates.items()]

    def check_bounded(self, with_free: bool) -> None:
        """Raise `Unbounded` where that is plain without looking for the largest spin."""
        for free, _ in self._free() if with_free else ():
            if not (free.variant.limit or free.variant.mode.remembers):
                multiplies = max(free.counts.award_chances([Fraction(1)])) > 1
                if multiplies and any(it.paid for it in free.counts.rates(ONE, [1]).values()):
                    raise Unbounded

    def summary(self, algebra: Algebra, with_free: bool, need: Need) -> Summaries:
        parts = defaultdict[int, list[Summaries]](list)
        if self.machine.bought:
            parts[self.machine.bought_spins].append(algebra.chance(1))
        for variant, share in self._paid:
            moves = self._counts(variant.mode).moves(algebra, variant.mode.multiplier, need)
            for award, summary in moves.by_award().items():
                parts[award * with_free].append(algebra.multiply(summary, algebra.chance(share)))
        ends, starts = parts.pop(0, []), {n: algebra.total(each) for n, each in parts.items()}
        for free, share in self._free() if starts else ():
            ends.append(algebra.multiply(free.after(algebra, starts, need), algebra.chance(share)))
        return algebra.total(ends)

    def law(self, ceiling: int, with_free: bool) -> dict[int, Number]:
        """The chance of each pay in units, with all from `ceiling` up counted as that.

        A computed chance that is too small to tell from rounding is left out.
        """
        law, noise = self._law_and_noise(ceiling, with_free)
        return {pay: chance for pay, chance in law.items() if chance > noise.get(pay, 0)}

    def capped_moments(self, cap: int, with_free: bool) -> tuple[Number, Number]:
        """The mean and the mean square. Even the smallest chances count here, as they add up."""
        law, _ = self._law_and_noise(cap, with_free)
        mean, square = (sum(pay**k * chance for pay, chance in law.items()) for k in (1, 2))
        return mean, square

    @remembered
    def _law_and_noise(
        self, ceiling: int, with_free: bool
    ) -> tuple[dict[int, Number], dict[int, float]]:
        modes = [variant.mode for variant, _ in self._paid]
        tables = [self._counts(mode).outcomes(FOR_LAW) for mode in modes]
        with_free = with_free and bool(self.awards())
        if not (with_free or any(table.has_bonuses for table in tables)):
            return self._spin_law(ceiling), {}
        modes += (free.variant.mode for free, _ in (self._free() if with_free else ()))
        divisors = (self._counts(mode).pay_divisor(mode.multiplier) for mode in modes)
        spacing = math.gcd(*divisors) or ceiling
        count = -(-ceiling // spacing)  # Rounded up.
        self._effort.budget().spend(100 * count)
        algebra = Transform(spacing, count)
        chances = algebra.chances(self.summary(algebra, with_free, FOR_LAW))
        pays = [*range(0, ceiling, spacing), ceiling]
        law = dict(zip(pays, [*chances.tolist(), 1 - math.fsum(chances)], strict=True))
        return law, dict(zip(pays, [*algebra.noise().tolist(), _REST_NOISE], strict=True))

    def _spin_law(self, ceiling: int) -> dict[int, Number]:
        """Without the Fourier transform, so that it stays exact."""
        law: dict[int, Number] = defaultdict(Fraction)
        for variant, share in self._paid:
            table, multiplier = (
                self._counts(variant.mode).outcomes(FOR_LAW),
                variant.mode.multiplier,
            )
            order, starts = groups_of(table.pay)
            self._effort.budget().spend(60 * len(starts) * len(multiplier.values))
            pays, weights = table.pay[order[starts]], np.add.reduceat(table.weight[order], starts)
            for value, count in multiplier.items():
                scale = share * count / sum(multiplier.weights)
                for pay, weight in zip(pays.tolist(), weights.tolist(), strict=True):
                    law[min(int(pay * value), ceiling)] += scale * ratio(weight, table.cycle)
        return dict(law)

    @remembered
    def _free(self) -> list[tuple[FreeSpins, Fraction]]:
        """Each variant that can start, with its share of the starts."""
        free = []
        for variant, share in _shares(self.machine.free if self.awards() else ()):
            awards = {award: chance * share for award, chance in self.awards().items()}
            free.append(
                (FreeSpins(variant, self._counts(variant.mode), awards, self._effort), share)
            )
        return free

    def _counts(self, mode: Mode) -> SpinCounts:
        mode = mode._replace(multiplier=ONE)
        if not (counts := self._spins.get(mode)):
            counts = self._spins[mode] = SpinCounts(self.machine, mode, self.unit, self._effort)
        return counts


def _shares(variants: tuple[Variant, ...]) -> Iterator[tuple[Variant, Fraction]]:
    total = sum(variant.weight for variant in variants)
    return ((variant, Fraction(variant.weight, total)) for variant in variants)
