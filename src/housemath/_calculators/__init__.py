"""Calculators that need no game: dice, pulls, odds and poker."""
