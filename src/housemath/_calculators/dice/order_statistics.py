"""The sum of the kept dice among identical ones, as in 100d10kh10, by generating functions.

The faces come in rank order from the kept end, each as its score and its weight (the ways to roll
it). In each polynomial, a power of x is a score and its coefficient is a number of ways.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

from housemath._calculators.dice import distribution as dist
from housemath._calculators.dice.budget import spend, spend_on_table
from housemath._calculators.dice.distribution import Distribution, to_polynomial
from housemath._core.messages import msg
from housemath._core.progress import Advance, progress

Faces: TypeAlias = Sequence[tuple[Any, int]]


def kept_sum(faces: Faces, number: int, skip: int, keep: int) -> Distribution:
    """Of `number` dice, the score of the `keep` that follow the first `skip`."""
    values = [value for score, _ in faces for value in score.ways]
    start, scale = min(values), math.lcm(*(score.all_ways for score, _ in faces))
    sides = sum(weight for _, weight in faces)
    bits = number * math.log2(sides) + keep * math.log2(scale)
    digits = spend_on_table(int(max(values) - start) * keep + 1, bits, passes=0)
    is_large_fair_die = len(values) == len(faces) >= 20 and all(
        a[1] == b[1] and abs(a[0].span[0] - b[0].span[0]) == 1 for a, b in pairwise(faces)
    )
    if skip:
        passes, digit_cost = len(faces) * (skip + keep) ** 2 / 2, 1.0
    else:
        passes = len(faces) * keep
        digit_cost = 1 + bits / 1000 if is_large_fair_die else 0.5 if len(values) < 8 else 8
    spend(passes * (10 + bits / 1000), bulk=digits * passes * digit_cost / 7000)
    polys = [(to_polynomial(face.ways, start) * (scale // face.all_ways), n) for face, n in faces]
    with progress(msg("Counting"), len(faces)) as advance:
        if skip:
            sums = _keep_middle(polys, number, skip, keep, advance)
        else:
            sums = _keep_first(polys, number, keep, is_large_fair_die, advance)
    tail = dist.ANYWHERE
    if tail_ends := [end for score, _ in faces for end in score.tail or ()]:
        # One kept die is in its tail, and the others may show anything.
        low, high = dist.hull([*values, *tail_ends]) if keep > 1 else (0, 0)
        tail = min(tail_ends) + (keep - 1) * low, max(tail_ends) + (keep - 1) * high
    return Distribution(dist.from_polynomial(sums, start * keep), sides**number * scale**keep, tail)


def _keep_first(faces: Faces, number: int, keep: int, telescope: bool, advance: Advance) -> Any:
    """Condition on the face of the last die kept, and on how many kept dice are `tied` on it.

    The other kept dice show earlier faces, so each case adds earlier^(keep - tied) * face^tied,
    times its ways. On a fair die `earlier` times (1 - x) telescopes to two terms, which multiply
    quickly. So with `telescope` each product has that factor, which is divided out at the end.
    """
    factor = to_polynomial({0: 1, 1: -1} if telescope else {0: 1})
    dropped, later_weight = number - keep, sum(weight for _, weight in faces)
    choose_earlier = [math.comb(number, keep - tied) for tied in range(keep + 1)]
    choose_tied = [math.comb(dropped + tied, tied) for tied in range(keep)]
    earlier = sums = zero = to_polynomial({})
    for face, weight in faces:
        later_weight -= weight
        # `ways` counts the rolls of `dropped + tied` dice with at least `tied` on this face and
        # none on an earlier one. Each round adds a die and removes the rolls with `tied - 1` on it.
        ways, one_short = (weight + later_weight) ** dropped, later_weight ** (dropped + 1)
        cases, face_power = zero, face
        times_earlier, times_face = _multiplier(earlier * factor), _multiplier(face * factor)
        for tied in range(1, keep + 1):  # Horner's rule in `earlier`.
            ways = ways * (weight + later_weight) - choose_tied[tied - 1] * one_short
            cases = times_earlier(cases) + face_power * (choose_earlier[tied] * ways)
            face_power, one_short = times_face(face_power), one_short * weight
        sums, earlier = sums + cases, earlier + face * weight
        advance(1)
    return sums // factor ** (keep - 1)


def _keep_middle(faces: Faces, number: int, skip: int, keep: int, advance: Advance) -> Any:
    """Dynamic programme over the faces; `by_placed[n]` scores the rolls with n dice on them so far.

    A roll moves to `sums` at the face that places the last kept die.
    """
    end, later_weight = skip + keep, sum(weight for _, weight in faces)
    sums = zero = to_polynomial({})
    by_placed = [to_polynomial({0: 1})]
    for face, weight in faces:
        later_weight -= weight
        after, times_face = [zero] * end, _multiplier(face)
        for placed, scores in enumerate(by_placed):
            unplaced = number - placed
            # All the rolls of the unplaced dice, less those with too few on this face to finish.
            finishing_ways = (weight + later_weight) ** unplaced
            for shown in range(end - placed):
                ways = math.comb(unplaced, shown) * weight**shown
                after[placed + shown] += scores * ways
                finishing_ways -= ways * later_weight ** (unplaced - shown)
                if placed + shown >= skip:  # One more die on this face would be kept.
                    scores = times_face(scores)
            sums += scores * finishing_ways
        by_placed = after
        advance(1)
    return sums


def _multiplier(factor: Any) -> Callable[[Any], Any]:
    """A function that multiplies by `factor`. A long one of two terms is applied as two shifts."""
    if factor.length() > 8:
        rest = factor.truncate(high := factor.degree())
        low = max(rest.degree(), 0)
        if rest.truncate(low).is_zero():
            a, b = rest[low], factor[high]
            return lambda poly: (poly * a).left_shift(low) + (poly * b).left_shift(high)
    return lambda poly: poly * factor
