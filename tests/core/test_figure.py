"""A figure works as its number."""

import math
import operator
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from housemath import Figure

RTP = Figure.of(Fraction(99, 100))
MEASURED = Figure.measured(0.25, 0.2, 0.3, rounds=100)
OPERATORS = [
    "add",
    "sub",
    "mul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
]


@pytest.mark.parametrize("apply", [getattr(operator, name) for name in OPERATORS], ids=OPERATORS)
@pytest.mark.parametrize("other", [2, 0.5, Fraction(1, 4), Fraction(99, 100), RTP, MEASURED])
@pytest.mark.parametrize("figure", [RTP, MEASURED])
def test_each_operator_gives_what_its_number_gives(figure, other, apply):
    number = other.number if isinstance(other, Figure) else other
    assert apply(figure, other) == apply(figure.number, number)
    assert apply(other, figure) == apply(number, figure.number)


def test_an_exact_figure_stays_exact_and_still_equals_its_float():
    assert (1 - RTP, RTP * Decimal("0.5")) == (Fraction(1, 100), Fraction(99, 200))
    assert RTP == 0.99 and 0.99 <= RTP <= 0.99 and {0.99: "found"}[RTP] == "found"
    assert RTP != "0.99"


def test_it_sorts_rounds_and_formats():
    assert sorted([RTP, 0.5, MEASURED]) == [0.25, 0.5, 0.99]
    assert (round(RTP), round(RTP, 1), int(RTP), abs(RTP), -RTP) == (1, 1.0, 0, RTP, -RTP.exact)
    assert (f"{RTP}", f"{RTP:.1%}", str(MEASURED)) == ("0.99", "99.0%", "0.25")
    assert sum([RTP, RTP]) == Fraction(99, 50) and math.sqrt(MEASURED) == 0.5
    assert (np.array([1.0, 2.0]) * MEASURED).tolist() == [0.25, 0.5]
    assert pytest.approx(0.99001, abs=1e-4) == RTP


def test_a_figure_of_zero_is_still_there():
    assert Figure.of(0)


def test_it_pickles_and_has_a_short_repr():
    assert vars(pickle.loads(pickle.dumps(MEASURED))) == vars(MEASURED)
    assert len(repr(Figure.of(Fraction(2**900 - 1, 3**600)))) < 80
