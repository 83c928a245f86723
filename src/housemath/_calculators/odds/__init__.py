"""Odds in any form on one scale, and a bookmaker's margin. The standard library is enough."""

from typing import TYPE_CHECKING

from housemath._calculators.odds.answer import Odds
from housemath._calculators.odds.convert import odds
from housemath._calculators.odds.market import Margin, margin

if TYPE_CHECKING:
    from housemath._calculators.odds.column import OddsTable

__all__ = ["Margin", "Odds", "OddsTable", "margin", "odds"]


def __getattr__(name: str) -> object:
    """`OddsTable` is loaded on demand, as the table reader would slow down every other answer."""
    if name != "OddsTable":
        raise AttributeError(name)
    from housemath._calculators.odds.column import OddsTable

    return OddsTable
