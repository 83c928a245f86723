"""Tuning a slot to a wanted return and hit rate."""

from housemath._games.slots.tuning.tune import tune

__all__ = ["tune"]
