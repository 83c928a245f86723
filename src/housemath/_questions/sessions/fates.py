"""How sessions end, whichever way that was found."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

from housemath._core.figure import Figure

SHARES = (0.05, 0.25, 0.5, 0.75, 0.95)
# After some rounds, the balance at each of those shares. Ended sessions keep their last balance.
Fan: TypeAlias = tuple[tuple[int, tuple[float, ...]], ...]

_MOST_ROWS, _MARKS = 5000, 50


@dataclass(frozen=True)
class Ends:
    goal: Figure
    broke: Figure
    short: Figure  # Some money is left, but less than the next stake.
    time: Figure


@dataclass(frozen=True)
class Band:
    """The chance of a final balance from `balance` to `up_to`, which differ only in long lists."""

    balance: Fraction
    up_to: Fraction
    chance: Figure


@dataclass(frozen=True, kw_only=True)
class Fate:
    """`mean_wagered` sums first stakes, and `mean_added` the doubles and splits on top of them.

    `ahead` is the chance to end above the bankroll. `uncovered` is the chance of a session in which
    the balance could not pay for a double or split that the strategy wanted.
    """

    ends: Ends
    ahead: Figure
    mean_balance: Figure
    mean_loss: Figure
    mean_wagered: Figure
    mean_rounds: Figure
    mean_added: Figure | None = None
    uncovered: Figure | None = None
    percentiles: dict[int, Fraction]
    distribution: tuple[Band, ...]
    _fan: Fan = ()
    _tick: Fraction | None = None  # What payouts were cut to, where the game does not round them.
    _thin: bool = False  # Rare sessions weigh so much that the intervals are in doubt.


def marks(rounds: int) -> list[int]:
    """The rounds after which the fan is drawn."""
    return sorted({rounds * step // _MARKS for step in range(_MARKS + 1)})


def spread(
    ticks: Sequence[int], weights: Sequence[Any], scale: int, figure: Callable[[Any], Figure]
) -> dict[str, Any]:
    """The percentiles and the distribution, from balances in rising order and their weights."""
    totals = list(accumulate(weights))
    # A hair less, so that rounding cannot tip an exact half to the next balance.
    places = (bisect_left(totals, (share - 1e-12) * totals[-1]) for share in SHARES)
    step = -(-len(ticks) // _MOST_ROWS)
    return {
        "percentiles": {
            round(100 * share): Fraction(ticks[place], scale)
            for share, place in zip(SHARES, places, strict=True)
        },
        "distribution": tuple(
            Band(
                Fraction(ticks[first], scale),
                Fraction(ticks[first : first + step][-1], scale),
                figure(sum(weights[first : first + step])),
            )
            for first in range(0, len(ticks), step)
        ),
    }
