"""What counting may cost. Each piece of work is estimated and booked before it is done."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from housemath._core.errors import InputError
from housemath._core.limits import Limit

_SMALLER = (
    "Roll fewer dice, or use fewer sides. A small --depth helps with explosions, unless their "
    "extra dice are kept or dropped."
)
TOTALS = Limit("possible totals of a roll", 200_000, _SMALLER)
DIGITS = Limit(
    "digits in a roll's exact chances (enough for 10000d6 or 1000d100)", 400_000_000, _SMALLER
)
STEPS = Limit("steps in counting a roll", 3_000_000, _SMALLER)

_DIGITS_A_STEP = 100  # Those that FLINT multiplies in the time of one step.


@dataclass
class _Meter:
    piecemeal: float = 0
    whole: float = 0


_METER: ContextVar[_Meter] = ContextVar("meter")


@contextmanager
def metered() -> Iterator[None]:
    token = _METER.set(_Meter())
    try:
        yield
    finally:
        _METER.reset(token)


def spend(steps: float, *, whole: float = 0) -> None:
    """Book work. A step is about one dictionary update, so the limit comes within a second.

    A job that is estimated `whole` is refused before it starts, so its steps may be far longer.
    """
    meter = _METER.get(None) or _Meter()
    meter.piecemeal += steps
    meter.whole += whole
    if max(meter.piecemeal, meter.whole) > STEPS.most:
        # Not `check`: the count so far would pass for the whole, and look like a near miss.
        raise InputError(f"Too many {STEPS.what}: over the limit of {STEPS.most:,}. {_SMALLER}")


def product_steps(left: int, right: int) -> float:
    """The steps that it takes to multiply two whole numbers as long as these."""
    sizes = left.bit_length(), right.bit_length()
    return 1 + sum(sizes) / 1000 + math.prod(sizes) / 300_000


def book_table(totals: int, bits: float, passes: float = 1) -> float:
    """Book a polynomial of `totals` terms of `bits` bits each, and return its digits."""
    digits = totals * bits * math.log10(2)
    TOTALS.check(totals)
    DIGITS.check(digits)
    spend(3 * totals + digits * passes / _DIGITS_A_STEP)
    return digits
