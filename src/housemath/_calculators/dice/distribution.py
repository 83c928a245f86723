"""Exact distributions, with their mixtures and their sums.

A distribution counts the ways to roll each value, in integers. A long sum is a product of FLINT
polynomials whose coefficients are those counts (generating functions).

An exploding roll has infinitely many values, so only some are listed. The rest are its *tail*, of
which we know the exact chance and an interval that holds them all. Every operation carries that
interval along (interval arithmetic), so a chance is exact whenever the whole tail passes or fails
the question. The interval may overlap listed values, whose counts are then only lower bounds.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, TypeAlias, TypeVar

from housemath._calculators.dice import closed_form
from housemath._calculators.dice.budget import TOTALS, product_steps, spend, spend_on_table

_T = TypeVar("_T")
Value: TypeAlias = int | Fraction
Bound: TypeAlias = int | Fraction | float  # The only floats are the two infinities.
Span: TypeAlias = tuple[Bound, Bound]  # A closed interval.
SpanTest: TypeAlias = Callable[[Bound, Bound], bool | None]  # None if only some of it passes.
Moments: TypeAlias = tuple[Fraction, Fraction]  # The mean, and the mean square.
Case: TypeAlias = tuple[Fraction, "Distribution"]  # An event's chance, and the roll given it.

ANYWHERE: Span = (-math.inf, math.inf)
MANY_DICE = 8  # A sum of more exploding dice than this is truncated where its tail starts.


class Distribution:
    """Of `all_ways` equally likely rolls, `ways[value]` give each value; the rest lie in `tail`.

    `ways` is sorted by value. The table alone cannot give the exact moments or the closed form of
    a roll with a tail, so the operation that makes it passes them in if it knows them.
    """

    def __init__(
        self,
        ways: Mapping[Value, int],
        all_ways: int | None = None,
        tail: Span = ANYWHERE,
        moments: Moments | None = None,
        form: closed_form.ClosedForm | None = None,
    ) -> None:
        TOTALS.check(len(ways))
        listed_ways = sum(ways.values())
        self.all_ways = all_ways or listed_ways
        spend(20 + len(ways) * (1 + self.all_ways.bit_length() / 5000))
        self.tail_ways = self.all_ways - listed_ways
        if self.tail_ways and tail[0] == tail[1]:  # A tail of one value can simply be listed.
            value = int_if_whole(Fraction(tail[0]))
            ways, self.tail_ways = {**ways, value: ways.get(value, 0) + self.tail_ways}, 0
        self.ways = {value: ways[value] for value in sorted(ways) if ways[value]}
        self.tail = tail if self.tail_ways else None
        self._moments, self._form = moments, form

    @cached_property
    def span(self) -> Span:
        """The least and the greatest value, the tail included."""
        ends = [next(iter(self.ways)), next(reversed(self.ways))] if self.ways else []
        return hull([*ends, *(self.tail or ())])

    @cached_property
    def listed_moments(self) -> Moments:
        """What the listed values add to the mean and to the mean square."""
        first = sum(value * ways for value, ways in self.ways.items())
        second = sum(value * value * ways for value, ways in self.ways.items())
        return self.chance(first), self.chance(second)

    @property
    def moments(self) -> Moments | None:
        """The exact moments, where they are known."""
        return self._moments if self.tail else self.listed_moments

    @cached_property
    def form(self) -> closed_form.ClosedForm | None:
        """The closed form, where it is known."""
        return self._form if self.tail else closed_form.finite(self.ways, self.all_ways)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        """A cheap summary that equal rolls share, however their counts are scaled."""
        first_chance = next(iter(self.ways.values()), 0) / self.all_ways
        # () stands for no tail: the hash of None, and so the order of work, varies between runs.
        return frozenset(self.ways), first_chance, self.tail or (), self.tail and self._moments

    def chance(self, ways: Value) -> Fraction:
        return Fraction(ways, self.all_ways)

    def reduced(self) -> "Distribution":
        """The same roll, with its counts divided by their greatest common divisor."""
        spend(len(self) * self.all_ways.bit_length() / 1000)
        common = math.gcd(self.all_ways, *self.ways.values())
        if common == 1:
            return self
        all_ways = self.all_ways // common
        spend(len(self) * common.bit_length() * all_ways.bit_length() / 100_000)
        ways = {value: ways // common for value, ways in self.ways.items()}
        return Distribution(ways, all_ways, self.tail or ANYWHERE, self._moments, self._form)

    def truncated(self, start: Bound) -> "Distribution":
        """The same roll, with all from `start` up in the tail. The tail must not start lower."""
        ways = {value: ways for value, ways in self.ways.items() if value < start}
        return Distribution(ways, self.all_ways, (start, math.inf), self.moments, self._form)

    def can_truncate(self) -> bool:
        """Whether truncating at the tail's start raises its chance p to no more than p^(1/4)."""
        if not self.tail or self.tail[0] <= self.span[0]:
            return False
        above = sum(ways for value, ways in self.ways.items() if value >= self.tail[0])
        return (above + self.tail_ways) ** 4 <= self.tail_ways * self.all_ways**3

    def __len__(self) -> int:
        return len(self.ways)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution) or self._key != other._key:
            return False
        if self.all_ways == other.all_ways:
            return self.ways == other.ways
        mine, theirs = Fraction(self.all_ways, other.all_ways).as_integer_ratio()
        return all(ways * theirs == other.ways[value] * mine for value, ways in self.ways.items())

    def __hash__(self) -> int:
        return hash(self._key[:3])


def int_if_whole(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value


def hull(bounds: Sequence[Bound]) -> Span:
    return (min(bounds), max(bounds)) if bounds else ANYWHERE


def constant(value: Value) -> Distribution:
    return Distribution({value: 1})


def all_tail(span: Span = ANYWHERE) -> Distribution:
    """A roll of which only the interval is known."""
    return Distribution({}, 1, span)


ZERO = constant(0)


def mix(cases: Iterable[Case]) -> Distribution:
    """One of several rolls, each with its chance. Any chance left over goes into the tail."""
    cases = [case for case in cases if case[0]]
    if left_over := 1 - sum(chance for chance, _ in cases):
        cases.append((Fraction(left_over), all_tail()))
    if len(cases) == 1:
        return cases[0][1]
    denominators = [chance.denominator * roll.all_ways for chance, roll in cases]
    spend(sum(product_steps(each, each) * 4 for each in denominators))
    all_ways = math.lcm(*denominators)
    for _, roll in cases:
        spend((15 + len(roll)) * product_steps(all_ways // roll.all_ways, roll.all_ways))
    ways: dict[Value, int] = defaultdict(int)
    for (chance, roll), denominator in zip(cases, denominators, strict=True):
        scale = all_ways // denominator * chance.numerator
        for value, count in roll.ways.items():
            ways[value] += count * scale
    tail_ends = [end for _, roll in cases for end in roll.tail or ()]
    if not tail_ends:
        return Distribution(ways, all_ways)
    form = None
    if all(roll.form for _, roll in cases if roll.tail):
        form = closed_form.mixture((chance, roll.form) for chance, roll in cases)
    return Distribution(ways, all_ways, hull(tail_ends), _mixed_moments(cases), form)


def merge(cases: Sequence[Case]) -> Case:
    """The chance of any of some exclusive cases, and the roll given that one of them holds."""
    either = sum((chance for chance, _ in cases), Fraction(0))
    if not either or all(roll is ZERO for _, roll in cases):
        return either, ZERO
    return either, mix((chance / either, roll) for chance, roll in cases)


def _mixed_moments(cases: Sequence[Case]) -> Moments | None:
    mean = square = Fraction(0)
    for chance, roll in cases:
        if not roll.moments:
            return None
        mean, square = mean + chance * roll.moments[0], square + chance * roll.moments[1]
    return mean, square


def split(roll: Distribution, test: SpanTest) -> dict[bool | None, Case]:
    """The cases in which a roll passes a test, fails it, or (None) is in an undecided tail."""
    spend(4 * len(roll) + 8 * product_steps(roll.all_ways, roll.all_ways))
    sides: dict[bool | None, dict[Value, int]] = defaultdict(dict)
    for value, ways in roll.ways.items():
        sides[test(value, value)][value] = ways
    cases = {
        side: (roll.chance(sum(ways.values())), Distribution(ways)) for side, ways in sides.items()
    }
    if roll.tail:
        side = test(*roll.tail)
        cases.pop(side, None)
        all_ways = sum(sides[side].values()) + roll.tail_ways
        chance = roll.chance(all_ways)
        # The tail's side is the whole roll less the other sides: a mixture with negative weights.
        terms = [(1 / chance, roll), *((-weight / chance, part) for weight, part in cases.values())]
        moments = _mixed_moments(terms)
        form = roll.form and closed_form.mixture((weight, part.form) for weight, part in terms)
        cases[side] = chance, Distribution(sides[side], all_ways, roll.tail, moments, form)
    return cases


def add(left: Distribution, right: Distribution) -> Distribution:
    """The sum of two independent rolls."""
    if left is ZERO or right is ZERO:
        return right if left is ZERO else left
    ways, all_ways = _convolve(left, right), left.all_ways * right.all_ways
    if not (left.tail or right.tail):
        return Distribution(ways, all_ways)
    pairs = (left.tail, right.span), (right.tail, left.span)
    tail = hull([tail[end] + span[end] for tail, span in pairs if tail for end in (0, 1)])
    moments = None
    if (a := left.moments) and (b := right.moments):
        moments = a[0] + b[0], a[1] + 2 * a[0] * b[0] + b[1]
    return Distribution(ways, all_ways, tail, moments, closed_form.product(left.form, right.form))


def repeat(roll: Distribution, times: int) -> Distribution:
    """The sum of so many independent copies of a roll."""
    if times < 2:
        return roll if times else ZERO
    if len(roll) == 1 and not roll.tail:
        return constant(int_if_whole(next(iter(roll.ways)) * times))
    step = _spacing(roll.ways)
    # A polynomial has a term for every step, so it pays only where the values lie close together.
    if not roll.tail and (length := _term_count(roll.ways, step)) <= len(roll) * times * 4:
        roll = roll.reduced()
        start, is_fair = next(iter(roll.ways)), roll.all_ways == len(roll) == length
        digits = spend_on_table((length - 1) * times + 1, math.log2(roll.all_ways) * times, 0)
        if is_fair:
            spend(digits / 1000)
            return Distribution(_by_value(_fair_sums(times, length), start * times, step))
        spend(bulk=digits / 70)
        power = to_polynomial(roll.ways, start, step) ** times
        return Distribution(from_polynomial(power, start * times, step))
    if times > MANY_DICE and roll.can_truncate():
        return _truncated_sum(roll, times)
    return _by_squaring(roll, times, add)


def _by_squaring(base: _T, exponent: int, multiply: Callable[[_T, _T], _T]) -> _T:
    """Binary exponentiation, from the highest bit down."""
    power = base
    for bit in f"{exponent:b}"[1:]:
        power = multiply(power, power)
        if bit == "1":
            power = multiply(power, base)
    return power


def _fair_sums(dice: int, sides: int) -> list[int]:
    """The ways to each sum of fair dice, from the least up.

    They are the coefficients of P = ((1 - x^sides) / (1 - x))^dice. P'/P is a short rational
    function, which gives a recurrence: each coefficient follows from three earlier ones.

    >>> _fair_sums(2, 3), _fair_sums(3, 2)
    ([1, 2, 3, 2, 1], [1, 3, 3, 1])
    """
    degree, ways = dice * (sides - 1), [0] * sides + [1]
    for k in range(1, degree // 2 + 1):
        two_terms = (dice + k - 1) * ways[-1] + (k - sides - dice * sides) * ways[-sides]
        ways.append((two_terms + (degree + sides + 1 - k) * ways[-sides - 1]) // k)
    lower_half = ways[sides:]  # The upper half is its mirror image.
    return lower_half + lower_half[: (degree + 1) // 2][::-1]


def _truncated_sum(roll: Distribution, times: int) -> Distribution:
    """The sum up to where its tail starts. Higher counts would be many, and incomplete anyway."""
    from flint import fmpq_poly

    assert roll.tail
    tail_start = Fraction(roll.tail[0])
    roll = roll.truncated(tail_start)
    start, step = next(iter(roll.ways)), _spacing(roll.ways)
    length = math.ceil((tail_start - start) / step)
    # Estimate the common denominator from one die on any face and the rest on their lowest.
    bits = math.log2(roll.all_ways) + times * math.log2(roll.chance(roll.ways[start]).denominator)
    spend(bulk=spend_on_table(length, bits, passes=0) * times.bit_length() / 100)
    one_roll = fmpq_poly(to_polynomial(roll.ways, start, step), roll.all_ways)
    power = _by_squaring(one_roll, times, lambda a, b: a.mul_low(b, length))
    moments = None
    if roll.moments:
        mean, square = roll.moments
        moments = times * mean, times * square + times * (times - 1) * mean**2
    ways = from_polynomial(power.numer(), start * times, step)
    tail = int_if_whole(tail_start + (times - 1) * start), math.inf
    form = reduce(closed_form.product, [roll.form] * times)
    return Distribution(ways, int(power.denom()), tail, moments, form)


def run_sum(roll: Distribution, again: Fraction, precision: int) -> Distribution:
    """The sum of a *run* of rolls: n of them, from 0 up, with chance (1 - again) * again^n.

    This is a compound geometric distribution. Runs rarer than 10^-precision go into the tail.
    """
    # Rolls of 0 add nothing, so count only the others. The tail then starts further from 0.
    is_zero = split(roll, lambda low, high: low == high == 0)
    if not again or False not in is_zero:
        return ZERO
    nonzero, roll = is_zero[False]
    again = again * nonzero / (1 - again * (1 - nonzero))
    digits_per_roll = math.log10(again.denominator) - math.log10(again.numerator)
    limit = max(2, math.ceil(precision / max(digits_per_roll, 1e-18)))
    low, high = roll.span
    # The tail has the runs of `limit` rolls or more, and those with a roll in its own tail.
    least, most = hull([low * limit, high * limit, *(roll.tail or ())])
    tail = (least if low >= 0 else -math.inf, most if high <= 0 else math.inf)
    ways, all_ways = _short_runs(roll, again, limit)
    moments = None
    if roll.moments:
        mean, square = roll.moments
        mean_length = again / (1 - again)
        moments = mean_length * mean, mean_length * square + 2 * (mean_length * mean) ** 2
    return Distribution(ways, all_ways, tail, moments, closed_form.run_sum(roll.form, again))


def _short_runs(roll: Distribution, again: Fraction, limit: int) -> tuple[dict[Value, int], int]:
    """The ways to each sum of the runs of fewer than `limit` rolls, and the ways of all runs."""
    step, sign = _spacing({0: 1, **roll.ways}), -1 if roll.span[1] <= 0 else 1
    ways = {sign * value: count for value, count in roll.ways.items()}
    if roll.tail or min(ways) < 0 or max(ways) // step > 50 * len(ways):
        spend_on_table(limit * max(1, len(ways) - 1), limit * math.log2(again.denominator), 1)
        long = again**limit
        runs = mix([(1 - long, _sum_if_short(roll, again, limit)), (long, all_tail())]).reduced()
        return runs.ways, runs.all_ways
    # Dense values of one sign: sum (1 - again) * (again * roll)^n. That base is ratio / bottom.
    top, bottom = (again / roll.all_ways).as_integer_ratio()
    spend_on_table(max(ways) // step * limit, limit * math.log2(bottom), 4 + len(ways) / 40)
    ratio, stop = to_polynomial(ways, 0, step) * top, again.denominator - again.numerator
    series = (bottom**limit - ratio**limit) // (bottom - ratio) * stop
    return from_polynomial(series, 0, sign * step), again.denominator * bottom ** (limit - 1)


def _sum_if_short(roll: Distribution, again: Fraction, limit: int) -> Distribution:
    """A run's sum, given that it has fewer than `limit` rolls. Halving keeps the products few."""
    if limit == 1:
        return ZERO
    if limit % 2:
        empty = (1 - again) / (1 - again**limit)
        return mix([(empty, ZERO), (1 - empty, add(roll, _sum_if_short(roll, again, limit - 1)))])
    # The length is 0 or `half`, plus an independent length below `half`.
    half = limit // 2
    under_half = 1 / (1 + again**half)
    first_half = mix([(under_half, ZERO), (1 - under_half, repeat(roll, half))])
    return add(first_half, _sum_if_short(roll, again, half)).reduced()


def to_polynomial(ways: Mapping[Value, int], start: Value = 0, step: Value = 1) -> Any:
    """FLINT's polynomial whose term i holds the ways to roll `start + i * step`."""
    from flint import fmpz_poly

    coefficients = [0] * ((max(ways, default=start) - start) // step + 1)
    for value, count in ways.items():
        coefficients[(value - start) // step] = count
    return fmpz_poly(coefficients)


def from_polynomial(polynomial: Any, start: Value, step: Value = 1) -> dict[Value, int]:
    return _by_value(map(int, polynomial.coeffs()), start, step)


def _by_value(ways: Iterable[int], start: Value, step: Value) -> dict[Value, int]:
    values: Iterable[Any] = itertools.count(start, step)
    if not all_ints([start, step]):
        values = map(int_if_whole, values)
    return {value: count for value, count in zip(values, ways, strict=False) if count}


def _spacing(*tables: Mapping[Value, int]) -> Value:
    """The widest even spacing that fits the values of every table."""
    gaps = {b - a for table in tables for a, b in itertools.pairwise(table)}
    numerator = math.gcd(*(gap.numerator for gap in gaps)) or 1
    return int_if_whole(Fraction(numerator, math.lcm(*(gap.denominator for gap in gaps))))


def _term_count(ways: Mapping[Value, int], step: Value) -> int:
    return (max(ways) - min(ways)) // step + 1


def _convolve(one: Distribution, other: Distribution) -> dict[Value, int]:
    """The ways to each sum of listed values: by polynomials if they are many and dense."""
    left, right = one.ways, other.ways
    pairs = len(left) * len(right)
    if pairs > 4 * (len(left) + len(right)):
        step = _spacing(left, right)
        if (length := _term_count(left, step) + _term_count(right, step) - 1) < pairs:
            spend_on_table(length, one.all_ways.bit_length() + other.all_ways.bit_length(), 5)
            a, b = next(iter(left)), next(iter(right))
            product = to_polynomial(left, a, step) * to_polynomial(right, b, step)
            return from_polynomial(product, a + b, step)
    spend(pairs * product_steps(one.all_ways, other.all_ways) * value_steps(left, right))
    ways: dict[Value, int] = defaultdict(int)
    for a, ways_a in left.items():
        for b, ways_b in right.items():
            ways[int_if_whole(a + b)] += ways_a * ways_b
    return ways


def all_ints(values: Iterable[Value]) -> bool:
    return set(map(type, values)) <= {int}


def value_steps(*tables: Iterable[Value]) -> int:
    """The budget's steps for one operation on such values: fractions are far slower."""
    return 1 if all(map(all_ints, tables)) else 25
