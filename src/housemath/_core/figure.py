"""A number that says how it is known."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

_LONGEST = 10**1000


@dataclass(frozen=True)
class Figure:
    """A number, and `how` it is known.

    An *exact* figure has its fraction in `exact`. A *computed* one is deterministic but worked in
    doubles, or cut off with the chance that was left out in `lost`. A *measured* one comes from
    `rounds` simulated rounds, and its 95% interval runs from `low` to `high`.

    >>> Figure.of(Fraction(99, 200)).to_dict()
    {'value': 0.495, 'how': 'exact', 'exact': '99/200'}
    """

    value: float
    how: Literal["exact", "computed", "measured"]
    exact: Fraction | None = field(default=None, repr=False)
    low: float | None = None
    high: float | None = None
    rounds: int | None = None
    lost: float | None = None

    @classmethod
    def of(cls, number: Fraction | float, *, lost: float | None = None) -> "Figure":
        """Exact for an integer or a fraction; computed for a float, or when some mass is `lost`."""
        if isinstance(number, float) or lost:
            return cls(float(number), "computed", lost=lost or None)
        return cls(float(number), "exact", Fraction(number))

    @classmethod
    def root(cls, square: Fraction | float) -> "Figure":
        """The square root, which stays exact where it is rational."""
        if not isinstance(square, float):
            root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
            if root * root == square:
                return cls.of(root)
        return cls.of(math.sqrt(max(square, 0)))

    @classmethod
    def measured(cls, value: Fraction | float, low: float, high: float, rounds: int) -> "Figure":
        return cls(float(value), "measured", low=float(low), high=float(high), rounds=rounds)

    @property
    def number(self) -> Fraction | float:
        """The fraction if there is one, else the float."""
        return self.value if self.exact is None else self.exact

    def to_dict(self) -> dict[str, Any]:
        """The JSON form. A fraction past 1,000 digits is left out."""
        short = self.exact is not None and (
            max(abs(self.exact.numerator), self.exact.denominator) < _LONGEST
        )
        known = {**vars(self), "exact": str(self.exact) if short else None}
        return {key: item for key, item in known.items() if item is not None}

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        """With a format, such as `.2%`, the value alone."""
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        return f"Figure({', '.join(f'{key}={item}' for key, item in self.to_dict().items())})"
