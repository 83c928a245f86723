"""The result of `odds`: one chance, written in every format."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from housemath._calculators.odds import formats
from housemath._core.formatting import decimal_text, number_text, one_in, percent
from housemath._core.messages import msg
from housemath._core.result import Result
from housemath._core.view import Block, Heading, facts

_MEANINGS = {
    "fractional": ("Fractional", "profit / stake"),
    "decimal": ("Decimal", msg("paid for a stake of 1, with the stake")),
    "american": ("American", msg("+ profit on a stake of 100; - stake to win 100")),
    "hongkong": ("Hong Kong", msg("profit on a stake of 1")),
    "malay": ("Malay", msg("+ profit on a stake of 1; - stake to win 1")),
    "indonesian": ("Indonesian", msg("+ profit on a stake of 1; - stake to win 1")),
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
            (
                msg("Odds in favour"),
                self.odds,
                "" if self.about == self.odds else msg("about {about}", about=self.about),
            ),
            (msg("Odds against"), f"{self.b}:{self.a}"),
        )
        if self.opposite:
            yield (
                msg(
                    "A bookmaker would read the same numbers the other way round, as odds "
                    "against: a chance of {chance} ({exact}). If you meant that, add "
                    '"against".',
                    chance=percent(1 - chance),
                    exact=self.opposite.exact,
                )
            )
        if prices := formats.fair_prices(chance):
            yield Heading(msg("The fair price, as bookmakers write it"))
            yield facts(*(self._price_row(name, price) for name, price in prices.items()))
        else:
            yield msg(
                "It is {value}, so there is no price.", value="certain" if chance else "impossible"
            )

    def _price_row(self, name: str, price: Fraction) -> tuple[str, str, str]:
        label, meaning = _MEANINGS[name]
        text = getattr(self, name)
        if name != "fractional" and (price * 10**4).denominator > 1:
            text = msg(
                "about {value}{price}",
                value="+" if text[0] == "+" else "",
                price=number_text(price),
            )
        return label, text, meaning


def answer(parsed: formats.ParsedOdds) -> Odds:
    chance, name = parsed.chance, parsed.format
    a, b = formats.in_favour(chance)
    opposite = Opposite(float(1 - chance), str(1 - chance))
    return Odds(
        reading=msg(
            "Read as {label}: {chance}.",
            label=formats.FORMATS[name].label,
            chance=_in_words(chance),
        ),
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
        return msg(
            "it {value} happens, a chance of {chance}",
            value="always" if chance else "never",
            chance=percent(chance),
        )
    times = "time" if chance.numerator == 1 else "times"
    return msg(
        "it happens {numerator:,} {times} in {denominator:,} on average, a chance of {chance}",
        numerator=chance.numerator,
        times=times,
        denominator=chance.denominator,
        chance=percent(chance),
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
