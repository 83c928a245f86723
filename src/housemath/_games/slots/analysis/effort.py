"""A cap on the work of one count, the same on every machine, past which a figure is measured."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from housemath._core.limits import Limit
from housemath._engine.laws import Uncountable

T = TypeVar("T")

# A step is about a tenth of a microsecond, and holds under 20 bytes.
STEPS = Limit("steps in counting a slot's figure (a larger one is measured)", 40_000_000)


class Effort:
    def __init__(self, share: float = 1) -> None:
        self._left = STEPS.most * share

    def spend(self, steps: float) -> None:
        """Call it before the work where that can be foreseen."""
        self._left -= steps
        if self._left < 0:
            raise Uncountable(f"This slot takes over {STEPS.most:,} steps to count.")

    def through(self, items: Collection[T]) -> Iterator[T]:
        """The items, giving up early where the first ones show that the rest cost far too much."""
        before = self._left
        for done, item in enumerate(items, 1):
            yield item
            if done % 500 == 0:
                ahead = (before - self._left) / done * (len(items) - done)
                self.spend(ahead * (ahead > 2 * self._left))
