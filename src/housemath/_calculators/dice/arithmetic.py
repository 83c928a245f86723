"""Arithmetic on independent rolls. Each operation also says where it sends a tail."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from housemath._calculators.dice.distribution import (
    ANYWHERE,
    Bound,
    Distribution,
    Moments,
    Span,
    Value,
    add,
    hull,
    mix,
    slowness,
    whole,
)
from housemath._calculators.dice.work import product_steps, spend
from housemath._core.errors import InputError
from housemath._core.limits import Limit

VALUE_DIGITS = Limit("digits in a roll's numbers and totals", 30, "Use smaller numbers.")
_TOO_LONG = 10**VALUE_DIGITS.most

# Each of these never falls as its argument rises.
ROUNDINGS: dict[str, Callable[[Value], Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "trunc": math.trunc,
}


def checked(value: Value) -> Value:
    size = max(abs(value.numerator), value.denominator)
    if size >= _TOO_LONG:
        VALUE_DIGITS.check(Decimal(size).adjusted() + 1)
    return whole(value)


def bounded(roll: Distribution) -> Distribution:
    """The roll, unless a total has too many digits. Of whole numbers, only the ends can."""
    totals = list(roll.ways)
    for total in totals if slowness(totals) > 1 else totals[:1] + totals[-1:]:
        checked(total)
    return roll


def mapped(
    roll: Distribution, function: Callable[[Value], Value], tail: Span = ANYWHERE
) -> Distribution:
    spend(3 * len(roll) * slowness(roll.ways))
    ways: dict[Value, int] = defaultdict(int)
    for value, count in roll.ways.items():
        ways[checked(function(value))] += count
    return Distribution(ways, roll.total, tail)


def apply(name: str, roll: Distribution) -> Distribution:
    """A function of one roll: `-`, `abs` or a rounding."""
    low, high = roll.tail or ANYWHERE
    if name == "-":
        ways = {-value: count for value, count in roll.ways.items()}
        if not roll.tail:
            return Distribution(ways)
        moments = roll.moments and (-roll.moments[0], roll.moments[1])
        form = roll.form and roll.form.negated()
        return Distribution(ways, roll.total, (-high, -low), moments, form)
    if name == "abs":
        if roll.span[0] >= 0:
            return roll
        return mapped(roll, lambda v: max(v, -v), (max(low, -high, 0), max(high, -low)))
    function = ROUNDINGS[name]
    tail = hull([end if isinstance(end, float) else function(end) for end in (low, high)])
    return mapped(roll, function, tail)


def combine(name: str, left: Distribution, right: Distribution) -> Distribution:
    """An operator, `min` or `max` on two rolls."""
    match name:
        case "+":
            return add(left, right)
        case "-":
            return add(left, apply("-", right))
        case "*":
            moments = None
            if (a := left.moments) and (b := right.moments):
                moments = a[0] * b[0], a[1] * b[1]
            return _paired(left, right, operator.mul, product_span, moments)
        case "/":
            return combine("*", left, _reciprocal(right))
        case "//":
            return apply("floor", combine("/", left, right))
        case "%":
            _refuse_zero(right)
            return _paired(left, right, operator.mod, lambda _, span: hull([0, *span]))
    return _extreme(name, left, right)


def _extreme(name: str, left: Distribution, right: Distribution) -> Distribution:
    pick = min if name == "min" else max
    return _paired(left, right, pick, lambda a, b: (pick(a[0], b[0]), pick(a[1], b[1])))


def _refuse_zero(divisor: Distribution) -> None:
    if 0 in divisor.ways:
        raise InputError("This divides by something that can be 0. Divide by max(1, ...) instead.")


def _reciprocal(roll: Distribution) -> Distribution:
    _refuse_zero(roll)
    low, high = roll.tail or ANYWHERE
    tail = ANYWHERE
    if low > 0 or high < 0:
        tail = hull([0 if isinstance(end, float) else Fraction(1, end) for end in (low, high)])
    return mapped(roll, lambda value: Fraction(1, value), tail)


def product_span(left: Span, right: Span) -> Span:
    return hull([a * b if a and b else 0 for a in left for b in right])


def _paired(
    left: Distribution,
    right: Distribution,
    function: Callable[[Value, Value], Value],
    spans: Callable[[Span, Span], Span],
    moments: Moments | None = None,
) -> Distribution:
    each = max(slowness(left.ways), slowness(right.ways)) + product_steps(left.total, right.total)
    spend(len(left) * len(right) * each)
    ways: dict[Value, int] = defaultdict(int)
    for a, these in left.ways.items():
        for b, those in right.ways.items():
            ways[function(a, b)] += these * those
    tails: list[tuple[Span, int]] = []
    if left.tail:
        tails += [(spans(left.tail, (b, b)), left.lost * n) for b, n in right.ways.items()]
    if right.tail:
        tails += [(spans((a, a), right.tail), right.lost * n) for a, n in left.ways.items()]
    if left.tail and right.tail:
        tails.append((spans(left.tail, right.tail), left.lost * right.lost))
    ends: list[Bound] = []
    for (low, high), count in tails:
        if low == high:
            ways[Fraction(low)] += count
        else:
            ends += low, high
    tidy = {checked(value): count for value, count in ways.items()}
    return Distribution(tidy, left.total * right.total, hull(ends), moments)


def indicator(roll: Distribution, test: Callable[[Bound, Bound], bool | None]) -> Distribution:
    """1 when the roll passes the test, and else 0."""
    spend(4 * len(roll))
    hits = sum(ways for value, ways in roll.ways.items() if test(value, value))
    verdict = test(*roll.tail) if roll.tail else None
    tail = (0, 1) if verdict is None else (int(verdict), int(verdict))
    return Distribution({0: roll.total - roll.lost - hits, 1: hits}, roll.total, tail)


def each_value(roll: Distribution, then: Callable[[Value], Distribution]) -> Distribution:
    """A second roll that depends on the first. The greatest comes first, to be refused early."""
    return mix((roll.share(ways), then(value)) for value, ways in reversed(roll.ways.items()))
