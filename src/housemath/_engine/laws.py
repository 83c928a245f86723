"""A law is the exact probability distribution of a rule's results."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from housemath._core.errors import InputError


class Uncountable(InputError):
    """There is no exact answer at a bearable cost. A simulation still works."""


class Law:
    """Results run from `low` to `high`, both included. This base class is uniform."""

    def __init__(self, low: int, high: int) -> None:
        self.low, self.high = low, high

    def below(self, result: int) -> Fraction:
        """The chance of anything less than `result`."""
        size = self.high - self.low + 1
        return Fraction(min(max(result - self.low, 0), size), size)

    def chance(self, result: int) -> Fraction:
        return self.below(result + 1) - self.below(result)

    def results(self) -> Sequence[int]:
        return range(self.low, self.high + 1)

    def quantile(self, share: Fraction) -> int:
        """The highest result with no more than `share` of the chance below it."""
        results = self.results()
        return results[bisect_left(results, True, key=lambda r: self.below(r + 1) > share)]


class WeightedLaw(Law):
    def __init__(self, weights: Mapping[int, Any]) -> None:
        self._results = sorted(result for result in weights if weights[result])
        self._totals = list(accumulate((weights[r] for r in self._results), initial=Fraction(0)))
        super().__init__(self._results[0], self._results[-1])

    def below(self, result: int) -> Fraction:
        return self._totals[bisect_left(self._results, result)] / self._totals[-1]

    def results(self) -> Sequence[int]:
        return self._results


def coin_flips(count: int) -> Law:
    """The binomial distribution of the heads in `count` fair flips."""
    return WeightedLaw({heads: math.comb(count, heads) for heads in range(count + 1)})
