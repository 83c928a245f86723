"""The limit on the work of one roll. Each piece is estimated and charged before it is done.

The unit is a step, about one dictionary update. The constants in this package's calls to `spend`
are rough estimates of time. They decide how far counting may go, and enter no figure.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg

_REMEDY = msg(
    "Roll fewer dice, or use fewer sides. A small [--depth] helps with explosions, "
    "unless their extra dice are kept or dropped."
)
TOTALS = Limit(msg("possible totals of a roll"), 200_000, _REMEDY)
DIGITS = Limit(
    msg("digits in a roll's exact chances (enough for 10000d6 or 1000d100)"), 400_000_000, _REMEDY
)
STEPS = Limit(msg("steps in counting a roll"), 3_000_000, _REMEDY)

_DIGITS_PER_STEP = 100  # FLINT multiplies about this many digits in the time of one step.


@dataclass
class _Spent:
    steps: float = 0
    bulk_steps: float = 0


_SPENT: ContextVar[_Spent] = ContextVar("spent")


@contextmanager
def new_budget() -> Iterator[None]:
    token = _SPENT.set(_Spent())
    try:
        yield
    finally:
        _SPENT.reset(token)


def spend(steps: float = 0, *, bulk: float = 0) -> None:
    """Charge work to the budget, and refuse the roll if that uses it up.

    Ordinary steps reach the limit within about a second. `bulk` steps have an allowance of their
    own, and are longer: a job whose whole cost is known is refused at once, so it may take more.
    """
    spent = _SPENT.get(None) or _Spent()
    spent.steps += steps
    spent.bulk_steps += bulk
    if max(spent.steps, spent.bulk_steps) > STEPS.most:
        # `STEPS.check` would print the count so far, which always looks like a near miss.
        raise InputError(
            msg(
                "Too many {what}: over the limit of {most:,}. {remedy}",
                what=STEPS.what,
                most=STEPS.most,
                remedy=_REMEDY,
            )
        )


def product_steps(left: int, right: int) -> float:
    """The steps that it takes to multiply two whole numbers as long as these."""
    sizes = left.bit_length(), right.bit_length()
    return 1 + sum(sizes) / 1000 + math.prod(sizes) / 300_000


def spend_on_table(totals: int, bits: float, passes: float) -> float:
    """Charge for passes over a polynomial of `totals` terms of `bits` bits; return its digits."""
    digits = totals * bits * math.log10(2)
    TOTALS.check(totals)
    DIGITS.check(digits)
    spend(3 * totals + digits * passes / _DIGITS_PER_STEP)
    return digits
