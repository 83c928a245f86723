"""What bets really cost, by counting."""

from housemath._questions.price.bands import outcomes
from housemath._questions.price.prices import price

__all__ = ["outcomes", "price"]
