"""A distribution as its users see it: a sequence of totals with their chances."""

import math
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, cast, overload

from housemath._calculators.dice.distribution import Distribution, Value
from housemath._core.figure import Figure
from housemath._core.progress import progress

_WORTH_A_BAR = 20_000


@dataclass(frozen=True)
class Outcome:
    value: int | float
    chance: Figure
    at_least: Figure


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """`Fraction` takes a `Rational`'s terms as they are, without seeking a common divisor."""

    numerator: int
    denominator: int


class Outcomes(Sequence[Outcome]):
    """From the lowest total up. Each is made when asked for, as a long table's are large."""

    def __init__(self, table: Distribution) -> None:
        self._table = table

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outcomes) and self._table == other._table

    def __hash__(self) -> int:
        return hash(self._table)

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Outcome]:
        if len(self) < _WORTH_A_BAR:
            yield from (self._outcome(*row) for row in self._rows())
            return
        with progress("Listing totals", len(self)) as advance:
            for row in self._rows():
                yield self._outcome(*row)
                advance(1)

    @overload
    def __getitem__(self, index: int) -> Outcome: ...
    @overload
    def __getitem__(self, index: slice) -> list[Outcome]: ...
    def __getitem__(self, index: int | slice) -> Outcome | list[Outcome]:
        if isinstance(index, slice):
            return [self._outcome(*row) for row in self._listed[index]]
        return self._outcome(*self._listed[index])

    def __repr__(self) -> str:
        low, high = self._table.span
        return f"<{len(self):,} totals from {low} to {high}>"

    @cached_property
    def _listed(self) -> list[tuple[Value, int]]:
        return list(self._rows())

    def _rows(self) -> Iterator[tuple[Value, int]]:
        """Each value, and the listed ways to roll it or more."""
        left = self._table.total - self._table.lost
        for value, ways in self._table.ways.items():
            yield value, left
            left -= ways

    def _outcome(self, value: Value, above: int) -> Outcome:
        table = self._table
        low, high = table.tail or (math.inf, math.inf)
        return Outcome(
            value if isinstance(value, int) else float(value),
            self._chance(table.ways[value], sure=not low <= value <= high),
            self._chance(above + table.lost * (value <= low), sure=not low < value <= high),
        )

    def _chance(self, ways: int, *, sure: bool) -> Figure:
        """Unless a chance is `sure`, some of the tail may belong to it."""
        total, common = self._table.total, self._primes
        if not sure:
            return Figure.of(ways / total, lost=self._table.lost / total)
        # Euclid's algorithm on the whole numbers would take most of a minute for 1000d100.
        while (common := math.gcd(common * common, ways, total)) > 1:
            ways, total = ways // common, total // common
        return Figure.of(Fraction(cast(Fraction, _LowestTerms(ways, total))))

    @cached_property
    def _primes(self) -> int:
        """A number with every prime of the total. Dice have small ones, so it is usually short."""
        from flint import fmpz

        total = self._table.total
        small = fmpz.primorial_ui(min(total, 10_000)).gcd(total)
        return total if pow(small, total.bit_length(), total) else int(small)
