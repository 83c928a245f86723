"""A number or a pair of numbers as a chance, once its format is known."""

from fractions import Fraction
from typing import NamedTuple

from housemath._calculators.odds.formats import FORMATS
from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit

DIGITS = Limit("digits in a chance, written as a fraction", 120, "Round it.")

_TOO_LONG = 10**DIGITS.most


class Reading(NamedTuple):
    chance: Fraction
    format: str
    sideless: bool = False  # Like 1:4, which a bookmaker would read the other way round.


def read_as(number: Fraction, name: str, typed: object) -> Reading:
    """A number in the format of that name."""
    format_ = FORMATS[name]
    if not format_.allows(number):
        percent = name == "probability" and 1 < number <= 100
        remedy = "If it is a percentage, add a percent sign." if percent else "Check the number."
        raise InputError(
            f"{quoted(typed)} cannot be {format_.label}, which must be {format_.rule}. {remedy}"
        )
    check_digits(number)
    return Reading(format_.chance(number), name)


def read_pair(a: Fraction, b: Fraction, name: str, typed: object) -> Reading:
    """Odds of a to b, in favour or against."""
    if a < 0 or b < 0:
        raise InputError(f"{quoted(typed)} has a negative part. Both must be 0 or more.")
    if a == b == 0:
        raise InputError(f"{quoted(typed)} has no way to win or to lose. Make one part above 0.")
    chance = (a if name == "favour" else b) / (a + b)
    check_digits(chance)
    return Reading(chance, name)


def check_digits(number: Fraction) -> None:
    if (longest := max(abs(number.numerator), number.denominator)) >= _TOO_LONG:
        DIGITS.check(max(DIGITS.most + 1, int(longest.bit_length() * 0.30103)))
