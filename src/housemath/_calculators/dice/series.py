"""Closed forms of endless rolls, for chances that no cut can settle, as in 1d6! against 1d6!."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housemath._calculators.dice.work import spend

# Past this degree a closed form is let go, and such chances are computed from the table instead.
_LONGEST = 250


@dataclass(frozen=True)
class Series:
    """The generating function `x ** shift * top / (up * down)`, in FLINT's rational polynomials.

    `up` has its roots outside the unit circle and makes the tail of high totals. `down` has its
    roots inside and makes the tail of low ones.
    """

    shift: int
    top: Any
    up: Any
    down: Any

    def negated(self) -> "Series":
        shift = self.up.degree() + self.down.degree() - self.top.degree() - self.shift
        return Series(shift, _reversed(self.top), _reversed(self.down), _reversed(self.up))

    def below(self, value: int) -> Fraction | None:
        """The chance of less than `value`: the partial fraction that holds the negative powers."""
        shift = self.shift - value
        if abs(shift) > _LONGEST:
            return None
        top, down = self.top.left_shift(max(0, shift)), self.down.left_shift(max(0, -shift))
        spend(self.up.degree() * down.degree() * 10)
        _, inverse, _ = self.up.xgcd(down)
        return _fraction((top * inverse % down)(1) / down(1))

    def moments(self) -> tuple[Fraction, Fraction]:
        """The mean and the mean square, from the derivatives at 1."""
        mean, variance = Fraction(self.shift), Fraction(0)
        for sign, poly in (1, self.top), (-1, self.up * self.down):
            first = _fraction(poly.derivative()(1) / poly(1))
            second = _fraction(poly.derivative().derivative()(1) / poly(1))
            mean, variance = mean + sign * first, variance + sign * (second + first - first**2)
        return mean, variance + mean**2


def finite(ways: Mapping[Any, int], total: int) -> Series | None:
    from flint import fmpq_poly

    low, high = min(ways), max(ways)
    if high - low > _LONGEST or not all(isinstance(value, int) for value in ways):
        return None
    spend(high - low)
    top = fmpq_poly([ways.get(value, 0) for value in range(low, high + 1)], total)
    return Series(low, top, fmpq_poly([1]), fmpq_poly([1]))


def product(a: Series | None, b: Series | None) -> Series | None:
    return (
        _short(a.shift + b.shift, a.top * b.top, a.up * b.up, a.down * b.down) if a and b else None
    )


def mixture(parts: Iterable[tuple[Fraction, Series | None]]) -> Series | None:
    result = None
    for chance, part in parts:
        if part is None or (result and abs(result.shift - part.shift) > _LONGEST):
            return None
        top = part.top * chance.numerator / chance.denominator
        if result is None:
            result = Series(part.shift, top, part.up, part.down)
            continue
        up = result.up * part.up // result.up.gcd(part.up)
        down = result.down * part.down // result.down.gcd(part.down)
        shift = min(result.shift, part.shift)
        old = result.top * (up * down // (result.up * result.down))
        new = top * (up * down // (part.up * part.down))
        top = old.left_shift(result.shift - shift) + new.left_shift(part.shift - shift)
        if (result := _short(shift, top, up, down)) is None:
            break
    return result


def geometric(each: Series | None, again: Fraction) -> Series | None:
    """A run of rolls that lasts while `again` comes up. They must be finite and of one sign."""
    if each is None or each.up.degree() or each.down.degree() or abs(each.shift) > _LONGEST:
        return None
    if each.shift < 0:
        mirrored = geometric(each.negated(), again) if each.negated().shift >= 0 else None
        return mirrored and mirrored.negated()
    one = each.up**0
    step = (each.top // (each.up * each.down)).left_shift(each.shift)
    stop = again.denominator - again.numerator
    return _short(0, one * stop, again.denominator - step * again.numerator, one)


def one_ranked(
    dice: Sequence[tuple[Series | None, int]], ways: Mapping[Any, int], total: int, floor: float
) -> Series | None:
    """The closed form of the one die kept from some, given its table, which is exact below `floor`.

    Far enough out, a die that explodes on one face reaches `t + period` a fixed share as often as
    `t`. The kept die's chances are a polynomial in those, so each product gives one factor of `up`.
    """
    forms = [form for form, _ in dice if form and not form.down.degree()]
    if len(forms) < len(dice) or math.prod(number + 1 for _, number in dice) > _LONGEST:
        return None
    endless = [(form.up, number) for form, number in dice if form and form.up.degree()]
    if not ways or any(up.truncate(up.degree()).degree() for up, _ in endless):
        return None
    up = one = forms[0].up ** 0
    for powers in itertools.product(*(range(number + 1) for _, number in endless)):
        used = [(poly, n) for (poly, _), n in zip(endless, powers, strict=True) if n]
        period = math.lcm(*(poly.degree() for poly, _ in used))
        if up.degree() + period > _LONGEST:
            return None
        shares = ((-p[p.degree()] / p[0]) ** (n * period // p.degree()) for p, n in used)
        up *= one - one.left_shift(period) * math.prod(shares) if used else one
    last = max(form.shift + form.top.degree() for form in forms) + up.degree()
    head = {value: count for value, count in ways.items() if value <= last}
    if last >= floor or not head or (start := finite(head, total)) is None:
        return None
    return _short(start.shift, (start.top * up).truncate(last - start.shift + 1), up, one)


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _short(shift: int, *polys: Any) -> Series | None:
    longest = max(poly.degree() for poly in polys)
    spend(50 + 5 * longest)
    return Series(shift, *polys) if longest <= _LONGEST else None


def _reversed(poly: Any) -> Any:
    return type(poly)(poly.coeffs()[::-1])
