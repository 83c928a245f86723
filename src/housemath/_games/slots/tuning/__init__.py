"""Tuning a slot to a wanted return and hit rate."""

from housemath._games.slots.tuning.tune import Tuning, tune

__all__ = ["Tuning", "tune"]
