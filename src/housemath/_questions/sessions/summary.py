"""The figures that sum up a session, whether they were counted or simulated."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import ceil
from typing import Any, TypeAlias

from housemath._core.figure import Figure

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
# Pairs of (rounds played, the balance at each quantile). An ended session keeps its last balance.
BalanceHistory: TypeAlias = tuple[tuple[int, tuple[float, ...]], ...]

# The ways to end, in the order of `EndChances`. The last number is "not ended", and their count.
GOAL, BROKE, SHORT, TIME, STOP_LOSS, WAGERED, STOPPED, PLAYING = range(8)
CEILING = 2**60  # No balance may reach this many units.

_MAX_BANDS, _HISTORY_STEPS = 5000, 50


@dataclass(frozen=True)
class EndChances:
    goal: Figure
    broke: Figure
    short: Figure  # Some money is left, but less than the next stake.
    time: Figure
    stop_loss: Figure
    wagered: Figure
    stopped: Figure  # By the plan itself.


@dataclass(frozen=True)
class BalanceBand:
    """The chance of a final balance from `balance` to `up_to`, which differ only if grouped."""

    balance: Fraction
    up_to: Fraction
    chance: Figure


@dataclass(frozen=True, kw_only=True)
class SessionSummary:
    """`mean_wagered` sums first stakes, and `mean_added` the doubles and splits on top of them.

    `ahead` is the chance to end above the bankroll. `uncovered` is the chance of a session in which
    the balance could not pay for a double or split that the strategy wanted. With a wagering
    target, `worth` is the mean final balance, with 0 for each session that missed the target.
    """

    ends: EndChances
    ahead: Figure
    mean_balance: Figure
    mean_loss: Figure
    mean_wagered: Figure
    mean_rounds: Figure
    mean_added: Figure | None = None
    uncovered: Figure | None = None
    worth: Figure | None = None
    percentiles: dict[int, Fraction]
    distribution: tuple[BalanceBand, ...]
    _history: BalanceHistory = ()
    _cut_to: Fraction | None = None  # Payouts were cut to this unit here, though not in the game.
    _undersampled: bool = False  # Rare sessions weigh so much that the intervals are in doubt.


def checkpoints(rounds: int) -> list[int]:
    """The numbers of rounds after which a history records the balance, from 0 to `rounds`."""
    return sorted({rounds * step // _HISTORY_STEPS for step in range(_HISTORY_STEPS + 1)})


def distribution_fields(
    balances: Sequence[int], weights: Sequence[Any], scale: int, figure: Callable[[Any], Figure]
) -> dict[str, Any]:
    """A summary's `percentiles` and `distribution`, from rising balances in units of 1/`scale`."""
    totals = list(accumulate(weights))
    # Slightly less than the quantile, so that rounding cannot tip a tie to the next balance.
    ranks = {round(100 * q): bisect_left(totals, (q - 1e-12) * totals[-1]) for q in QUANTILES}
    step = ceil(len(balances) / _MAX_BANDS)
    return {
        "percentiles": {percent: Fraction(balances[i], scale) for percent, i in ranks.items()},
        "distribution": tuple(
            BalanceBand(
                Fraction(balances[first], scale),
                Fraction(balances[first : first + step][-1], scale),
                figure(sum(weights[first : first + step])),
            )
            for first in range(0, len(balances), step)
        ),
    }
