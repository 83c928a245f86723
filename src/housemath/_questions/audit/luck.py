"""How likely a number of wins is, when each bet has a chance of its own."""

import math
from typing import Any

import numpy as np

_WIDTH = 24  # Standard deviations that the transform spans. What lies beyond is under 1e-30.


def chance_of_at_most(wins: int, chances: Any, counts: Any) -> float:
    """The tail of the Poisson binomial distribution. `counts[i]` bets have `chances[i]` to win.

    It is inverted from the characteristic function. Exponential tilting first moves the mean to
    `wins`, so that even a far tail keeps its digits.

    >>> round(chance_of_at_most(1, np.array([0.5]), np.array([3])), 12)
    0.5
    """
    chances, groups = np.unique(np.clip(chances, 1e-300, 1 - 1e-15), return_inverse=True)
    counts = np.bincount(groups, counts)
    if not 0 <= wins < counts.sum():
        return float(wins >= 0)
    if wins > counts @ chances:
        return 1 - _lower_tail(int(counts.sum()) - wins - 1, 1 - chances, counts)
    return _lower_tail(wins, chances, counts)


def chance_of_at_least(wins: int, chances: Any, counts: Any) -> float:
    return chance_of_at_most(int(counts.sum()) - wins, 1 - chances, counts)


def _lower_tail(wins: int, chances: Any, counts: Any) -> float:
    chances = np.clip(chances, 1e-300, 1 - 1e-15)
    if not wins:
        return math.exp(counts @ np.log1p(-chances))
    log_odds, low, high = np.log(chances) - np.log1p(-chances), -100.0, 0.0
    for _ in range(40):  # Bisection.
        tilt = (low + high) / 2
        tilted = np.exp(-np.logaddexp(0, -log_odds - tilt))
        low, high = (tilt, high) if counts @ tilted < wins else (low, tilt)
    size = 2 * math.ceil(_WIDTH / 2 * math.sqrt(counts @ (tilted * (1 - tilted))) + 32)
    spectrum = np.zeros(size // 2 + 1, complex)
    for step in range(len(spectrum)):
        angle = 2 * math.pi * step / size
        factors = 1 - tilted + tilted * np.exp(1j * angle)
        spectrum[step] = np.exp(counts @ np.log(factors + 1e-300) - 1j * angle * wins)
        if abs(spectrum[step]) < 1e-20:  # The higher frequencies are smaller still.
            break
    below = np.fft.irfft(spectrum, size)[: min(size // 2, wins + 1)]  # wins, wins - 1, and so on.
    log_scale = counts @ np.log(1 - chances + chances * math.exp(tilt)) - tilt * wins
    return min(float(below @ np.exp(tilt * np.arange(len(below)))) * math.exp(log_scale), 1.0)
