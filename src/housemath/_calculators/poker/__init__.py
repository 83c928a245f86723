"""Texas hold'em: the hand evaluator, equity and outs."""

from housemath._calculators.poker.equity_calculator import equity
from housemath._calculators.poker.outs_calculator import outs

__all__ = ["equity", "outs"]
