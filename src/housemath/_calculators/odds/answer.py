"""The result of `odds`: one chance, written in every format."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from housemath._calculators.odds import formats
from housemath._core.formatting import decimal_text, number_text, one_in, percent
from housemath._core.result import Result
from housemath._core.view import Block, Heading, facts

_MEANINGS = {
    "fractional": ("Fractional", "profit / stake"),
    "decimal": ("Decimal", "paid for a stake of 1, with the stake"),
    "american": ("American", "+ profit on a stake of 100; - stake to win 100"),
    "hongkong": ("Hong Kong", "profit on a stake of 1"),
    "malay": ("Malay", "+ profit on a stake of 1; - stake to win 1"),
    "indonesian": ("Indonesian", "+ profit on a stake of 1; - stake to win 1"),
}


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
        yield self.reading
        yield facts(
            ("Probability", _rounded(chance), f"exact: {self.exact}"),
            ("Percent", percent(chance), one_in(chance) if 0 < chance <= Fraction(9, 10) else ""),
            ("Odds in favour", self.odds, "" if self.about == self.odds else f"about {self.about}"),
            ("Odds against", f"{self.b}:{self.a}"),
        )
        if self.opposite:
            yield (
                "A bookmaker would read the same numbers the other way round, as odds against: "
                f"a chance of {percent(1 - chance)} ({self.opposite.exact}). "
                'If you meant that, add "against".'
            )
        if prices := formats.fair_prices(chance):
            yield Heading("The fair price, as bookmakers write it")
            yield facts(*(self._price_row(name, price) for name, price in prices.items()))
        else:
            yield f"It is {'certain' if chance else 'impossible'}, so there is no price."

    def _price_row(self, name: str, price: Fraction) -> tuple[str, str, str]:
        label, meaning = _MEANINGS[name]
        text = getattr(self, name)
        if name != "fractional" and (price * 10**4).denominator > 1:
            text = f"about {'+' if text[0] == '+' else ''}{number_text(price)}"
        return label, text, meaning


def answer(parsed: formats.ParsedOdds) -> Odds:
    chance, name = parsed.chance, parsed.format
    a, b = formats.in_favour(chance)
    opposite = Opposite(float(1 - chance), str(1 - chance))
    return Odds(
        reading=f"Read as {formats.FORMATS[name].label}: {_in_words(chance)}.",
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


def _in_words(chance: Fraction) -> str:
    if chance in (0, 1):
        return f"it {'always' if chance else 'never'} happens, a chance of {percent(chance)}"
    times = "time" if chance.numerator == 1 else "times"
    return (
        f"it happens {chance.numerator:,} {times} in {chance.denominator:,} on average, "
        f"a chance of {percent(chance)}"
    )


def _price_text(name: str, price: Fraction) -> str:
    if name == "fractional":
        return f"{price.numerator}/{price.denominator}"
    if name == "american":
        return f"{'+' if price > 0 else ''}{decimal_text(price)}"
    return decimal_text(price, 2)


def _rounded(chance: Fraction) -> str:
    text = number_text(chance, 6)
    return ">0.999999" if text == "1" and chance < 1 else text
