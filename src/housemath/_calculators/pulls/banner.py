"""A banner: the rules of a run of pulls, and where the player stands."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple


class Boost(NamedTuple):
    low_miss: Fraction
    step: Fraction


@dataclass(frozen=True, kw_only=True)
class Banner:
    """The fields are the options of `pulls`. One rate is a cycle of one slot."""

    pulls: int = 10
    rates: tuple[Fraction, ...] = (Fraction(0),)
    tiers: tuple[tuple[str, Fraction], ...] = ()
    box: int = 0
    targets: int = 0
    rerolls: int = 0
    reroll_rate: Fraction | None = None
    reroll_on: Fraction | None = None
    explode: bool = False
    ramp: Fraction = Fraction(0)
    ramp_from: int = 2
    hard_pity: int = 0
    boost_if: Boost | None = None
    featured: Fraction = Fraction(1)
    guarantee: bool = False
    pity: int = 0
    guaranteed: bool = False
    copies: int = 1
    spark: int = 0
    rounded: bool = False  # Work in doubles, as the rate itself is rounded or one of many.

    @property
    def period(self) -> int:
        """The pulls after which the slots repeat."""
        return self.pulls if self.boost_if else len(self.rates)

    @property
    def certain_at(self) -> int:
        """The first pull since a hit that cannot miss, or 0 where there is no pity."""
        ends = [self.hard_pity] if self.hard_pity else []
        if self.ramp:
            ends.append(self.ramp_from - 1 + max(1, math.ceil((1 - min(self.rates)) / self.ramp)))
        return min(ends, default=0)

    @property
    def plain(self) -> bool:
        """Whether every pull is one independent try at one rate."""
        bare = Banner(pulls=self.pulls, rates=self.rates[:1], copies=self.copies)
        return replace(self, rounded=False) == bare

    @property
    def independent(self) -> bool:
        """Whether no pull depends on an earlier one."""
        owing = self.guarantee or self.guaranteed
        return not (self.box or self.certain_at or self.boost_if or owing)

    def sparks(self, pulls: int) -> int:
        return pulls // self.spark if self.spark else 0

    def with_pity(self, rate: Fraction, pity: int) -> Fraction:
        """The chance of a first try, `pity` pulls after the last hit."""
        if self.hard_pity and pity + 1 >= self.hard_pity:
            return Fraction(1)
        steps = pity + 2 - self.ramp_from
        return min(rate + self.ramp * steps, Fraction(1)) if steps > 0 and self.ramp else rate

    def with_rerolls(self, rate: Fraction) -> Fraction:
        """The chance that a try at this rate, or one of its rerolls, hits."""
        if not self.rerolls:
            return rate
        again = rate if self.reroll_rate is None else self.reroll_rate
        earning = Fraction(1) if self.reroll_on is None else self.reroll_on
        first, later = min(earning, 1 - rate), min(earning, 1 - again)
        rerolled = (1 - later**self.rerolls) / (1 - later) if later < 1 else self.rerolls
        return rate + first * rerolled * again

    def extra_try(self) -> Fraction:
        """The highest chance that a try earned by a hit hits in its turn."""
        return self.with_rerolls(self.with_pity(max(self.rates), 0))
