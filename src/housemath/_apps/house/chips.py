"""Amounts of chips. The ledger counts in whole *units*, each a millionth of a chip.

That is just fine enough for a stake of 0.01 at a multiplier with four decimals.
"""

from fractions import Fraction
from functools import lru_cache

from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.messages import msg

CHIP = 1_000_000
CENT = CHIP // 100
REFILL = 1000 * CHIP
STAKE = Limit(msg("chips in a stake"), 1_000_000)
# With the largest win on top, a balance still fits SQLite's 64 bits.
BALANCE = Limit(msg("chips in a ledger before a bet"), 10**12)


@lru_cache(maxsize=4096)  # An export writes the same few amounts a million times.
def chips_text(units: int) -> str:
    """
    >>> chips_text(1_018_000), chips_text(-2 * CHIP)
    ('1.018', '-2.00')
    """
    return decimal_text(Fraction(units, CHIP), 2)


def to_units(chips: Fraction) -> int:
    units, rest = divmod(chips * CHIP, 1)
    if rest:
        raise ArithmeticError("an amount is finer than the ledger, which never rounds")
    return units
