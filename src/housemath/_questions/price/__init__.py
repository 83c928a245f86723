"""What bets really cost, by counting."""

from housemath._questions.price.outcome_bands import Outcomes, outcomes
from housemath._questions.price.prices import price
from housemath._questions.price.views import GameComparison, Price, Prices

__all__ = ["GameComparison", "Outcomes", "Price", "Prices", "outcomes", "price"]
