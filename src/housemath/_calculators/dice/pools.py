"""The result of a pool: its modifiers in the order written, then its sum or its count."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, reduce
from itertools import groupby, pairwise
from typing import Any, TypeAlias

from housemath._calculators.dice import ranks, series
from housemath._calculators.dice.distribution import (
    ANYWHERE,
    FEW,
    ZERO,
    Distribution,
    Part,
    add,
    constant,
    hull,
    mix,
    polynomial,
    pooled,
    repeat,
    run,
    slowness,
    somewhere,
    terms,
)
from housemath._calculators.dice.hands import (
    CERTAIN,
    Hand,
    Hands,
    Kind,
    endless,
    hand_of,
    modified,
    size,
)
from housemath._calculators.dice.single import Rules
from housemath._calculators.dice.syntax import Modifier, Select
from housemath._calculators.dice.work import book_table, spend
from housemath._core.progress import Advance, progress

Faces: TypeAlias = Sequence[tuple[Any, int]]  # Each face's score and weight, in rank order.


def result(
    dice: Sequence[tuple[Distribution, int]], modifiers: Sequence[Modifier], rules: Rules
) -> Distribution:
    """What some dice, and how many there are of each, come to."""
    last = max((i + 1 for i, step in enumerate(modifiers) if isinstance(step, Select)), default=0)
    if not last:
        return reduce(add, (_sum(die, number, modifiers, rules) for die, number in dice))

    @cache
    def worth(die: Distribution) -> Distribution:
        return rules.worth(die, modifiers[last:])

    @cache
    def total(kind: Kind, number: int) -> Distribution:
        each = worth(kind.die)
        return repeat(run(each, CERTAIN * kind.again, rules.digits) if kind.again else each, number)

    hands: Hands = {hand_of((Kind(die), number) for die, number in dice): CERTAIN}
    selects: list[Select] = []
    for by_rank, steps in groupby(modifiers[:last], lambda step: isinstance(step, Select)):
        if selects and not by_rank:
            hands, selects = ranks.selected(hands, selects), []
        for step in steps:
            if isinstance(step, Select):
                selects.append(step)
            else:
                hands = modified(hands, step, rules)
    roll = _alike(hands, selects, worth)
    if roll is None:
        roll = _totalled(ranks.scores(hands, selects, worth), total)
    as_shown = rules.count is None and last == len(modifiers)
    return _with_closed_form(roll, hands, selects) if as_shown and roll.tail else roll


def _totalled(
    endings: Iterable[tuple[Fraction, Distribution, Hand]],
    total: Callable[[Kind, int], Distribution],
) -> Distribution:
    """Adds each ending's dice to its score. Runs are dear, so endings that share them mix first."""

    def with_dice(score: Distribution, hand: Hand) -> Distribution:
        return reduce(add, (total(*held) for held in hand), score)

    by_runs: dict[Hand, list[Part]] = defaultdict(list)
    for chance, score, hand in endings:
        runs = frozenset(held for held in hand if held[0].again)
        by_runs[runs].append((chance, with_dice(score, hand - runs)))
    mixed = {runs: pooled(parts) for runs, parts in by_runs.items()}
    return mix((chance, with_dice(score, runs)) for runs, (chance, score) in mixed.items())


def _sum(
    die: Distribution, number: int, modifiers: Sequence[Modifier], rules: Rules
) -> Distribution:
    """Unranked dice alike. Many are cut where one die's tail starts, so that is moved far out."""
    each = rules.worth(die, modifiers)
    if number > FEW and each.tail and each.can_cut():
        mean, square = map(float, each.known_moments)
        # As far out as a normal curve would need, and a little more for the skew.
        spread = math.sqrt(7 * rules.digits * number * abs(square - mean**2))
        listed = each.tail[0] - each.span[0]
        stretch = 1 + (number * (mean - each.span[0]) + spread) / listed
        digits = math.ceil(rules.digits * stretch)
        spend(0, whole=len(each) * stretch * (digits + number * math.log10(die.total)) / 8)
        each = replace(rules, digits=digits).worth(die, modifiers)
    return repeat(each, number)


def _with_closed_form(roll: Distribution, hands: Hands, selects: Sequence[Select]) -> Distribution:
    """One die kept from endless totals, as in {1d8!,1d6!}kh1, has one; and so an exact mean."""
    hand: Hand = next(iter(hands), frozenset())
    single = list(hands.values()) == [1] and not endless(hand)
    if not (roll.tail and single and ranks.window(selects, size(hand), True)[1] == 1):
        return roll
    dice = [(kind.die.form, number) for kind, number in hand]
    form = series.one_ranked(dice, roll.ways, roll.total, float(roll.tail[0]))
    return Distribution(roll.ways, roll.total, roll.tail, form.moments(), form) if form else roll


def _alike(hands: Hands, selects: Sequence[Select], worth: ranks.Worth) -> Distribution | None:
    """The usual pool, of so many dice alike; None for any other."""
    hand: Hand = next(iter(hands), frozenset())
    if list(hands.values()) != [1] or len(hand) != 1:
        return None
    (((die, again), number),) = hand
    from_top = ranks.window(selects, number, True) <= ranks.window(selects, number, False)
    skip, keep = ranks.window(selects, number, from_top)
    if again or (die.tail and not die.can_cut()):
        return None
    if keep in (0, number):
        return repeat(worth(die), keep)
    die = (die.cut(die.tail[0]) if die.tail else die).reduced()
    spend(30 * len(die))
    faces = [(worth(constant(value)), ways) for value, ways in die.ways.items()]
    # Dealing the faces keeps the exact mean of later explosions, and copes with any values.
    if any(score.tail for score, _ in faces):
        return None
    if die.tail:
        faces.append((worth(somewhere(die.tail)), die.lost))
    values = {value for score, _ in faces for value in score.ways}
    if not values or slowness(values) > 1 or max(values) - min(values) > 20 * len(values):
        return None
    return _kept(faces[::-1] if from_top else faces, number, skip, keep)


def _kept(faces: Faces, number: int, skip: int, keep: int) -> Distribution:
    """The score of the `keep` dice that follow the first `skip`."""
    values = [value for score, _ in faces for value in score.ways]
    start, scale = min(values), math.lcm(*(score.total for score, _ in faces))
    sides = sum(weight for _, weight in faces)
    bits = number * math.log2(sides) + keep * math.log2(scale)
    digits = book_table(int(max(values) - start) * keep + 1, bits, passes=0)
    # A stretch of equal faces times 1 - x has two terms, and multiplying by it is then two shifts.
    even = len(values) == len(faces) >= 20 and all(
        a[1] == b[1] and abs(a[0].span[0] - b[0].span[0]) == 1 for a, b in pairwise(faces)
    )
    if skip:
        passes, cost = len(faces) * (skip + keep) ** 2 / 2, 1.0
    else:
        passes = len(faces) * keep
        cost = 1 + bits / 1000 if even else 0.5 if len(values) < 8 else 8  # As measured, per digit.
    spend(passes * (10 + bits / 1000), whole=digits * passes * cost / 7000)
    scores = [(polynomial(score.ways, start) * (scale // score.total), n) for score, n in faces]
    with progress("Counting", len(faces)) as advance:
        if skip:
            answer = _middle(scores, number, skip, keep, advance)
        else:
            answer = _first_few(scores, number, keep, even, advance)
    tail = ANYWHERE
    if tails := [end for score, _ in faces for end in score.tail or ()]:
        others = hull([*values, *tails]) if keep > 1 else ZERO.span
        tail = min(tails) + (keep - 1) * others[0], max(tails) + (keep - 1) * others[1]
    return Distribution(terms(answer, start * keep), sides**number * scale**keep, tail)


def _first_few(faces: Faces, number: int, keep: int, even: bool, advance: Advance) -> Any:
    """Sorts the rolls by the face of the last die kept, and by how many dice come before it."""
    gap = polynomial({0: 1, 1: -1} if even else {0: 1}, 0)
    dropped, later = number - keep, sum(weight for _, weight in faces)
    orders = [math.comb(number, keep - tied) for tied in range(keep + 1)]
    places = [math.comb(dropped + tied, tied) for tied in range(keep)]
    earlier = answer = nothing = polynomial({}, 0)
    for face, weight in faces:
        later -= weight
        # `ways` counts the rolls of `dropped + tied` dice with at least `tied` on this face
        # and none on an earlier one. The sum over `tied` is Horner's rule in `earlier`.
        ways, short = (weight + later) ** dropped, later ** (dropped + 1)
        row, power = nothing, face
        by_earlier, by_face = _multiplier(earlier * gap), _multiplier(face * gap)
        for tied in range(1, keep + 1):
            ways = ways * (weight + later) - places[tied - 1] * short
            row = by_earlier(row) + power * (orders[tied] * ways)
            power, short = by_face(power), short * weight
        answer, earlier = answer + row, earlier + face * weight
        advance(1)
    return answer // gap ** (keep - 1)


def _middle(faces: Faces, number: int, skip: int, keep: int, advance: Advance) -> Any:
    """Deals the faces. `rows[n]` holds the scores of the rolls with n dice on the faces so far."""
    end, later = skip + keep, sum(weight for _, weight in faces)
    answer = nothing = polynomial({}, 0)
    rows = [polynomial({0: 1}, 0)]
    for face, weight in faces:
        later -= weight
        after, by_face = [nothing] * end, _multiplier(face)
        for placed, row in enumerate(rows):
            left = number - placed
            settling = (weight + later) ** left  # Less the rolls that leave a kept die open.
            for shown in range(end - placed):
                ways = math.comb(left, shown) * weight**shown
                after[placed + shown] += row * ways
                settling -= ways * later ** (left - shown)
                if placed + shown >= skip:
                    row = by_face(row)
            answer += row * settling
        rows = after
        advance(1)
    return answer


def _multiplier(factor: Any) -> Callable[[Any], Any]:
    """Multiplies by a polynomial; by shifting, if it has only two terms."""
    if factor.length() > 8:
        rest = factor.truncate(high := factor.degree())
        low = rest.degree()
        if rest.truncate(max(low, 0)).is_zero():
            a, b = rest[low], factor[high]
            return lambda poly: (poly * a).left_shift(max(low, 0)) + (poly * b).left_shift(high)
    return lambda poly: poly * factor
