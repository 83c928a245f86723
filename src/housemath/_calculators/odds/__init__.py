"""Odds in any form on one scale, and a bookmaker's margin. The standard library is enough."""

from housemath._calculators.odds.convert import odds
from housemath._calculators.odds.market import margin

__all__ = ["margin", "odds"]
