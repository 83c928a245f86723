"""The play-money house: its ledger, and the tables that settle bets by the games' own rules."""

from housemath._apps.house.export import Export
from housemath._apps.house.history import History
from housemath._apps.house.replies import Quote, Rotation, Round, Status
from housemath._apps.house.service import House, house

__all__ = ["Export", "History", "House", "Quote", "Rotation", "Round", "Status", "house"]
