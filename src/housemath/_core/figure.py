"""A number that says how it is known."""

import math
import numbers
import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal

_JSON_FRACTIONS_BELOW = 10**1000
_REPR_FRACTION_LENGTH = 40


def _operator(apply: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[..., Any]:
    """A method that applies an operator to a figure's number and to another number or figure."""

    def method(self: "Figure", other: Any) -> Any:
        theirs = other.number if isinstance(other, Figure) else other
        theirs = Fraction(theirs) if isinstance(theirs, Decimal) else theirs
        if not isinstance(theirs, numbers.Real):
            return NotImplemented
        mine = self.number
        if isinstance(mine, float) or isinstance(theirs, float):
            mine, theirs = float(mine), float(theirs)  # So that exactly 99/100 equals 0.99.
        return apply(theirs, mine) if reflected else apply(mine, theirs)

    return method


@numbers.Real.register
@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """A number, and `how` it is known.

    An *exact* figure has its fraction in `exact`. A *computed* one is deterministic but worked in
    doubles, or cut off with the chance that was left out in `lost`. A *measured* one comes from
    `rounds` simulated rounds, and its 95% interval runs from `low` to `high`.

    A figure compares, rounds and does arithmetic as its `number`. Arithmetic gives a plain number,
    which no longer says how it is known. Even a figure of 0 is truthy, so `if result.chance` only
    tests that it is not None.

    >>> half = Figure.of(Fraction(1, 2))
    >>> half.to_dict()
    {'value': 0.5, 'how': 'exact', 'exact': '1/2'}
    >>> 1 - half / 5, half > 0.4
    (Fraction(9, 10), True)
    """

    value: float
    how: Literal["exact", "computed", "measured"]
    exact: Fraction | None = None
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
            max(abs(self.exact.numerator), self.exact.denominator) < _JSON_FRACTIONS_BELOW
        )
        known = {**vars(self), "exact": str(self.exact) if short else None}
        return {key: item for key, item in known.items() if item is not None}

    __eq__ = _operator(operator.eq)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)
    __add__, __radd__ = _operator(operator.add), _operator(operator.add, reflected=True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, reflected=True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, reflected=True)
    __pow__, __rpow__ = _operator(operator.pow), _operator(operator.pow, reflected=True)
    __mod__, __rmod__ = _operator(operator.mod), _operator(operator.mod, reflected=True)
    __truediv__ = _operator(operator.truediv)
    __rtruediv__ = _operator(operator.truediv, reflected=True)
    __floordiv__ = _operator(operator.floordiv)
    __rfloordiv__ = _operator(operator.floordiv, reflected=True)

    def __neg__(self) -> Fraction | float:
        return -self.number

    def __pos__(self) -> Fraction | float:
        return self.number

    def __abs__(self) -> Fraction | float:
        return -self.number if self.number < 0 else self.number

    def __round__(self, places: int | None = None) -> float:
        return round(self.value) if places is None else float(round(Fraction(self.number), places))

    def __int__(self) -> int:
        return int(self.number)

    __trunc__ = __int__
    # `Fraction` reads these two of any real number that it is compared with.
    real, imag = number, 0

    def __float__(self) -> float:
        return self.value

    def __hash__(self) -> int:
        return hash(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)

    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        parts = self.to_dict()
        if len(parts.get("exact", "")) > _REPR_FRACTION_LENGTH:
            parts["exact"] = "..."
        return f"Figure({', '.join(f'{key}={item}' for key, item in parts.items())})"


def map_figure(formula: Callable[[Any], Any], figure: Figure) -> Figure:
    """Apply a monotonic formula to a figure, and to the ends of its interval.

    >>> map_figure(lambda x: 1 - x, Figure.measured(0.5, 0.25, 1, rounds=4)).high
    0.75
    """
    if figure.low is None or figure.high is None:
        found = formula(figure.number)
        return Figure.of(found if isinstance(found, int | Fraction) else float(found))
    low, high = sorted(float(formula(end)) for end in (figure.low, figure.high))
    return Figure.measured(float(formula(figure.value)), low, high, figure.rounds or 0)
