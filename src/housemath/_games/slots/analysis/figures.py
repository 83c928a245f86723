"""Every figure of a slot, worked out when it is first asked for. Pays are in stakes.

A `counted_` method raises `Uncountable` if the work is too much. The property of the same name then
measures the figure on a sample of rounds.
"""

import math
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from housemath._core.figure import Figure
from housemath._core.intervals import measured_share
from housemath._engine.laws import Law, Uncountable, WeightedLaw
from housemath._games.slots.analysis.algebras import Largest, Moments, NoPay, Unbounded
from housemath._games.slots.analysis.budget import Effort
from housemath._games.slots.analysis.rounds import RoundCounts
from housemath._games.slots.analysis.sample import RoundSample
from housemath._games.slots.analysis.spins import FOR_DETAIL, Number, remembered
from housemath._games.slots.machine import Machine
from housemath._games.slots.reels import weights_of
from housemath._games.slots.rule.limits import UNITS
from housemath._games.slots.rule.tables import PAID_SPIN_PAY, ROUND_PAY


class LargestWin(NamedTuple):
    pay: Fraction | None  # None if retriggers leave no bound.
    how: Literal["exact", "at least", "unbounded"]
    chance: Figure | None


class SlotFigures:
    """The figures of a whole round, or of its paid spin alone if it is not `with_free` spins."""

    def __init__(
        self,
        machine: Machine,
        effort: Effort | None = None,
        counts: RoundCounts | None = None,
        *,
        with_free: bool = True,
    ) -> None:
        self.machine, self.effort, self._with_free = machine, effort or Effort(), with_free
        self.counts = counts or RoundCounts(machine, self.effort)
        self._stake = self.counts.unit * machine.cost  # In units.
        self._cap = int((machine.cap or 0) * self.counts.unit)

    @cached_property
    def base_spin(self) -> "SlotFigures":
        """A bought round has no paid spin, so these are then the figures of an ordinary one."""
        if self.machine.bought:
            return SlotFigures(self.machine._replace(bought=False), self.effort, with_free=False)
        if not (self._with_free and self.machine.free):
            return self
        return SlotFigures(self.machine, self.effort, self.counts, with_free=False)

    def uncapped_rtp(self) -> Number:
        """Raises `Uncountable`."""
        rates = self.counts.win_rates(self._with_free)
        return sum((rate.paid for rate in rates), Fraction(0)) / self.machine.cost

    @cached_property
    def rtp(self) -> Figure:
        with suppress(Uncountable):
            return Figure.of(self.counted_rtp())
        uncapped = mean_square = None
        with suppress(Uncountable):
            uncapped = float(self.uncapped_rtp())
            mean_square = self._uncapped_square()
        return (
            self.sample.rtp() if uncapped is None else self.sample.capped_rtp(uncapped, mean_square)
        )

    @cached_property
    def free_spins_rtp(self) -> Figure:
        """What free spins add to the return, once the cap has taken its part."""
        if self.machine.bought:
            return self.rtp
        most = math.inf
        with suppress(Uncountable):
            uncapped = self.uncapped_rtp() - self.base_spin.uncapped_rtp()
            if not self._may_exceed_cap():
                return Figure.of(uncapped)
            most = float(uncapped)
        whole, base = self.rtp, self.base_spin.rtp
        rounds = whole.rounds or base.rounds
        if not rounds:
            return Figure.of(max(whole - base, 0.0))
        (least, greatest), (base_least, base_greatest) = map(interval_of, (whole, base))
        ends = whole - base, least - base_greatest, greatest - base_least
        value, low, high = (min(max(end, 0.0), most) for end in ends)
        return Figure.measured(value, low, high, rounds)

    @cached_property
    def sd(self) -> Figure:
        with suppress(Uncountable):
            return self.counted_sd()
        return self.sample.sd()

    @cached_property
    def hit_rate(self) -> Figure:
        with suppress(Uncountable):
            return Figure.of(self.counted_hit_rate())
        return self.sample.hit_rate()

    @cached_property
    def max_win(self) -> LargestWin:
        try:
            most, chance = self._uncapped_largest()
        except Uncountable:
            most = self._largest_seen()
            if not self._cap or most < self._cap:
                return LargestWin(most / self._stake, "at least", None)
        if self._cap and most >= self._cap:
            return LargestWin(self._cap / self._stake, "exact", self._cap_chance(most))
        if most == math.inf:
            return LargestWin(None, "unbounded", None)
        return LargestWin(int(most) / self._stake, "exact", Figure.of(chance) if chance else None)

    @cached_property
    def sample(self) -> RoundSample:
        is_counted = False
        with suppress(Uncountable):
            is_counted = self.counted_rtp() is not None
        answer = ROUND_PAY if self._with_free else PAID_SPIN_PAY
        return RoundSample(self.machine, answer, self.effort, for_detail=is_counted)

    def counted_rtp(self) -> Number:
        uncapped = self.uncapped_rtp()
        if not self._may_exceed_cap():
            return uncapped
        mean, _ = self._capped_moments()
        return min(mean, float(uncapped)) if isinstance(mean, float) else mean

    def counted_sd(self) -> Figure:
        if self._may_exceed_cap():
            mean, square = self._capped_moments()
        else:
            mean, square = self.uncapped_rtp(), self._uncapped_square()
        variance = square - mean**2
        # In doubles, a machine that always pays the same leaves a trace of rounding.
        is_noise = isinstance(variance, float) and variance < 1e-13 * square
        return Figure.root(0.0 if is_noise else variance)

    def counted_hit_rate(self) -> Number:
        """A round pays nothing only if its paid spin and all its free spins pay nothing."""
        losing: Number = self.counts.summary(NoPay(), self._with_free, FOR_DETAIL).item()
        return max(1 - losing, 0 * losing)

    def law_up_to(self, top: Fraction) -> Law:
        """The law of the rule's results, with those over `top` as one. Raises `Uncountable`."""
        ceiling = max(math.floor(top * self._stake), 0) + 1
        return WeightedLaw(self.counts.law(min(ceiling, self._cap or ceiling), self._with_free))

    def top_pay(self) -> Fraction | None:
        """A bound on a round's pay in total bets, or None if retriggers leave none."""
        unit, most = self.counts.unit, self._cap or math.inf
        try:
            most = min(most, self._uncapped_largest()[0])
        except Uncountable:
            most = self._cap or UNITS.most
        return None if most == math.inf else Fraction(int(most), unit)

    def pay_chances(self, top: Fraction) -> tuple[dict[Fraction, Number], int]:
        """The chance of each pay in total bets, and the rounds on which it was measured, or 0.

        Where they are counted, the pays from `top` up are all taken as that.
        """
        unit, cap = self.counts.unit, self._cap or UNITS.most
        with suppress(Uncountable):
            law = self.counts.law(min(max(math.ceil(top * unit), 1), cap), self._with_free)
            return {Fraction(pay, unit): chance for pay, chance in law.items()}, 0
        counts = weights_of((min(pay, cap), n) for pay, n in self.sample.counts.items())
        rounds = self.sample.rounds
        return {Fraction(pay, unit): Fraction(n, rounds) for pay, n in counts.items()}, rounds

    def _may_exceed_cap(self) -> bool:
        with suppress(Uncountable):
            return bool(self._cap) and self._uncapped_largest()[0] > self._cap
        return True

    @remembered
    def _capped_moments(self) -> tuple[Number, Number]:
        """The mean and the mean square of a round's pay."""
        mean, square = self.counts.capped_moments(self._cap, self._with_free)
        return mean / self._stake, square / self._stake**2

    def _uncapped_square(self) -> float:
        square = self.counts.summary(Moments(), self._with_free, FOR_DETAIL)[0, 2]
        return float(square) / float(self._stake) ** 2

    @remembered
    def _uncapped_largest(self) -> tuple[int | float, float]:
        """In units, with its chance. It is infinite if retriggers leave no bound."""
        try:
            self.counts.check_bounded(self._with_free)
            most, chance = self.counts.summary(Largest(), self._with_free, FOR_DETAIL)[0]
        except Unbounded:
            return math.inf, 0.0
        return int(most), float(chance)

    def _largest_seen(self) -> int:
        """In units: the best single win of the pay table, or the best round of a sample."""
        single = Fraction(0)
        with suppress(Uncountable):
            rates = self.counts.win_rates(self._with_free)
            # A stack may multiply by 0, and the pay of hold and spin is a mean.
            sure = (
                it
                for it in rates
                if it.paid >= it.hits * it.win.pay and it.win.kind != "hold_and_spin"
            )
            single = max((it.win.pay for it in sure), default=single)
        return max(int(single * self.counts.unit), self.sample.largest)

    def _cap_chance(self, most: int | float) -> Figure | None:
        with suppress(Uncountable):
            if most == self._cap:
                return Figure.of(self._uncapped_largest()[1])
        with suppress(Uncountable):
            chance = self.counts.law(self._cap, self._with_free).get(self._cap)
            return Figure.of(chance) if chance else None
        return measured_share(self.sample.at_cap, self.sample.rounds)


def interval_of(figure: Figure) -> tuple[float, float]:
    if figure.low is None or figure.high is None:
        return figure.value, figure.value
    return figure.low, figure.high
