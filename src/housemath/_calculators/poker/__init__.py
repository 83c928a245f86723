"""Texas hold'em: the hand evaluator, equity and outs."""

from housemath._calculators.poker.equity_calculator import equity
from housemath._calculators.poker.equity_result import Equity
from housemath._calculators.poker.outs_calculator import Outs, outs

__all__ = ["Equity", "Outs", "equity", "outs"]
