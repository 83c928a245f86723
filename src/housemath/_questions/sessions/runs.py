"""Runs of like rounds, each of which comes with chance p."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from housemath._questions.sessions.digits import as_decimal, long_decimals, workable

_CERTAIN = 60  # With so many runs expected, the chance of none is under 1e-26.
_EXACT_MEAN = 100  # Up to so many rounds, the mean of the longest run is a fraction.
_DEGREE = 16


def in_a_row(p: Fraction | float, length: int) -> Any:
    with long_decimals():
        return workable(p, length) ** length


def run_within(p: Fraction | float, length: int, rounds: int) -> Any:
    """The chance of a run of `length` or more.

    >>> run_within(Fraction(1, 2), 2, 3)
    Fraction(3, 8)
    """
    if length > rounds:
        return Fraction(0)
    with long_decimals():
        return _run_within(workable(p, rounds), length, rounds)


def _run_within(p: Any, length: int, rounds: int) -> Any:
    """By inclusion and exclusion over the places where a run begins."""
    at_once = p**length
    fresh = (1 - p) * at_once  # Another round, and then the run.
    rough = isinstance(p, Decimal)
    if rough and (rounds - length) * fresh > _CERTAIN:
        return Decimal(1)

    def series(n: int) -> Any:
        total, power = 0, 1
        for runs in range(1, n // (length + 1) + 1):
            power *= -fresh
            total += (term := math.comb(n - runs * length, runs) * power)
            if rough and abs(term) * 10**25 <= fresh:
                break
        return total

    return at_once * (1 + series(rounds - length)) - series(rounds)


def mean_longest(p: Fraction | float, rounds: int) -> Any:
    """The mean of the longest run: the sum of the chances of each length or more."""
    with long_decimals():
        if rounds <= _EXACT_MEAN:
            return sum(_run_within(workable(p, rounds), k, rounds) for k in range(1, rounds + 1))
        rough = as_decimal(p)
        return _falling_sum(cache(lambda k: float(_run_within(rough, k, rounds))), 1, rounds)


def _falling_sum(term: Callable[[int], float], low: int, high: int) -> float:
    """The sum of a falling sequence. Long smooth stretches are summed through a polynomial."""
    count = high - low + 1
    if (term(low) - term(high)) * count <= 1e-16 * term(1):
        return (term(low) + term(high)) / 2 * count
    if count <= 8 * _DEGREE:
        return math.fsum(map(term, range(low, high + 1)))
    if count > 64 * _DEGREE and (smooth := _smooth_sum(term, low, high)) is not None:
        return smooth
    middle = (low + high) // 2
    return _falling_sum(term, low, middle) + _falling_sum(term, middle + 1, high)


def _smooth_sum(term: Callable[[int], float], low: int, high: int) -> float | None:
    """None unless a polynomial fits twice as many points as it needs."""
    from numpy.polynomial import Chebyshev, chebyshev

    nodes = [round(low + (high - low) * (x + 1) / 2) for x in chebyshev.chebpts2(2 * _DEGREE)]
    curve = Chebyshev.fit(nodes, [term(node) for node in nodes], _DEGREE)
    if any(abs(curve(node) - term(node)) > 1e-13 * term(low) for node in nodes):
        return None
    # The midpoint form of the Euler-Maclaurin formula.
    primitive = curve.integ() - curve.deriv() / 24 + curve.deriv(3) * (7 / 5760)
    return float(primitive(high + 0.5) - primitive(low - 0.5))


def mean_wait(p: Fraction | float, length: int) -> Any:
    """The mean rounds until such a run is complete, for p above 0."""
    with long_decimals():
        exact = workable(p, length)
        return exact * length if p == 1 else (1 / exact**length - 1) / (1 - exact)
