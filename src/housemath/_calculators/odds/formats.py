"""Each format's number as a chance, and a chance in each format."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple


class Format(NamedTuple):
    label: str
    rule: str  # Completes "... must be".
    allows: Callable[[Fraction], bool]
    chance: Callable[[Fraction], Fraction]


def _paying(profit: Fraction) -> Fraction:
    """The chance at which this profit on a stake of 1 is fair."""
    return Fraction(profit.denominator, profit.denominator + profit.numerator)


def _signed(price: Fraction) -> Fraction:
    """A plus price is the profit on a stake of 1; a minus price is the stake that wins 1."""
    return _paying(price if price > 0 else -1 / price)


FORMATS = {
    "probability": Format("a probability", "from 0 to 1", lambda x: 0 <= x <= 1, lambda x: x),
    "percent": Format("a percentage", "from 0 to 100", lambda x: 0 <= x <= 100, lambda x: x / 100),
    "favour": Format("odds in favour", "0 or more", lambda x: x >= 0, lambda x: x / (1 + x)),
    "against": Format("odds against", "0 or more", lambda x: x >= 0, _paying),
    "fractional": Format("fractional odds", "above 0", lambda x: x > 0, _paying),
    "decimal": Format("decimal odds", "above 1", lambda x: x > 1, lambda x: 1 / x),
    "american": Format(
        "American odds",
        "+100 or more, or -100 or less",
        lambda x: abs(x) >= 100,
        lambda x: _signed(x / 100),
    ),
    "hongkong": Format("Hong Kong odds", "above 0", lambda x: x > 0, _paying),
    "malay": Format("Malay odds", "from -1 to 1, and not 0", lambda x: 0 < abs(x) <= 1, _signed),
    "indonesian": Format(
        "Indonesian odds", "1 or more, or -1 or less", lambda x: abs(x) >= 1, _signed
    ),
}


def fair_prices(chance: Fraction) -> dict[str, Fraction]:
    """The price in each bookmakers' format. What is certain or impossible has none."""
    if chance in (0, 1):
        return {}
    profit = 1 / chance - 1
    indonesian = profit if profit >= 1 else -1 / profit
    return {
        "fractional": profit,
        "decimal": 1 + profit,
        "american": 100 * indonesian,
        "hongkong": profit,
        "malay": profit if profit <= 1 else -1 / profit,
        "indonesian": indonesian,
    }


def in_favour(chance: Fraction) -> tuple[int, int]:
    """The ways to win and the ways to lose, in lowest terms."""
    return chance.numerator, chance.denominator - chance.numerator


def small_odds(chance: Fraction) -> tuple[int, int]:
    """The nearest odds in favour with neither part over 10; longer odds have a 1 on one side.

    >>> small_odds(Fraction(37, 100)), small_odds(Fraction(999, 1000))
    ((3, 5), (999, 1))
    """
    a, b = in_favour(chance)
    if max(a, b) <= 10:
        return a, b
    pairs = [(x, y) for x in range(1, 11) for y in range(1, 11)]
    pairs += [(1, max(1, round(Fraction(b, a)))), (max(1, round(Fraction(a, b))), 1)]
    return min(pairs, key=lambda pair: abs(Fraction(pair[0], sum(pair)) - chance))
