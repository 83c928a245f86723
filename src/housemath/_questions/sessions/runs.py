"""Success runs in independent trials, each of which succeeds with chance p.

The formulas are closed forms, so 10^12 rounds cost little more than 1,000. Each gives a fraction
while that stays short, and otherwise a decimal or a float.
"""

import math
from collections.abc import Callable
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache
from typing import Any

from housemath._questions.sessions.precision import LONG_DECIMALS, as_decimal, fraction_or_decimal

_CERTAIN_RUNS = 60  # With this many runs expected, the chance of none is under 1e-26.
_EXACT_MEAN_ROUNDS = 100  # Up to this many rounds, the mean of the longest run is a fraction.
_DEGREE = 16  # Of the polynomial that stands for a smooth stretch of a sum.


def in_a_row(p: Fraction | float, length: int) -> Any:
    with localcontext(LONG_DECIMALS):
        return fraction_or_decimal(p, length) ** length


def run_within(p: Fraction | float, length: int, rounds: int) -> Any:
    """The chance of a run of `length` or more.

    >>> run_within(Fraction(1, 2), 2, 3)
    Fraction(3, 8)
    """
    if length > rounds:
        return Fraction(0)
    with localcontext(LONG_DECIMALS):
        return _run_within(fraction_or_decimal(p, rounds), length, rounds)


def _run_within(p: Any, length: int, rounds: int) -> Any:
    """De Moivre's formula: inclusion-exclusion over the rounds at which a run begins."""
    run_chance = p**length
    after_miss = (1 - p) * run_chance  # The chance of one failure and then the run.
    inexact = isinstance(p, Decimal)
    if inexact and (rounds - length) * after_miss > _CERTAIN_RUNS:
        return Decimal(1)

    def series(n: int) -> Any:
        total, power = 0, 1
        for runs in range(1, n // (length + 1) + 1):
            power *= -after_miss
            total += (term := math.comb(n - runs * length, runs) * power)
            if inexact and abs(term) * 10**25 <= after_miss:
                break
        return total

    return run_chance * (1 + series(rounds - length)) - series(rounds)


def mean_longest(p: Fraction | float, rounds: int) -> Any:
    """The mean of the longest run: the sum of the chances of each length or more."""
    with localcontext(LONG_DECIMALS):
        if rounds <= _EXACT_MEAN_ROUNDS:
            return sum(run_within(p, length, rounds) for length in range(1, rounds + 1))
        decimal = as_decimal(p)
        return _decreasing_sum(cache(lambda k: float(_run_within(decimal, k, rounds))), 1, rounds)


def _decreasing_sum(term: Callable[[int], float], low: int, high: int) -> float:
    """Sum a decreasing sequence by bisection, until a stretch is flat, short or smooth."""
    count = high - low + 1
    if (term(low) - term(high)) * count <= 1e-16 * term(1):
        return (term(low) + term(high)) / 2 * count
    if count <= 8 * _DEGREE:
        return math.fsum(map(term, range(low, high + 1)))
    if count > 64 * _DEGREE and (smooth := _smooth_sum(term, low, high)) is not None:
        return smooth
    middle = (low + high) // 2
    return _decreasing_sum(term, low, middle) + _decreasing_sum(term, middle + 1, high)


def _smooth_sum(term: Callable[[int], float], low: int, high: int) -> float | None:
    """Sum through a Chebyshev fit, or None if the fit misses any of the sampled terms."""
    from numpy.polynomial import Chebyshev, chebyshev

    nodes = [round(low + (high - low) * (x + 1) / 2) for x in chebyshev.chebpts2(2 * _DEGREE)]
    curve = Chebyshev.fit(nodes, [term(node) for node in nodes], _DEGREE)
    if any(abs(curve(node) - term(node)) > 1e-13 * term(low) for node in nodes):
        return None
    # The midpoint form of the Euler-Maclaurin formula.
    antiderivative = curve.integ() - curve.deriv() / 24 + curve.deriv(3) * (7 / 5760)
    return float(antiderivative(high + 0.5) - antiderivative(low - 0.5))


def mean_wait(p: Fraction | float, length: int) -> Any:
    """The mean rounds until such a run is complete, for p above 0."""
    with localcontext(LONG_DECIMALS):
        chance = fraction_or_decimal(p, length)
        return chance * length if p == 1 else (1 / chance**length - 1) / (1 - chance)
