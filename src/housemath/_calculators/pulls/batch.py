"""The hits in one batch of pulls."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, islice
from typing import Any, TypeAlias, TypeVar

from housemath._calculators.pulls import costs
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.machine import Machine
from housemath._calculators.pulls.walks import Leaps, array_walk, exact_walk, many_digits
from housemath._core.figure import Figure
from housemath._core.progress import progress

Chance: TypeAlias = Fraction | float
T = TypeVar("T")

_LEFT_OUT = 1e-17
_LISTED_IN_FULL = 1000


@dataclass(frozen=True)
class Hits:
    """The chance of 0, 1, 2, ... hits, and the chance of a count `beyond` those."""

    chances: list[Any]  # All fractions, or all floats.
    beyond: Any

    @property
    def exact(self) -> bool:
        return isinstance(self.beyond, Fraction)

    def exactly(self) -> tuple[Figure, ...]:
        return tuple(map(share, self.chances))

    def at_least(self) -> tuple[Figure, ...]:
        tails = list(accumulate(reversed(self.chances), initial=self.beyond))
        return (Figure.of(1), *map(share, tails[-2:0:-1]))

    def moments(self, banner: Banner) -> tuple[Figure, Figure]:
        """The mean and the variance."""
        if (self.beyond or not self.exact) and banner.independent and not banner.rounded:
            return _summed_moments(banner)
        lost = float(self.beyond)
        chances = list(map(float, self.chances)) if self.beyond else self.chances
        mean = sum(hits * chance for hits, chance in enumerate(chances))
        variance = sum((hits - mean) ** 2 * chance for hits, chance in enumerate(chances))
        return Figure.of(mean, lost=lost), Figure.of(variance, lost=lost)


def _summed_moments(banner: Banner) -> tuple[Figure, Figure]:
    """Independent pulls add up, which stays exact where the list is endless or in doubles."""
    slots, featured = len(banner.rates), banner.featured
    mean, variance = Fraction(banner.sparks(banner.pulls)), Fraction(0)
    for slot, rate in enumerate(banner.rates):
        hit, pulls = banner.with_rerolls(rate), (banner.pulls - slot + slots - 1) // slots
        hits = hit / (1 - hit) if banner.explode else hit
        spread = hits * (1 + hits if banner.explode else 1 - hits)
        mean += pulls * featured * hits
        variance += pulls * featured * (featured * spread + (1 - featured) * hits)
    return Figure.of(mean), Figure.of(variance)


def share(chance: Chance) -> Figure:
    """A chance as a figure. Rounding can take a sum of doubles just past 1."""
    return Figure.of(min(chance, 1.0) if isinstance(chance, float) else chance)


def count_hits(banner: Banner) -> Hits:
    cap = costs.likely_cap(banner)
    while (chances := _counts(banner, cap))[-1] > _LEFT_OUT:
        cap *= 2
    *listed, beyond = chances
    zero = beyond * 0
    listed = [zero] * banner.sparks(banner.pulls) + listed
    if not beyond and banner.pulls <= _LISTED_IN_FULL:
        listed += [zero] * (banner.pulls + 1 - len(listed))
    return Hits(listed, beyond)


def chance_of(banner: Banner, copies: int) -> Chance:
    """The chance of this many copies or more. It stays exact far longer than the whole list."""
    needed = copies - banner.sparks(banner.pulls)
    return _counts(banner, needed)[-1] if needed > 0 else Fraction(1)


def _counts(banner: Banner, cap: int) -> list[Chance]:
    """The chance of each count up to `cap` or more, without sparks."""
    machine, pulls = Machine(banner, cap), banner.pulls
    if banner.box or (machine.exact and costs.exact_is_cheap(banner, pulls, cap)):
        ways, total = _after(exact_walk(machine), pulls)
        return [Fraction(way, total) for way in ways]
    if banner.certain_at:
        chances = _after(array_walk(machine), pulls).sum(axis=1)
        return list((chances / chances.sum()).tolist())  # Rounding must not spoil a certainty.
    with many_digits(), progress("Counting hits"):
        return list(map(float, Leaps(machine).after(pulls)))


def _after(walk: Iterator[T], pulls: int) -> T:
    with progress("Counting hits", pulls) as advance:
        for _ in islice(walk, pulls):
            advance(1)
    return next(walk)
