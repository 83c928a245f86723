"""Tuning a slot to a wanted return and hit rate."""
