"""Odds in any form on one scale, and a bookmaker's margin. The standard library is enough."""

from housemath._calculators.odds.answer import Odds
from housemath._calculators.odds.column import OddsTable
from housemath._calculators.odds.convert import odds
from housemath._calculators.odds.market import Margin, margin

__all__ = ["Margin", "Odds", "OddsTable", "margin", "odds"]
