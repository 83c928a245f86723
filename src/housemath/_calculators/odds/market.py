"""The `margin` function: a market's chances without the bookmaker's margin."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from housemath._calculators.odds.formats import FORMATS, ParsedOdds, read_format, rounded_price
from housemath._calculators.odds.methods import METHODS
from housemath._calculators.odds.reading import read_odds
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.formatting import number_text, percent
from housemath._core.limits import Limit
from housemath._core.messages import msg, msg_in
from housemath._core.names import NameText
from housemath._core.numbers import Number
from housemath._core.parameters import Param
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table

PRICES = Limit(msg("prices in a market"), 1000, msg("Join the longest shots into one."))
LONGEST_ODDS = Limit(
    msg("stakes that a market's price wins, or risks to win one"), 10**9, msg("Check the price.")
)


@dataclass(frozen=True)
class Margin(Result):
    """A market. Each list has one entry for each price, in the order given.

    `overround` is how far the `implied` chances total over 1, and `hold` is the share of the
    stakes that the bookmaker keeps on a balanced book. `fair_prices` are decimal odds.
    """

    method: str
    prices: tuple[str, ...]
    formats: tuple[str, ...]
    implied: tuple[float, ...]
    probabilities: tuple[float, ...]
    fair_prices: tuple[float | None, ...]
    overround: float
    hold: float
    parameter: float

    def _outcomes(self) -> Iterator[tuple[str, str, float, float, float | None]]:
        columns = self.prices, self.formats, self.implied, self.probabilities, self.fair_prices
        return zip(*columns, strict=True)

    def _rows(self) -> Rows:
        return [("price", "read_as", "implied", "probability", "fair_price"), *self._outcomes()]

    def _view(self) -> Iterator[Block]:
        yield self._margin_sentence()
        header = [
            msg_in("odds", "Price"),
            msg("Read as"),
            msg("Implied chance"),
            msg("Fair chance"),
            msg("Fair decimal odds"),
        ]
        rows = [
            [text, FORMATS[name].label, *map(percent, chances), _fair_price_text(price)]
            for text, name, *chances, price in self._outcomes()
        ]
        yield Table(header, rows, "ll")
        yield msg(
            "The {method} method {action}. It is a model of where the margin lies, not a "
            "measurement: compare another [--method].",
            method=NameText(self.method),
            action=METHODS[self.method].describe(number_text(self.parameter)),
        )

    def _margin_sentence(self) -> str:
        total = percent(1 + self.overround)
        if self.overround > 0:
            return msg(
                "The prices imply chances that total {total}: an overround of {overround}. With "
                "balanced bets, the bookmaker keeps {hold} of the stakes.",
                total=total,
                overround=percent(self.overround),
                hold=percent(self.hold),
            )
        if self.overround == 0:
            return msg(
                "The prices imply chances that total {total}, so there is no margin.", total=total
            )
        return msg(
            "The prices imply chances that total {total}, so there is no margin to take out. An "
            "outcome may be missing, or a price misread: check them before you trust the chances "
            "below.",
            total=total,
        )


def _fair_price_text(price: float | None) -> str:
    return rounded_price(Fraction(str(price))) if price else msg_in("odds", "none")


def margin(
    *prices: Annotated[
        Number | Iterable[Number], Param(required=True, example=["2.10", "3.40", "3.50"])
    ],
    method: Annotated[str, Param(choices=METHODS)] = "multiplicative",
    as_: Annotated[str | None, Param(metavar="FORMAT")] = None,
) -> Margin:
    """Take a bookmaker's margin out of a market, and show the chances that are left.

    Example: `housemath margin 2.6 2.4 4.3 --method shin`

    Args:
        prices: The price of every outcome: decimal odds, unless written like 5/2, +150 or 40%.
        method: Where the margin lies: multiplicative, additive, power, odds-ratio or shin.
        as_: The format of the prices, such as hongkong, malay or indonesian.

    In Python, the prices may also come as one list.

    >>> margin("-110", "-110").probabilities
    (0.5, 0.5)
    """
    method, as_ = one_of(str(method).replace("_", "-"), msg("method"), METHODS), read_format(as_)
    given: list[Number] = []
    for item in prices:
        given += item if isinstance(item, Iterable) and not isinstance(item, str) else [item]
    PRICES.check(len(given))
    if len(given) < 2:
        raise InputError(
            msg("A market has two outcomes or more. Give the price of each, like 1.9 1.9.")
        )
    parsed_prices = [_read_price(price, as_) for price in given]
    implied = [parsed.chance for parsed in parsed_prices]
    fair, parameter = METHODS[method].remove_margin(implied)
    for price, chance in zip(given, fair, strict=True):
        if chance < 0:
            raise InputError(
                msg(
                    "The {method} method gives the price {price} a negative chance, "
                    "{chance}. Use [--method] multiplicative, power, odds-ratio or shin.",
                    method=NameText(method),
                    price=quoted(price),
                    chance=percent(chance),
                )
            )
    booksum = sum(implied, Fraction(0))
    return Margin(
        method=method,
        prices=tuple(map(str, given)),
        formats=tuple(parsed.format for parsed in parsed_prices),
        implied=tuple(map(float, implied)),
        probabilities=tuple(map(float, fair)),
        fair_prices=tuple(1 / float(chance) if chance > 1e-300 else None for chance in fair),
        overround=float(booksum - 1),
        hold=float(1 - 1 / booksum),
        parameter=float(parameter),
    )


def _read_price(price: Number, as_: str | None) -> ParsedOdds:
    parsed = read_odds(price, as_, is_price=True)
    if parsed.chance in (0, 1):
        raise InputError(
            msg(
                "{price} is certain or impossible, so it is no price. Remove it.",
                price=quoted(price),
            )
        )
    ratio = parsed.chance / (1 - parsed.chance)
    LONGEST_ODDS.check(max(ratio, 1 / ratio))
    return parsed
