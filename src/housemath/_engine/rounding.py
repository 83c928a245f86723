"""How a game rounds a payout. Pricing, sessions, the house and the audit all ask here."""

from decimal import Decimal
from enum import Enum, auto
from fractions import Fraction
from typing import Any, TypeVar

Money = TypeVar("Money", int, Decimal, Fraction)


def round_down(owed: Money, unit: Money) -> Money:
    """Sessions compile this function, with money in whole numbers."""
    return owed - owed % unit


class Rounding(Enum):
    NONE = auto()  # Every digit of the payout is paid.
    DOWN = auto()  # To the currency's smallest unit.
    UNPUBLISHED = auto()  # Prices assume no rounding, and an audit allows one unit either way.

    def unit(self, decimals: int) -> Fraction | None:
        """What payouts are rounded down to, in a currency with that many decimals."""
        return Fraction(1, 10**decimals) if self is Rounding.DOWN else None

    def allows(self, owed: Any, paid: Any, unit: Any, noise: Any) -> Any:
        """Whether a site may have paid this. `noise` is an error that saving a number can add.

        The amounts are decimals, or NumPy arrays of whole numbers.
        """
        gap = abs(owed - paid)
        if self is Rounding.DOWN:
            return (gap <= noise) | ((round_down(owed, unit) <= paid) & (paid < owed))
        if self is Rounding.UNPUBLISHED:
            # Flooring in doubles can lose a whole unit, but not on a payout of only a few.
            within_unit = (gap < unit) | ((gap <= unit + noise) & (owed > 20 * unit))
            return (gap <= noise) | (within_unit & (owed > 0))
        return gap <= noise
