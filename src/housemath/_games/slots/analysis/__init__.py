"""Slots priced by counting: line by line, pair by pair, and in passes over the reels."""
