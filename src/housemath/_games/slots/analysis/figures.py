"""Every figure of a slot, worked out when it is first asked for. Pays are times the total bet.

A `counted_` method raises `Uncountable` if the work budget runs out. The property of the same
name then measures the figure on a sample of rounds.
"""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from housemath._core.figure import Figure
from housemath._core.messages import msg
from housemath._engine.chances import EXACT_BITS
from housemath._engine.laws import Law, Uncountable, WeightedLaw
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.distribution import round_distribution, spin_distribution
from housemath._games.slots.analysis.largest_win import LargestWin, largest_spin_win
from housemath._games.slots.analysis.losing_spins import losing_weights
from housemath._games.slots.analysis.moments import Array, spin_moments
from housemath._games.slots.analysis.sample import RoundSample
from housemath._games.slots.analysis.win_counts import spin_return
from housemath._games.slots.machine import Machine, Reels

T = TypeVar("T")

_FFT_NOISE = 1e-15  # What a Fourier transform's rounding leaves of a chance of 0.


class SlotFigures:
    """The figures of a whole round. Each count gets `budget_share` of the usual work budget."""

    def __init__(self, machine: Machine, budget_share: float = 1) -> None:
        self.machine, self._budget_share = machine, budget_share
        self.mean_free_spins = machine.mean_free_spins()
        self.samples: list[RoundSample] = []
        self._spin_counts: dict[tuple[object, ...], Any] = {}

    @cached_property
    def base_spin(self) -> "SlotFigures":
        """The figures of the paid spin without its free spins."""
        if not self.mean_free_spins:
            return self
        spin = SlotFigures(self.machine, self._budget_share)
        spin.mean_free_spins = Fraction(0)
        spin._spin_counts, spin.samples = self._spin_counts, self.samples
        return spin

    @cached_property
    def parts(self) -> tuple[Fraction, Fraction, Fraction]:
        """The return before any cap: from lines or ways, from scatters, and from free spins."""
        machine = self.machine
        base = free = spin_return(machine, machine.base)
        if self.mean_free_spins and machine.free != machine.base:
            free = spin_return(machine, machine.free)
        return *base, self.mean_free_spins * sum(free) * machine.multiplier

    @cached_property
    def uncapped_rtp(self) -> Fraction:
        return sum(self.parts, Fraction(0))

    @cached_property
    def rtp(self) -> Figure:
        with suppress(Uncountable):
            return Figure.of(self.counted_rtp())
        mean_square = None
        with suppress(Uncountable):
            mean_square = self._uncapped_square()
        return self._sample.capped_rtp(float(self.uncapped_rtp), mean_square)

    @cached_property
    def free_spins_rtp(self) -> Figure:
        """What free spins add to the return, once the cap has taken its part."""
        if not self._may_exceed_cap():
            return Figure.of(self.parts[-1])
        whole, base, most = self.rtp, self.base_spin.rtp, float(self.parts[-1])
        rounds = whole.rounds or base.rounds
        if not rounds:
            return Figure.of(max(whole - base, 0.0))
        (least, greatest), (base_least, base_greatest) = map(_interval, (whole, base))
        ends = whole - base, least - base_greatest, greatest - base_least
        value, low, high = (min(max(end, 0.0), most) for end in ends)
        return Figure.measured(value, low, high, rounds)

    @cached_property
    def sd(self) -> Figure:
        with suppress(Uncountable):
            return self.counted_sd()
        return self._sample.sd()

    @cached_property
    def hit_rate(self) -> Figure:
        with suppress(Uncountable):
            return Figure.of(self.counted_hit_rate())
        return self._sample.hit_rate()

    @cached_property
    def max_win(self) -> LargestWin | None:
        """None if retriggers leave no bound."""
        cap, most = self.machine.cap, self._uncapped_max_win
        return LargestWin(cap, True) if cap and (most is None or most.pay >= cap) else most

    def counted_rtp(self) -> Fraction | float:
        if not self._may_exceed_cap():
            return self.uncapped_rtp
        mean, _ = self._moments()
        return min(mean, float(self.uncapped_rtp)) if isinstance(mean, float) else mean

    def counted_sd(self) -> Figure:
        mean, square = self._moments()
        variance = square - mean**2
        # In doubles, a machine that always pays the same leaves a trace of rounding.
        is_noise = isinstance(variance, float) and variance < 1e-13 * square
        return Figure.root(0.0 if is_noise else variance)

    def counted_hit_rate(self) -> Fraction | float:
        """A round pays nothing only if its paid spin and all its free spins pay nothing."""
        base = self._losing_chances(self.machine.base)
        if not self.mean_free_spins or base.keys() <= {0}:
            return 1 - sum(base.values(), Fraction(0))
        q = _chance_no_win(self._losing_chances(self.machine.free))
        if isinstance(q, Fraction) and max(base) * q.denominator.bit_length() > EXACT_BITS:
            q = float(q)
        return 1 - sum(chance * q**award for award, chance in base.items())

    def law_up_to(self, top: Fraction) -> Law:
        """The law of the rule's results, with those over `top` as one. Raises `Uncountable`."""
        machine, unit = self.machine, self.machine.unit()
        ceiling = max(math.floor(top * unit), 0) + 1
        ceiling = min(ceiling, int(machine.cap * unit)) if machine.cap else ceiling
        if not self.mean_free_spins:
            return WeightedLaw(self._spin_weights(ceiling))
        budget = WorkBudget(2 * self._budget_share)
        spacing, chances = self._round_chances(ceiling, budget)
        budget.spend(200 * len(chances))
        by_pay = {at * spacing: chance for at, chance in enumerate(chances.tolist())}
        by_pay[ceiling] = 1 - float(chances.sum())
        return WeightedLaw({pay: chance for pay, chance in by_pay.items() if chance > _FFT_NOISE})

    def _count(self, count: Callable[..., T], reels: Reels, *args: object, share: float = 1) -> T:
        """Run a count of one spin, and remember its result or that it was over budget."""
        key = count, reels == self.machine.base, *args
        if key not in self._spin_counts:
            try:
                budget = WorkBudget(share * self._budget_share)
                self._spin_counts[key] = count(self.machine, reels, budget, *args)
            except Uncountable as error:  # Copied, since its traceback holds the count's memory.
                self._spin_counts[key] = Uncountable(error.message)
        if isinstance(result := self._spin_counts[key], Uncountable):
            raise result
        return cast(T, result)

    @cached_property
    def _sample(self) -> RoundSample:
        machine = self.machine
        if not self.mean_free_spins:
            machine = machine._replace(free_spins=(0,) * len(machine.free_spins))
        self.samples.append(RoundSample(machine))
        return self.samples[-1]

    def _spin_weights(self, ceiling: int) -> Counter[int]:
        """The weight of each pay of the paid spin, in units, cut down to a ceiling."""
        weights = Counter[int]()
        for (pay, _), weight in self._count(spin_distribution, self.machine.base).items():
            weights[min(pay, ceiling)] += weight
        return weights

    def _round_chances(self, ceiling: int, budget: WorkBudget) -> tuple[int, Array]:
        base = self._count(spin_distribution, self.machine.base)
        free = self._count(spin_distribution, self.machine.free)
        return round_distribution(ceiling, self.machine, base, free, budget)

    def _may_exceed_cap(self) -> bool:
        if not (cap := self.machine.cap):
            return False
        most = self._uncapped_max_win
        return most is None or most.pay > cap or not most.proven

    def _moments(self) -> tuple[Fraction | float, Fraction | float]:
        """The mean and the mean square of a round's pay. Raises `Uncountable`."""
        if not self._may_exceed_cap():
            return self.uncapped_rtp, self._uncapped_square()
        if not self._capped_moments:
            raise Uncountable(msg("The return under this cap is too large to count."))
        return self._capped_moments

    @cached_property
    def _capped_moments(self) -> tuple[Fraction, Fraction] | tuple[float, float] | None:
        """They are exact without free spins, and None if they are over budget."""
        unit = self.machine.unit()
        cap = int((self.machine.cap or 0) * unit)
        with suppress(Uncountable):
            if not self.mean_free_spins:
                weights = self._spin_weights(cap)
                total, squares = (sum(pay**k * n for pay, n in weights.items()) for k in (1, 2))
                cycle = weights.total()
                return Fraction(total, cycle * unit), Fraction(squares, cycle * unit**2)
            spacing, chances = self._round_chances(cap, WorkBudget(2 * self._budget_share))
            pays = np.arange(len(chances)) * (spacing / unit)
            top, at_cap = cap / unit, max(0.0, 1 - float(chances.sum()))
            return float(chances @ pays) + at_cap * top, float(chances @ pays**2) + at_cap * top**2
        return None

    def _uncapped_square(self) -> float:
        """The mean square of a round's pay, with free spins as a branching process.

        A spin pays X and awards N free spins, each worth T with its retriggers. The whole has the
        mean square E[X^2] + 2 E[XN] E[T] + E[N(N-1)] E[T]^2 + E[N] E[T^2]. Expanding the last term
        in the same way leaves the first three, once for every spin that is played.
        """
        machine = self.machine
        if not self.mean_free_spins:
            return self._count(spin_moments, machine.base)[0]
        award_pairs = [award * (award - 1) for award in machine.free_spins]
        mean_t = float(self.parts[-1] / machine.mean_award(machine.base))

        def three_terms(reels: Reels, scale: float) -> float:
            square, pay_times_award = self._count(spin_moments, reels)
            pairs = float(machine.scatter_mean(reels, award_pairs))
            return scale**2 * square + 2 * scale * pay_times_award * mean_t + pairs * mean_t**2

        per_free_spin = three_terms(machine.free, float(machine.multiplier))
        return three_terms(machine.base, 1) + float(self.mean_free_spins) * per_free_spin

    def _losing_chances(self, reels: Reels) -> dict[int, Fraction]:
        """The chance that a spin pays nothing, by the number of free spins that it awards."""
        weights = Counter[int]()
        for scatters, weight in self._count(losing_weights, reels).items():
            weights[self.machine.free_spins[scatters]] += weight
        return {award: Fraction(n, self.machine.cycle(reels)) for award, n in weights.items()}

    @cached_property
    def _uncapped_max_win(self) -> LargestWin | None:
        def largest(reels: Reels, free_spin_value: Fraction = Fraction(0)) -> LargestWin:
            return self._count(largest_spin_win, reels, free_spin_value, share=0.5)

        machine = self.machine
        if not self.parts[-1]:  # Free spins pay nothing, if there are any.
            return largest(machine.base)
        retrigger = max(machine.free_spins[k] for k in machine.scatter_weights(machine.free))
        if retrigger > 1:
            return None
        free = largest(machine.free)
        # Retriggers of one spin can go on for ever, so there is a bound only if no such spin pays.
        # Valuing the award above any pay makes the search find the best spin that retriggers.
        chained = largest(machine.free, free.pay + 1) if retrigger else free
        if chained.pay > free.pay + 1:
            return None
        most = largest(machine.base, free.pay * machine.multiplier)
        return LargestWin(most.pay, most.proven and free.proven and chained.proven)


def _interval(figure: Figure) -> tuple[float, float]:
    if figure.low is None or figure.high is None:
        return figure.value, figure.value
    return figure.low, figure.high


def _chance_no_win(losing: dict[int, Fraction]) -> Fraction | float:
    """The chance q that a free spin and all its retriggers pay nothing.

    It solves q = sum of losing[award] q^award: exactly if that is linear, or else by bisection.
    """
    if losing.keys() <= {0, 1}:
        return losing.get(0, Fraction(0)) / (1 - losing.get(1, Fraction(0)))
    low, high = 0.0, 1.0
    for _ in range(64):  # Free spins end on average, so there is one root.
        middle = (low + high) / 2
        too_low = math.fsum(chance * middle**award for award, chance in losing.items()) > middle
        low, high = (middle, high) if too_low else (low, middle)
    return low
