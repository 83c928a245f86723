"""Lets one formula run on fractions while they stay short, and otherwise on long decimals."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

from housemath._engine.chances import EXACT_BITS

# Enough digits for sums that nearly cancel, and exponents that never overflow.
LONG_DECIMALS = Context(prec=70, Emax=MAX_EMAX, Emin=MIN_EMIN)


def as_decimal(number: Fraction | float) -> Decimal:
    return LONG_DECIMALS.divide(*number.as_integer_ratio())


def fraction_or_decimal(number: Fraction | float, power: int) -> Any:
    """The fraction itself if this power of it stays short, else a decimal."""
    short = power * max(number.as_integer_ratio()).bit_length() <= EXACT_BITS
    return number if short and isinstance(number, Fraction) else as_decimal(number)
