"""Exact distributions, which may have a tail that was cut off.

A tail is a known share of the rolls, of which only the range is known. Every operation carries
that range along, so a chance is exact whenever the whole range falls on one side of the question.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, TypeAlias

from housemath._calculators.dice import series
from housemath._calculators.dice.series import Series
from housemath._calculators.dice.work import TOTALS, book_table, product_steps, spend

Value: TypeAlias = int | Fraction
Bound: TypeAlias = int | Fraction | float
Span: TypeAlias = tuple[Bound, Bound]
Moments: TypeAlias = tuple[Fraction, Fraction]  # The mean, and the mean square.
Part: TypeAlias = tuple[Fraction, "Distribution"]

ANYWHERE: Span = (-math.inf, math.inf)
FEW = 8  # A sum of more endless rolls than this is cut where its tail starts.


class Distribution:
    """Each value comes up in `ways[value]` rolls of `total`; the other rolls lie within `tail`."""

    def __init__(
        self,
        ways: Mapping[Value, int],
        total: int | None = None,
        tail: Span = ANYWHERE,
        moments: Moments | None = None,
        form: Series | None = None,
    ) -> None:
        TOTALS.check(len(ways))
        known = sum(ways.values())
        self.total = total or known
        spend(20 + len(ways) * (1 + self.total.bit_length() / 5000))
        self.lost = self.total - known
        if self.lost and tail[0] == tail[1]:
            value = whole(Fraction(tail[0]))
            ways, self.lost = {**ways, value: ways.get(value, 0) + self.lost}, 0
        self.ways = {value: ways[value] for value in sorted(ways) if ways[value]}
        self.tail = tail if self.lost else None
        self._moments, self._form = moments, form

    @cached_property
    def span(self) -> Span:
        """The least and the greatest value, the tail included."""
        ends = [next(iter(self.ways)), next(reversed(self.ways))] if self.ways else []
        return hull([*ends, *(self.tail or ())])

    @cached_property
    def known_moments(self) -> Moments:
        """What the listed values add to the mean and to the mean square."""
        first = sum(value * ways for value, ways in self.ways.items())
        second = sum(value * value * ways for value, ways in self.ways.items())
        return Fraction(first, self.total), Fraction(second, self.total)

    @property
    def moments(self) -> Moments | None:
        """The exact moments, where they are known."""
        return self._moments if self.lost else self.known_moments

    @cached_property
    def form(self) -> Series | None:
        """The closed form, where it is known."""
        return self._form if self.lost else series.finite(self.ways, self.total)

    @cached_property
    def _outline(self) -> tuple[object, ...]:
        """What equal rolls share, however their ways are scaled. It is quick to make."""
        first = next(iter(self.ways.values()), 0) / self.total
        return frozenset(self.ways), first, self.tail, self._moments if self.lost else None

    def share(self, ways: int) -> Fraction:
        return Fraction(ways, self.total)

    def reduced(self) -> "Distribution":
        spend(len(self) * self.total.bit_length() / 1000)
        common = math.gcd(self.total, *self.ways.values())
        if common == 1:
            return self
        spend(len(self) * common.bit_length() * (self.total // common).bit_length() / 100_000)
        ways = {value: ways // common for value, ways in self.ways.items()}
        tail = self.tail or ANYWHERE
        return Distribution(ways, self.total // common, tail, self._moments, self._form)

    def cut(self, floor: Bound) -> "Distribution":
        """The same roll, with all from `floor` up in the tail. The tail must not start lower."""
        ways = {value: ways for value, ways in self.ways.items() if value < floor}
        return Distribution(ways, self.total, (floor, math.inf), self.moments, self._form)

    def can_cut(self) -> bool:
        """Whether the tail starts so high that little is lost by cutting there."""
        if not self.tail:
            return False
        above = self.lost + sum(ways for value, ways in self.ways.items() if value >= self.tail[0])
        return self.tail[0] > self.span[0] and above**4 <= self.lost * self.total**3

    def __len__(self) -> int:
        return len(self.ways)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution) or self._outline != other._outline:
            return False
        if self.total == other.total:
            return self.ways == other.ways
        mine, theirs = Fraction(self.total, other.total).as_integer_ratio()
        return all(ways * theirs == other.ways[value] * mine for value, ways in self.ways.items())

    def __hash__(self) -> int:
        return hash(self._outline[:3])


def whole(value: Value) -> Value:
    return value.numerator if value.denominator == 1 else value


def hull(bounds: Sequence[Bound]) -> Span:
    return (min(bounds), max(bounds)) if bounds else ANYWHERE


def constant(value: Value) -> Distribution:
    return Distribution({value: 1})


def somewhere(span: Span = ANYWHERE, moments: Moments | None = None) -> Distribution:
    """A roll that is all tail."""
    return Distribution({}, 1, span, moments)


ZERO = constant(0)


def mix(parts: Iterable[Part]) -> Distribution:
    """One of several rolls, each with its chance. Any chance left over could be anything."""
    parts = [part for part in parts if part[0]]
    if rest := 1 - sum(chance for chance, _ in parts):
        parts.append((Fraction(rest), somewhere()))
    if len(parts) == 1:
        return parts[0][1]
    totals = [chance.denominator * roll.total for chance, roll in parts]
    spend(sum(product_steps(total, total) * 4 for total in totals))
    total = math.lcm(*totals)
    spend(
        sum((15 + len(roll)) * product_steps(total // roll.total, roll.total) for _, roll in parts)
    )
    ways: dict[Value, int] = defaultdict(int)
    for chance, roll in parts:
        scale = total // (chance.denominator * roll.total) * chance.numerator
        for value, count in roll.ways.items():
            ways[value] += count * scale
    tails = [bound for _, roll in parts for bound in roll.tail or ()]
    if not tails:
        return Distribution(ways, total)
    form = None
    if all(roll.form for _, roll in parts if roll.tail):
        form = series.mixture((chance, roll.form) for chance, roll in parts)
    return Distribution(ways, total, hull(tails), _mixed_moments(parts), form)


def pooled(parts: Sequence[Part]) -> Part:
    """The chance of any of some parts, and the roll given that it is one of them."""
    chance = sum((share for share, _ in parts), Fraction(0))
    if not chance or all(roll is ZERO for _, roll in parts):
        return chance, ZERO
    return chance, mix((share / chance, roll) for share, roll in parts)


def _mixed_moments(parts: Sequence[Part]) -> Moments | None:
    mean = square = Fraction(0)
    for chance, roll in parts:
        if not roll.moments:
            return None
        mean, square = mean + chance * roll.moments[0], square + chance * roll.moments[1]
    return mean, square


def split(
    roll: Distribution, test: Callable[[Bound, Bound], bool | None]
) -> dict[bool | None, Part]:
    """The rolls that pass a test, those that fail, and (None) a tail that could do either."""
    spend(4 * len(roll) + 8 * product_steps(roll.total, roll.total))
    sides: dict[bool | None, dict[Value, int]] = defaultdict(dict)
    for value, ways in roll.ways.items():
        sides[test(value, value)][value] = ways
    parts = {
        side: (roll.share(sum(ways.values())), Distribution(ways)) for side, ways in sides.items()
    }
    if roll.tail:
        side = test(*roll.tail)
        parts.pop(side, None)
        total = sum(sides[side].values()) + roll.lost
        chance = roll.share(total)
        others = [(-share / chance, part) for share, part in parts.values()]
        moments = _mixed_moments([(1 / chance, roll), *others])
        form = roll.form and series.mixture(
            (share, part.form) for share, part in [(1 / chance, roll), *others]
        )
        parts[side] = chance, Distribution(sides[side], total, roll.tail, moments, form)
    return parts


def add(left: Distribution, right: Distribution) -> Distribution:
    """The sum of two independent rolls."""
    if left is ZERO or right is ZERO:
        return right if left is ZERO else left
    total = left.total * right.total
    ways = _convolve(left, right)
    if not (left.tail or right.tail):
        return Distribution(ways, total)
    pairs = (left.tail, right.span), (right.tail, left.span)
    tail = hull([tail[end] + span[end] for tail, span in pairs if tail for end in (0, 1)])
    moments = None
    if (a := left.moments) and (b := right.moments):
        moments = a[0] + b[0], a[1] + 2 * a[0] * b[0] + b[1]
    return Distribution(ways, total, tail, moments, series.product(left.form, right.form))


def repeat(roll: Distribution, times: int) -> Distribution:
    """The sum of several independent rolls alike."""
    if times < 2:
        return roll if times else ZERO
    if len(roll) == 1 and not roll.tail:
        return constant(whole(next(iter(roll.ways)) * times))
    step = _step(roll.ways)
    if not roll.tail and (length := _length(roll.ways, step)) <= len(roll) * times * 4:
        roll = roll.reduced()
        start, fair = next(iter(roll.ways)), roll.total == len(roll) == length
        digits = book_table((length - 1) * times + 1, math.log2(roll.total) * times, passes=0)
        if fair:
            spend(digits / 1000)
            return Distribution(_spaced(_fair_sums(times, length), start * times, step))
        spend(0, whole=digits / 70)
        power = polynomial(roll.ways, start, step) ** times
        return Distribution(terms(power, start * times, step))
    if times > FEW and roll.can_cut():
        return _cut_power(roll, times)
    result = roll
    for bit in bin(times)[3:]:
        for other in (result, roll) if bit == "1" else (result,):
            result = add(result, other)
    return result


def _fair_sums(dice: int, sides: int) -> list[int]:
    """The ways to each sum of fair dice, from the least up.

    They are the terms of P = ((1 - x^sides) / (1 - x))^dice, and P'/P gives each from three others.

    >>> _fair_sums(2, 3), _fair_sums(3, 2)
    ([1, 2, 3, 2, 1], [1, 3, 3, 1])
    """
    top, ways = dice * (sides - 1), [0] * sides + [1]
    for k in range(1, top // 2 + 1):
        near = (dice + k - 1) * ways[-1] + (k - sides - dice * sides) * ways[-sides]
        ways.append((near + (top + sides + 1 - k) * ways[-sides - 1]) // k)
    rising = ways[sides:]
    return rising + rising[: (top + 1) // 2][::-1]


def _cut_power(roll: Distribution, times: int) -> Distribution:
    """The sum up to where its tail starts. Higher values are incomplete, and would swamp it."""
    from flint import fmpq_poly

    assert roll.tail
    floor = Fraction(roll.tail[0])
    roll = roll.cut(floor)
    start, step = next(iter(roll.ways)), _step(roll.ways)
    length = math.ceil((floor - start) / step)
    # The terms share one denominator: that of the rarest roll, with the other dice at their least.
    bits = math.log2(roll.total) + times * math.log2(roll.share(roll.ways[start]).denominator)
    digits = book_table(length, bits, passes=0)
    spend(0, whole=digits * times.bit_length() / 100)
    power = each = fmpq_poly(polynomial(roll.ways, start, step), roll.total)
    for bit in bin(times)[3:]:
        for other in (power, each) if bit == "1" else (power,):
            power = power.mul_low(other, length)
    moments = None
    if roll.moments:
        mean, square = roll.moments
        moments = times * mean, times * square + times * (times - 1) * mean**2
    return Distribution(
        terms(power.numer(), start * times, step),
        int(power.denom()),
        (whole(floor + (times - 1) * start), math.inf),
        moments,
        reduce(series.product, [roll.form] * times),
    )


def run(each: Distribution, again: Fraction, digits: int) -> Distribution:
    """The sum of rolls that go on for as long as a chance `again` comes up; maybe of none.

    Runs that are rarer than one in 10 ** `digits` go into the tail.
    """
    # Rolls of 0 add nothing, and without them the tail starts further out.
    sides = split(each, lambda low, high: low == high == 0)
    if not again or False not in sides:
        return ZERO
    share, each = sides[False]
    again = again * share / (1 - again * (1 - share))
    rarity = math.log10(again.denominator) - math.log10(again.numerator)
    longest = max(2, math.ceil(digits / max(rarity, 1e-18)))
    low, high = each.span
    # The tail has the longest runs, and those with a roll in a tail of its own.
    least, most = hull([low * longest, high * longest, *(each.tail or ())])
    tail = (least if low >= 0 else -math.inf, most if high <= 0 else math.inf)
    ways, total = _short_runs(each, again, longest)
    moments = None
    if each.moments:
        count = again / (1 - again)
        mean, square = each.moments
        moments = count * mean, count * square + 2 * (count * mean) ** 2
    return Distribution(ways, total, tail, moments, series.geometric(each.form, again))


def _short_runs(each: Distribution, again: Fraction, limit: int) -> tuple[dict[Value, int], int]:
    """The ways to each sum of the runs of fewer than `limit` rolls, and the ways of all runs."""
    step, sign = _step({0: 1, **each.ways}), -1 if each.span[1] <= 0 else 1
    ways = {sign * value: count for value, count in each.ways.items()}
    if each.tail or min(ways) < 0 or max(ways) // step > 50 * len(ways):
        book_table(limit * max(1, len(ways) - 1), limit * math.log2(again.denominator))
        rare = again**limit
        cut = mix([(1 - rare, _short_run(each, again, limit)), (rare, somewhere())]).reduced()
        return cut.ways, cut.total
    # Where sums lie close together, they are the terms of a geometric series in one polynomial.
    top, bottom = (again / each.total).as_integer_ratio()
    book_table(max(ways) // step * limit, limit * math.log2(bottom), passes=4 + len(ways) / 40)
    roll = polynomial(ways, 0, step) * top
    runs = (bottom**limit - roll**limit) // (bottom - roll) * (again.denominator - again.numerator)
    return terms(runs, 0, sign * step), again.denominator * bottom ** (limit - 1)


def _short_run(each: Distribution, again: Fraction, limit: int) -> Distribution:
    """A run, given that it has fewer than `limit` rolls. Halving keeps the products few."""
    if limit == 1:
        return ZERO
    if limit % 2:
        none = (1 - again) / (1 - again**limit)
        return mix([(none, ZERO), (1 - none, add(each, _short_run(each, again, limit - 1)))])
    half = limit // 2
    short = 1 / (1 + again**half)
    first_half = mix([(short, ZERO), (1 - short, repeat(each, half))])
    return add(first_half, _short_run(each, again, half)).reduced()


def polynomial(ways: Mapping[Value, int], start: Value, step: Value = 1) -> Any:
    """FLINT's polynomial whose term i holds the ways to roll `start + i * step`."""
    from flint import fmpz_poly

    row = [0] * ((max(ways, default=start) - start) // step + 1)
    for value, count in ways.items():
        row[(value - start) // step] = count
    return fmpz_poly(row)


def terms(poly: Any, start: Value, step: Value = 1) -> dict[Value, int]:
    return _spaced(map(int, poly.coeffs()), start, step)


def _spaced(ways: Iterable[int], start: Value, step: Value) -> dict[Value, int]:
    values: Iterable[Any] = itertools.count(start, step)
    if slowness([start, step]) > 1:
        values = map(whole, values)
    return {value: count for value, count in zip(values, ways, strict=False) if count}


def _step(*tables: Mapping[Value, int]) -> Value:
    """The widest even spacing that fits the values of every table."""
    gaps = {b - a for table in tables for a, b in itertools.pairwise(table)}
    top = math.gcd(*(gap.numerator for gap in gaps)) or 1
    return whole(Fraction(top, math.lcm(*(gap.denominator for gap in gaps))))


def _length(ways: Mapping[Value, int], step: Value) -> int:
    return (max(ways) - min(ways)) // step + 1


def _convolve(one: Distribution, other: Distribution) -> dict[Value, int]:
    left, right = one.ways, other.ways
    pairs = len(left) * len(right)
    if pairs > 4 * (len(left) + len(right)):
        step = _step(left, right)
        if (length := _length(left, step) + _length(right, step) - 1) < pairs:
            book_table(length, one.total.bit_length() + other.total.bit_length(), passes=5)
            a, b = next(iter(left)), next(iter(right))
            return terms(polynomial(left, a, step) * polynomial(right, b, step), a + b, step)
    spend(pairs * product_steps(one.total, other.total) * max(slowness(left), slowness(right)))
    ways: dict[Value, int] = defaultdict(int)
    for a, these in left.items():
        for b, those in right.items():
            ways[whole(a + b)] += these * those
    return ways


def slowness(values: Iterable[Value]) -> int:
    """The steps that one operation on such values takes."""
    return 1 if set(map(type, values)) <= {int} else 25
