from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.output import WORDS, Output
from housemath._calculators.odds import margin


def command(
    *prices: str,
    method: str = "multiplicative",
    as_: Annotated[str | None, Parameter(name="--as", metavar="FORMAT")] = None,
    out: Output = WORDS,
) -> int:
    """Take a bookmaker's margin out of a market, and show the chances that are left.

    Example: `housemath margin 2.6 2.4 4.3 --method shin`

    Args:
        prices: The price of every outcome: decimal odds, unless written like 5/2, +150 or 40%.
        method: Where the margin lies: multiplicative, additive, power, odds-ratio or shin.
        as_: The format of the prices, such as hongkong, malay or indonesian.
    """
    return out.show(margin(*prices, method=method, as_=as_))
