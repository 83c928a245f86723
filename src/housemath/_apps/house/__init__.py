"""The play-money house: its ledger, and the tables that settle bets by the games' own rules."""

from housemath._apps.house.cashier import House, house

__all__ = ["House", "house"]
