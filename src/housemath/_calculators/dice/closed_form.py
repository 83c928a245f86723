"""Closed forms of exploding rolls: probability generating functions that are rational.

The generating function of a roll is the sum of P(total) * x^total. It holds the whole of an
infinite distribution, so it gives exact chances that no truncated table can, as for 1d6! against
1d6!. A function here returns None if the form is unknown or too long; the table is then used.
"""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housemath._calculators.dice.budget import spend

_MAX_DEGREE = 250


@dataclass(frozen=True)
class ClosedForm:
    """The function `x^shift * top / (upper * lower)`, in FLINT's rational polynomials.

    The roots of `upper` lie outside the unit circle, so it expands in rising powers of x and makes
    the tail of high totals. Those of `lower` lie inside, and it makes the tail of low totals.
    """

    shift: int
    top: Any
    upper: Any
    lower: Any

    def negated(self) -> "ClosedForm":
        """The form of minus the roll: x becomes 1/x, which reverses each polynomial."""
        shift = self.upper.degree() + self.lower.degree() - self.top.degree() - self.shift
        polys = self.top, self.lower, self.upper
        return ClosedForm(shift, *(type(poly)(poly.coeffs()[::-1]) for poly in polys))

    def chance_below(self, value: int) -> Fraction | None:
        """P(total < value), by partial fractions. Divided by x^value, the form has those totals as
        its negative powers. Their sum is the partial fraction over `lower`, evaluated at x = 1."""
        shift = self.shift - value
        if abs(shift) > _MAX_DEGREE:
            return None
        top, lower = self.top.left_shift(max(0, shift)), self.lower.left_shift(max(0, -shift))
        spend(self.upper.degree() * lower.degree() * 10)
        _, inverse_of_upper, _ = self.upper.xgcd(lower)
        return _fraction((top * inverse_of_upper % lower)(1) / lower(1))

    def moments(self) -> tuple[Fraction, Fraction]:
        """The mean and the mean square, from each factor's logarithmic derivatives at 1."""
        mean, variance = Fraction(self.shift), Fraction(0)
        for sign, poly in (1, self.top), (-1, self.upper * self.lower):
            first = _fraction(poly.derivative()(1) / poly(1))
            second = _fraction(poly.derivative().derivative()(1) / poly(1))
            mean, variance = mean + sign * first, variance + sign * (second + first - first**2)
        return mean, variance + mean**2

    def __reduce__(self) -> tuple[Any, ...]:
        """FLINT's polynomials do not pickle, so their coefficients are stored."""
        polys = self.top, self.upper, self.lower
        stored = [(list(map(int, poly.numer().coeffs())), int(poly.denom())) for poly in polys]
        return _from_coefficients, (self.shift, *stored)


def _from_coefficients(shift: int, *polys: tuple[list[int], int]) -> ClosedForm:
    """Each polynomial is given as its numerators and their common denominator."""
    from flint import fmpq_poly

    return ClosedForm(shift, *itertools.starmap(fmpq_poly, polys))


def finite(ways: Mapping[Any, int], all_ways: int) -> ClosedForm | None:
    low, high = min(ways), max(ways)
    if high - low > _MAX_DEGREE or not all(isinstance(value, int) for value in ways):
        return None
    spend(high - low)
    counts = [ways.get(value, 0) for value in range(low, high + 1)]
    return _from_coefficients(low, (counts, all_ways), ([1], 1), ([1], 1))


def product(a: ClosedForm | None, b: ClosedForm | None) -> ClosedForm | None:
    """The form of the sum of two independent rolls."""
    if a is None or b is None:
        return None
    return _unless_too_long(a.shift + b.shift, a.top * b.top, a.upper * b.upper, a.lower * b.lower)


def mixture(parts: Iterable[tuple[Fraction, ClosedForm | None]]) -> ClosedForm | None:
    """The weighted sum of some forms, over their least common denominator."""
    result = None
    for weight, part in parts:
        if part is None or (result and abs(result.shift - part.shift) > _MAX_DEGREE):
            return None
        top = part.top * weight.numerator / weight.denominator
        if result is None:
            result = ClosedForm(part.shift, top, part.upper, part.lower)
            continue
        upper = result.upper * part.upper // result.upper.gcd(part.upper)
        lower = result.lower * part.lower // result.lower.gcd(part.lower)
        shift = min(result.shift, part.shift)
        old = result.top * (upper * lower // (result.upper * result.lower))
        new = top * (upper * lower // (part.upper * part.lower))
        top = old.left_shift(result.shift - shift) + new.left_shift(part.shift - shift)
        if (result := _unless_too_long(shift, top, upper, lower)) is None:
            break
    return result


def run_sum(roll: ClosedForm | None, again: Fraction) -> ClosedForm | None:
    """A run's form, (1 - again) / (1 - again * roll). The roll must be finite and of one sign."""
    if roll is None or roll.upper.degree() or roll.lower.degree() or abs(roll.shift) > _MAX_DEGREE:
        return None
    if roll.shift < 0:
        mirrored = run_sum(roll.negated(), again) if roll.negated().shift >= 0 else None
        return mirrored and mirrored.negated()
    one = roll.upper**0
    poly = (roll.top // (roll.upper * roll.lower)).left_shift(roll.shift)
    stop = again.denominator - again.numerator
    return _unless_too_long(0, one * stop, again.denominator - poly * again.numerator, one)


def order_statistic(
    dice: list[tuple[ClosedForm | None, int]], ways: Mapping[Any, int], all_ways: int, end: float
) -> ClosedForm | None:
    """The form of the one die kept by rank, given its table, which is exact below `end`.

    `dice` pairs each form with its number of dice. A die that explodes on one face has the
    denominator 1 - ratio * x^period: far enough out, its chances fall by `ratio` in each `period`.
    The kept die's chances are a polynomial in the dice's, and each monomial of that falls in the
    same way, so it gives one factor of the denominator. The table then gives the numerator.
    """
    forms = [form for form, _ in dice if form and not form.lower.degree()]
    if len(forms) < len(dice) or math.prod(number + 1 for _, number in dice) > _MAX_DEGREE:
        return None
    exploding = [(form.upper, number) for form, number in dice if form and form.upper.degree()]
    has_middle_terms = any(poly.truncate(poly.degree()).degree() for poly, _ in exploding)
    if not ways or has_middle_terms:
        return None
    upper = one = forms[0].upper ** 0
    for powers in itertools.product(*(range(number + 1) for _, number in exploding)):
        monomial = [(poly, n) for (poly, _), n in zip(exploding, powers, strict=True) if n]
        period = math.lcm(*(poly.degree() for poly, _ in monomial))
        if upper.degree() + period > _MAX_DEGREE:
            return None
        ratios = ((-p[p.degree()] / p[0]) ** (n * period // p.degree()) for p, n in monomial)
        upper *= one - one.left_shift(period) * math.prod(ratios) if monomial else one
    degree = max(form.shift + form.top.degree() for form in forms) + upper.degree()
    first_ways = {value: count for value, count in ways.items() if value <= degree}
    if degree >= end or not first_ways or (head := finite(first_ways, all_ways)) is None:
        return None
    top = (head.top * upper).truncate(degree - head.shift + 1)
    return _unless_too_long(head.shift, top, upper, one)


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _unless_too_long(shift: int, *polys: Any) -> ClosedForm | None:
    degree = max(poly.degree() for poly in polys)
    spend(50 + 5 * degree)
    return ClosedForm(shift, *polys) if degree <= _MAX_DEGREE else None
