"""The formats of odds: a number or a pair in each as a chance, and a chance in each."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.formatting import rounded_text
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, msg

DIGITS = Limit(msg("digits in a chance, written as a fraction"), 120, msg("Round it."))
_TOO_LONG = 10**DIGITS.most


class ParsedOdds(NamedTuple):
    chance: Fraction
    format: str
    side_assumed: bool = False  # As in 1:4, which a bookmaker would read the other way round.


class Format(NamedTuple):
    label: str
    rule: str  # Completes "... must be".
    allows: Callable[[Fraction], bool]
    chance: Callable[[Fraction], Fraction]


def _from_profit(profit: Fraction) -> Fraction:
    """The chance at which this profit on a stake of 1 is fair."""
    return Fraction(profit.denominator, profit.denominator + profit.numerator)


def _from_signed(price: Fraction) -> Fraction:
    """A plus price is the profit on a stake of 1; a minus price is the stake that wins 1."""
    return _from_profit(price if price > 0 else -1 / price)


_ABOVE_ZERO, _NOT_NEGATIVE = msg("above 0"), msg("0 or more")
FORMATS = {
    "probability": Format(
        msg("a probability"), msg("from 0 to 1"), lambda x: 0 <= x <= 1, lambda x: x
    ),
    "percent": Format(
        msg("a percentage"), msg("from 0 to 100"), lambda x: 0 <= x <= 100, lambda x: x / 100
    ),
    "favour": Format(msg("odds in favour"), _NOT_NEGATIVE, lambda x: x >= 0, lambda x: x / (1 + x)),
    "against": Format(msg("odds against"), _NOT_NEGATIVE, lambda x: x >= 0, _from_profit),
    "fractional": Format(msg("fractional odds"), _ABOVE_ZERO, lambda x: x > 0, _from_profit),
    "decimal": Format(msg("decimal odds"), msg("above 1"), lambda x: x > 1, lambda x: 1 / x),
    "american": Format(
        msg("American odds"),
        msg("+100 or more, or -100 or less"),
        lambda x: abs(x) >= 100,
        lambda x: _from_signed(x / 100),
    ),
    "hongkong": Format(msg("Hong Kong odds"), _ABOVE_ZERO, lambda x: x > 0, _from_profit),
    "malay": Format(
        msg("Malay odds"), msg("from -1 to 1, and not 0"), lambda x: 0 < abs(x) <= 1, _from_signed
    ),
    "indonesian": Format(
        msg("Indonesian odds"), msg("1 or more, or -1 or less"), lambda x: abs(x) >= 1, _from_signed
    ),
}


def read_format(name: str | None) -> str | None:
    aliases = {"favor": "favour", "hong kong": "hongkong"}
    return (
        None
        if name is None
        else one_of(aliases.get(str(name).lower(), name), msg("format"), FORMATS)
    )


def read_as(number: Fraction, name: str, typed: object) -> ParsedOdds:
    format_ = FORMATS[name]
    if not format_.allows(number):
        is_percent = name == "probability" and 1 < number <= 100
        remedy = (
            msg("If it is a percentage, add a percent sign.")
            if is_percent
            else msg("Check the number.")
        )
        raise InputError(
            msg(
                "{typed} cannot be {label}, which must be {rule}. {remedy}",
                typed=quoted(typed),
                label=format_.label,
                rule=format_.rule,
                remedy=remedy,
            )
        )
    check_digits(number)
    return ParsedOdds(format_.chance(number), name)


def read_pair(a: Fraction, b: Fraction, name: str, typed: object) -> ParsedOdds:
    """Odds of a to b, in favour or against."""
    if a < 0 or b < 0:
        raise InputError(
            msg("{typed} has a negative part. Both must be 0 or more.", typed=quoted(typed))
        )
    if a == b == 0:
        raise InputError(
            msg("{typed} has no way to win or to lose. Make one part above 0.", typed=quoted(typed))
        )
    chance = (a if name == "favour" else b) / (a + b)
    check_digits(chance)
    return ParsedOdds(chance, name)


def check_digits(number: Fraction) -> None:
    if (size := max(abs(number.numerator), number.denominator)) >= _TOO_LONG:
        DIGITS.check(max(DIGITS.most + 1, int(size.bit_length() * 0.30103)))  # log10(2)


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


def rounded_price(price: Fraction, name: str = "decimal") -> str:
    """A price as bookmakers round it, with more places where the profit would be lost.

    >>> rounded_price(Fraction(21, 11)), rounded_price(Fraction(1000, 999))
    ('1.91', '1.0010')
    """
    if name == "american":
        return NumberText(f"{'+' if price > 0 else ''}{rounded_text(price, 0)}")
    size, places = price - 1 if name == "decimal" else abs(price), 2
    while 0 < size * 10**places < 10 and (size * 10**places).denominator > 1:
        places += 1
    return rounded_text(price, places)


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
