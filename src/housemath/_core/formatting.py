"""Numbers written for people. Each is a `Message`, so it takes the marks of the language shown."""

import math
from decimal import Decimal
from fractions import Fraction

from housemath._core.figure import Figure
from housemath._core.messages import NumberText, joined, msg, plural

HOW = {"exact": msg("exact"), "computed": msg("computed"), "measured": msg("measured")}

SMALLEST_SHOWN = 1e-9  # The smallest number that is written without an exponent.


def decimal_text(number: Fraction | int, places: int = 0) -> str:
    """Every digit, and at least `places` of them; a fraction where no decimal ends.

    >>> decimal_text(Fraction(509, 500), 4), decimal_text(Fraction(1, 3))
    ('1.0180', '1/3')
    """
    top, bottom = number.numerator, number.denominator
    if 10 ** bottom.bit_length() % bottom:
        return str(number)
    while 10**places % bottom:
        places += 1
    return NumberText(format(Decimal(f"{top * 10**places // bottom}e-{places}"), "f"))


def number_text(number: Figure | Fraction | float, places: int = 4) -> str:
    """A rounded number without trailing zeros. A small one keeps three digits.

    >>> number_text(12345.5), number_text(0.0000123456)
    ('12,345.5', '0.0000123')
    """
    value = float(number)
    if value == 0 or not math.isfinite(value):
        return f"{abs(value):g}"
    if not SMALLEST_SHOWN <= abs(value) < 1e18:
        return NumberText(f"{value:.3g}")
    text = f"{value:,.{max(places, 2 - math.floor(math.log10(abs(value))))}f}"
    return NumberText(text.rstrip("0").rstrip(".") if "." in text else text)


def rounded_text(number: Fraction | float, places: int) -> str:
    """A number with exactly this many places. A half is rounded away from zero."""
    units = math.floor(abs(Fraction(number)) * 10**places + Fraction(1, 2))
    sign = "-" if number < 0 and units else ""
    return NumberText(format(Decimal(f"{sign}{units}e-{places}"), ",f"))


def money_text(amount: Figure | Fraction | float, decimals: int = 2) -> str:
    """Money at its currency's precision. A sum that would round to nothing keeps three digits.

    >>> money_text(Fraction(100_000, 37)), money_text(-2.5, 0), money_text(0.0027)
    ('2,702.70', '-3', '0.0027')
    """
    number = amount.number if isinstance(amount, Figure) else amount
    if isinstance(number, float) and not math.isfinite(number):
        return number_text(number)
    if SMALLEST_SHOWN <= abs(Fraction(number)) < Fraction(1, 2 * 10**decimals):
        return number_text(number, decimals)
    return rounded_text(number, decimals)


def percent(share: Figure | Fraction | float, places: int = 4) -> str:
    """A share as a percentage, without an exponent, and never rounded to a false certainty.

    >>> percent(Fraction(99, 200)), percent(1 - Fraction(1, 10**30)), percent(3.2e-22)
    ('49.5%', '>99.9999%', '<0.000000001%')
    """
    number = share.number if isinstance(share, Figure) else share
    if number and abs(float(number * 100)) < SMALLEST_SHOWN:
        return NumberText(f"{'<' if number > 0 else '>-'}{SMALLEST_SHOWN:.9f}%")
    return json_percent(number, places)


def json_percent(share: Figure | Fraction | float, places: int = 4) -> str:
    """The same for a sentence that JSON carries, where a tiny share keeps its exponent.

    >>> json_percent(3.2e-22)
    '3.2e-20%'
    """
    number = share.number if isinstance(share, Figure) else share
    text = number_text(number * 100, places)
    if text == "100" and number < 1:
        return NumberText(f">99.{'9' * places}%")
    return "<1e-300%" if text == "0" and number > 0 else NumberText(f"{text}%")


def one_in(chance: Figure | Fraction | float) -> str:
    """A chance in words, with no more digits than are known.

    >>> one_in(0.099), one_in(3e-17), one_in(Figure.measured(4.5e-6, 2e-6, 9e-6, 2_000_000))
    ('1 in 10.1', '1 in 3.33 x 10^16', 'about 1 in 220,000')
    """
    if float(chance) <= 1e-300:
        return msg("almost never")
    rounds = 1 / float(chance)
    if isinstance(chance, Figure) and chance.how == "measured":
        return msg("about 1 in {rounds}", rounds=number_text(float(f"{rounds:.2g}"), 1))
    if rounds < 1e12:
        return msg("1 in {rounds}", rounds=number_text(rounds, 1))
    digits, _, exponent = f"{rounds:.3g}".partition("e+")
    return msg("1 in {rounds}", rounds=NumberText(f"{digits} x 10^{exponent}"))


def how_known(figure: Figure, *, share: bool = False) -> str:
    """How a figure is known, in a few words.

    >>> how_known(Figure.of(Fraction(99, 200)))
    'exact: 99/200'
    """
    if figure.low is not None and figure.high is not None:
        write = percent if share else number_text
        return msg(
            "measured; 95% interval {low} to {high}", low=write(figure.low), high=write(figure.high)
        )
    if figure.lost:
        return msg("computed, leaving out a chance of {lost:.1e}", lost=figure.lost)
    fraction = figure.to_dict().get("exact", "")
    if "/" in fraction and len(fraction) <= 32:
        return msg("exact: {fraction}", fraction=fraction)
    return HOW[figure.how]


def integer_text(number: int) -> str:
    return NumberText(f"{number:,}")


def multiplier_text(number: str) -> str:
    """A written number as a multiplier. A fraction is rounded first.

    >>> multiplier_text("1.98"), multiplier_text("21/11")
    ('x1.98', 'x1.9091 (21/11)')
    """
    if "/" in number:
        return NumberText(f"x{number_text(Fraction(number))} ({number})")
    return NumberText(f"x{number}")


def count_text(count: int, one: str, many: str) -> str:
    """A count with its noun, such as "2,000 rounds". Both nouns must be literals, for Babel."""
    return joined([integer_text(count), plural(one, many, count)])
