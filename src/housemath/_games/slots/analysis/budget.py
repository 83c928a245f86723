"""A limit on the work of one count, in steps and not seconds so that every computer agrees.

Callers estimate their steps, with constants fitted to timings. A figure over budget is measured.
"""

from collections.abc import Collection, Iterator
from typing import TypeVar

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.laws import Uncountable

T = TypeVar("T")

# A step is about a tenth of a microsecond, and allocates under 20 bytes.
STEPS = Limit(msg("steps in counting a slot's figure (a larger one is measured)"), 40_000_000)


class WorkBudget:
    def __init__(self, share: float = 1) -> None:
        self._left = STEPS.most * share

    def spend(self, steps: float) -> None:
        """Raise `Uncountable` once the budget is used up. Call it before the work if possible."""
        self._left -= steps
        if self._left < 0:
            raise Uncountable(msg("This slot takes over {most:,} steps to count.", most=STEPS.most))

    def iterate(self, items: Collection[T]) -> Iterator[T]:
        """The items, giving up early if the first ones show that the rest cost far too much."""
        before = self._left
        for done, item in enumerate(items, 1):
            yield item
            if done % 500 == 0:
                forecast = (before - self._left) / done * (len(items) - done)
                if forecast > 2 * self._left:
                    self.spend(forecast)
