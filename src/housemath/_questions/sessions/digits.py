"""One formula for fractions and for long decimals: exact while that is cheap."""

from contextlib import AbstractContextManager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from typing import Any

from housemath._core.figure import Figure
from housemath._engine.chances import EXACT_BITS


def long_decimals() -> AbstractContextManager[Context]:
    """Digits enough for sums that nearly cancel, and no overflow."""
    return localcontext(Context(prec=70, Emax=MAX_EMAX, Emin=MIN_EMIN))


def as_decimal(number: Fraction | float) -> Decimal:
    top, bottom = number.as_integer_ratio()
    return Decimal(top) / bottom


def workable(number: Fraction | float, power: int) -> Any:
    """The fraction itself if this power of it stays short, else a decimal."""
    short = power * max(number.as_integer_ratio()).bit_length() <= EXACT_BITS
    return number if short and isinstance(number, Fraction) else as_decimal(number)


def as_figure(number: Fraction | Decimal | float) -> Figure:
    return Figure.of(float(number) if isinstance(number, Decimal) else number)
