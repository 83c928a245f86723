"""From a tree to its distribution, following explosions as far as the question needs."""

import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from housemath._calculators.dice import pools
from housemath._calculators.dice.arithmetic import (
    apply,
    bounded,
    combine,
    each_value,
    indicator,
    mapped,
    product_span,
)
from housemath._calculators.dice.distribution import (
    ANYWHERE,
    ZERO,
    Distribution,
    Value,
    constant,
    mix,
)
from housemath._calculators.dice.single import Rules
from housemath._calculators.dice.syntax import (
    Comparison,
    Condition,
    Constant,
    Counted,
    Group,
    Joined,
    Mapped,
    Node,
    Operation,
    Pool,
    Select,
    Test,
)
from housemath._core.errors import InputError
from housemath._core.limits import Limit

DICE = Limit("dice in a pool", 10_000, "Roll fewer.")
# Explosions are first followed until they are as rare as one in 10 ** this.
_FIRST_DIGITS, _MOST_DIGITS = 22, 1500


def distribution(node: Node) -> tuple[Distribution, int]:
    """The distribution, with a tail too slight to move the mean, and the digits that this took."""
    digits = _FIRST_DIGITS
    while not _slight(roll := evaluate(node, digits)):
        if (digits := digits * 3 // 2) > _MOST_DIGITS:
            raise InputError("These explosions do not die out fast enough. Give them a --depth.")
    if roll.tail and roll.can_cut() and _slight(clean := roll.cut(roll.tail[0])):
        return clean, digits
    return roll, digits


def _slight(roll: Distribution) -> bool:
    if not roll.lost:
        return True
    reach = max([100, *roll.ways, -min(roll.ways, default=0)])
    return roll.share(roll.lost) * reach**2 < Fraction(1, 10**13)


def decide(
    roll: Distribution, deeper: Callable[[int], Distribution], test: Condition, digits: int
) -> Distribution:
    """Whether a roll passes, as 1 or 0. The tail is pushed past the question if it can be."""
    verdict = indicator(roll, test)
    # A question too far out to reach still has its answer, with the lost chance stated.
    with suppress(InputError):
        if verdict.lost and (chance := _from_closed_form(roll, test)) is not None:
            return mix([(chance, constant(1)), (1 - chance, ZERO)])
        while verdict.lost and (digits := digits * 2) <= _MOST_DIGITS and _one_sided(roll):
            before, roll = roll.tail, deeper(digits)
            verdict = indicator(roll, test)
            if roll.tail == before:
                break
    return verdict


def _from_closed_form(roll: Distribution, test: Condition) -> Fraction | None:
    """Adds up the stretches of whole numbers on which the test does not change."""
    if roll.form is None:
        return None
    starts = sorted(_turns(test))
    chance = Fraction(bool(test(starts[-1], starts[-1])))
    for start in starts:
        if change := bool(test(start - 1, start - 1)) - bool(test(start, start)):
            if (below := roll.form.below(start)) is None:
                return None
            chance += change * below
    return chance


def _turns(test: Condition) -> set[int]:
    """The whole numbers at which a test's verdict can differ from that of the one before."""
    if isinstance(test, Joined):
        return set().union(*map(_turns, test.parts))
    return {math.ceil(test.number), math.floor(test.number) + 1}


def _one_sided(roll: Distribution) -> bool:
    return sum(isinstance(end, float) for end in roll.tail or ()) == 1


def evaluate(node: Node, digits: int) -> Distribution:
    match node:
        case Constant(value):
            return constant(value)
        case Counted(roll):
            return roll
        case Operation(name, (operand,)):
            return apply(name, evaluate(operand, digits))
        case Operation(name, operands):
            rolls = [bounded(evaluate(operand, digits)) for operand in operands]
            return reduce(lambda left, right: combine(name, left, right), rolls)
        case Comparison(sign, left, right):
            lead = Operation("-", (left, right))
            return decide(
                evaluate(lead, digits), lambda more: evaluate(lead, more), Test(sign, 0), digits
            )
        case Mapped(function, operand):
            return mapped(evaluate(operand, digits), function)
        case Group(members, modifiers, count):
            dice = Counter(evaluate(member, digits) for member in members)
            return pools.result(list(dice.items()), modifiers, Rules(ZERO, count, digits))
    return _pool(node, digits)


def _pool(pool: Pool, digits: int) -> Distribution:
    rules = Rules(pool.die.faces, pool.count, digits)

    def rolled(number: Value) -> Distribution:
        if not isinstance(number, int) or number < 0:
            raise InputError(
                f"Cannot roll {number} dice. Make it a whole number from 0 up, "
                "with floor(...) or max(0, ...)."
            )
        DICE.check(number)
        return pools.result([(rules.fresh, number)], pool.modifiers, rules)

    if isinstance(pool.number, Constant):
        return rolled(pool.number.value)
    numbers = evaluate(pool.number, digits)
    roll = each_value(numbers, rolled)
    if not numbers.tail or any(isinstance(step, Select) for step in pool.modifiers):
        return roll
    # Unranked dice are independent, which bounds the tail and gives the moments (Wald).
    each, moments = rolled(1), None
    if (count := numbers.moments) and (one := each.moments):
        moments = count[0] * one[0], count[0] * (one[1] - one[0] ** 2) + count[1] * one[0] ** 2
    tail = ANYWHERE if each.tail else product_span(numbers.tail, each.span)
    return Distribution(roll.ways, roll.total, tail, moments)
