"""The result of `odds`: one chance, written in every format."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from housemath._calculators.odds import formats
from housemath._core.formatting import (
    SMALLEST_SHOWN,
    decimal_text,
    json_percent,
    number_text,
    one_in,
    percent,
)
from housemath._core.messages import NumberText, msg, plural
from housemath._core.result import Result
from housemath._core.view import Block, Heading, facts

_SIGNED = msg("+ profit on a stake of 1; - stake to win 1")
_MEANINGS = {
    "fractional": (msg("Fractional"), msg("profit / stake")),
    "decimal": (msg("Decimal"), msg("paid for a stake of 1, with the stake")),
    "american": (msg("American"), msg("+ profit on a stake of 100; - stake to win 100")),
    "hongkong": (msg("Hong Kong"), msg("profit on a stake of 1")),
    "malay": (msg("Malay"), _SIGNED),
    "indonesian": (msg("Indonesian"), _SIGNED),
}
_LONGEST_EXACT_PRICE = 12  # Characters; a longer one is left to the JSON.


@dataclass(frozen=True)
class Opposite:
    """What a bookmaker would mean by the same two numbers."""

    probability: float
    exact: str


@dataclass(frozen=True)
class Odds(Result):
    """A chance as `a` ways to win and `b` to lose. `format` says how the input was read.

    The bookmakers' prices are fair ones, as exact text, and None where the chance is 0 or 1.
    """

    reading: str
    odds: str
    a: int
    b: int
    probability: float
    percent: float
    exact: str
    from_: str
    format: str
    about: str
    opposite: Opposite | None
    fractional: str | None = None
    decimal: str | None = None
    american: str | None = None
    hongkong: str | None = None
    malay: str | None = None
    indonesian: str | None = None

    def _view(self) -> Iterator[Block]:
        chance = Fraction(self.a, self.a + self.b)
        yield _reading(self.format, chance, percent(chance))
        about = "" if self.about == self.odds else msg("about {odds}", odds=self.about)
        yield facts(
            (msg("Probability"), _rounded(chance), msg("exact: {fraction}", fraction=self.exact)),
            (
                msg("Percent"),
                percent(chance),
                one_in(chance) if 0 < chance <= Fraction(9, 10) else "",
            ),
            (msg("Odds in favour"), self.odds, about),
            (msg("Odds against"), f"{self.b}:{self.a}"),
        )
        if self.opposite:
            yield msg(
                "A bookmaker would read the same numbers the other way round, as odds against: a "
                'chance of {chance} ({exact}). If you meant that, add "against".',
                chance=percent(1 - chance),
                exact=self.opposite.exact,
            )
        if prices := formats.fair_prices(chance):
            yield Heading(msg("The fair price, as bookmakers write it"))
            yield facts(*(self._price_row(name, price) for name, price in prices.items()))
        elif chance:
            yield msg("It is certain, so there is no price.")
        else:
            yield msg("It is impossible, so there is no price.")

    def _price_row(self, name: str, price: Fraction) -> tuple[str, str, str]:
        label, meaning = _MEANINGS[name]
        exact = getattr(self, name)
        if name == "fractional":
            return label, exact, meaning
        text = formats.rounded_price(price, name)
        if Fraction(text.replace(",", "")) != price and len(exact) <= _LONGEST_EXACT_PRICE:
            text = NumberText(f"{text} ({exact})")
        return label, text, meaning


def answer(parsed: formats.ParsedOdds) -> Odds:
    chance, name = parsed.chance, parsed.format
    a, b = formats.in_favour(chance)
    opposite = Opposite(float(1 - chance), str(1 - chance))
    return Odds(
        reading=_reading(name, chance, json_percent(chance)),
        odds=f"{a}:{b}",
        a=a,
        b=b,
        probability=float(chance),
        percent=float(100 * chance),
        exact=str(chance),
        from_=name if name in ("probability", "percent") else "odds",
        format=name,
        about="{}:{}".format(*formats.small_odds(chance)),
        opposite=opposite if parsed.side_assumed and a != b else None,
        **{key: _price_text(key, price) for key, price in formats.fair_prices(chance).items()},
    )


def _reading(name: str, chance: Fraction, percentage: str) -> str:
    if chance == 0:
        frequency = msg("it never happens")
    elif chance == 1:
        frequency = msg("it always happens")
    else:
        frequency = plural(
            "it happens {count:,} time in {tries:,} on average",
            "it happens {count:,} times in {tries:,} on average",
            chance.numerator,
            tries=chance.denominator,
        )
    return msg(
        "Read as {format}: {frequency}, a chance of {chance}.",
        format=formats.FORMATS[name].label,
        frequency=frequency,
        chance=percentage,
    )


def _price_text(name: str, price: Fraction) -> str:
    if name == "fractional":
        return f"{price.numerator}/{price.denominator}"
    if name == "american":
        return f"{'+' if price > 0 else ''}{decimal_text(price)}"
    return decimal_text(price, 2)


def _rounded(chance: Fraction) -> str:
    if 0 < float(chance) < SMALLEST_SHOWN:
        return NumberText(f"<{SMALLEST_SHOWN:.9f}")
    text = number_text(chance, 6)
    return NumberText(">0.999999") if text == "1" and chance < 1 else text
