"""Chips. The ledger counts millionths: a stake of 0.01 at a multiplier with four decimals."""

from fractions import Fraction
from functools import lru_cache

from housemath._apps.house.refusals import Refusal, coded
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.numbers import Number, read_number

CHIP = 1_000_000
CENT = CHIP // 100
REFILL = 1000 * CHIP
STAKE = Limit("chips in a stake", 1_000_000)
# With the largest win on top, a balance still fits SQLite's 64 bits.
BALANCE = Limit("chips in a ledger before a bet", 10**12)


@lru_cache(maxsize=4096)  # An export writes the same few amounts a million times.
def chips(units: int) -> str:
    """
    >>> chips(1_018_000), chips(-2 * CHIP)
    ('1.018', '-2.00')
    """
    return decimal_text(Fraction(units, CHIP), 2)


def units_of(amount: Fraction) -> int:
    units, rest = divmod(amount * CHIP, 1)
    if rest:
        raise ArithmeticError("an amount is finer than the ledger, which never rounds")
    return units


def in_cents(amount: Fraction, typed: object) -> int:
    """An amount that a player puts up, in units."""
    if (amount * 100).denominator != 1:
        raise Refusal("too_fine", value=typed)
    return units_of(amount)


def read_stake(typed: Number, least: int = CENT) -> int:
    with coded("bad_stake", typed):
        amount = read_number(typed, "the stake")
    if 0 < amount <= STAKE.most and (stake := in_cents(amount, typed)) >= least:
        return stake
    raise Refusal("stake_range", value=typed, least=chips(least), most=chips(STAKE.most * CHIP))
