"""Limits on the work of one count, in steps and not seconds, so that every computer agrees.

Callers estimate their steps, with constants fitted to timings. A figure over budget is measured.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.laws import Uncountable

T = TypeVar("T")

# A step is about a tenth of a microsecond, and allocates under 20 bytes.
STEPS = Limit(msg("steps in counting a slot's figure (a larger one is measured)"), 40_000_000)
SCAN = Limit(msg("spins in a slot's scan without [--scan] (a larger one is measured)"), 10**9)
FULL_SCAN = Limit(msg("spins in a slot's scan"), 10**13)


@dataclass
class Effort:
    """How much work a question allows, and where its scans run."""

    share: float = 1  # Of the usual limits.
    scan_all: bool = False  # Scan for every figure that would otherwise be measured.
    workers: int | None = None
    cluster: str | None = None
    compile_seconds: float = 0  # Spent so far. A result's `seconds` leaves them out.

    def budget(self, share: float = 1) -> "WorkBudget":
        return WorkBudget(share * self.share)

    def most_spins(self, share: float = 1) -> float:
        """The most that a scan may play. A question that allows less work allows far fewer."""
        return FULL_SCAN.most if self.scan_all else SCAN.most * share * self.share**3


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
