"""Tests whether the odds were as advertised, with e-values, which allow stopping at any time.

Each test is a product with one factor for each bet, whose mean is 1 if the game is honest (a test
martingale). There are 28: eight for too few wins, the same eight on large stakes alone, and twelve
for low returns. Their weighted mean is the combined e-value. By Ville's inequality, an honest game
takes it to `ALARM` in at most 1 of `ALARM` histories. Products are held as natural logarithms.
"""

import math
from typing import Any

import numpy as np

from housemath._questions.audit.findings import ALARM, Evidence
from housemath._questions.audit.luck import chance_of_at_most
from housemath._questions.audit.odds import AdvertisedOdds
from housemath._questions.audit.series import BetSeries

# Each likelihood-ratio test supposes that the win chance is this share of the advertised one.
WIN_SHARES = 1 - 2.0 ** np.arange(8) / 200
# The tests of returns use exponential tilting: a factor is exp(-tilt * return) over its mean.
TILTS = 2.0 ** -np.arange(12)
_GROUPS = (slice(0, 8), slice(8, 16), slice(16, 28))  # Each has a third of the weight.
_LOG_WEIGHTS = -np.log(3 * np.repeat([8, 8, 12], [8, 8, 12]))
_LARGEST_LOG = math.log(1e300)  # JSON has no infinity.
_CHUNK_BETS, _CHART_POINTS = 2048, 400


def is_too_many(missing: int, bets: int) -> bool:
    """Whether leaving out so many bets could bias the rest: a file may garble just its wins."""
    return missing > max(1, bets / 100)


def e_values(series: BetSeries, odds: AdvertisedOdds, *, withheld: bool) -> Evidence:
    """With `withheld`, no bet is tested."""
    untested = +series.untested_bets
    biased = {
        game for game, count in untested.items() if is_too_many(count, series.staked_bets[game])
    }
    kept = np.array([not withheld and game not in biased for game in odds.games], bool)
    trials = np.flatnonzero(kept[series.trials["odds"]])
    trials = trials[np.argsort(series.bets["order"][series.trials["bet"][trials]], kind="stable")]
    bets, indices, returns = (series.trials[key][trials] for key in ("bet", "odds", "returned"))
    large, count = _large_stakes(series)[bets], len(trials)
    capped = np.minimum(odds.means(lambda pays: pays > 1), 1 - 1e-12)
    # By distinct bet and test: the log factor after a loss, and the log of the tilted mean.
    after_loss = np.log1p(-WIN_SHARES * capped[:, None]) - np.log1p(-capped[:, None])
    tilted_means = np.log([odds.means(lambda pays, s=s: np.exp(-s * pays)) for s in TILTS]).T
    logs, combined = np.zeros(len(_LOG_WEIGHTS)), np.zeros(count + 1)  # After each count of trials.
    for start in range(0, count, _CHUNK_BETS):
        chunk = slice(start, start + _CHUNK_BETS)
        wins = np.where(returns[chunk, None] > 1, np.log(WIN_SHARES), after_loss[indices[chunk]])
        tilted = -TILTS * returns[chunk, None] - tilted_means[indices[chunk]]
        path = logs + np.cumsum(np.hstack([wins, wins * large[chunk, None], tilted]), axis=0)
        combined[1:][chunk], logs = _log_sum_exp(path + _LOG_WEIGHTS), path[-1]
    combined = combined[np.flatnonzero(np.diff(bets, prepend=-2, append=-1))]  # After each bet.
    means = [_exp(_log_sum_exp(logs[group]) - math.log(len(logs[group]))) for group in _GROUPS]
    alarms, peak = np.flatnonzero(combined >= math.log(ALARM)), int(combined.argmax())
    charted = np.linspace(0, len(combined) - 1, _CHART_POINTS).astype(int)
    counts, won = np.bincount(indices, minlength=len(odds.games)), int((returns > 1).sum())
    chances = np.asarray(odds.win_chances)
    return Evidence(
        bets=len(combined) - 1,
        won=won,
        expected_wins=float(counts @ chances),
        wins=means[0],
        large_stakes=means[1],
        returns=means[2],
        combined=_exp(combined[-1]),
        peak=_exp(combined[peak]),
        alarm=bool(len(alarms)),
        alarm_at=int(alarms[0]) if len(alarms) else None,
        detectable_edge=_detectable_edge(odds, counts, capped, after_loss) if count else None,
        left_out=tuple(sorted(untested)),
        _trace=tuple((n, _exp(combined[n])) for n in np.union1d(charted, [peak]).tolist()),
        trials=count,
        luck=chance_of_at_most(won, chances[counts > 0], counts[counts > 0]) if count else None,
    )


def _large_stakes(series: BetSeries) -> Any:
    """Which stakes are above twice the mean of the earlier ones in their currency."""
    large = np.zeros(len(series), bool)
    for rows in map(series.in_order, range(len(np.bincount(series.bets["currency"])))):
        stakes = series.bets["stake"][rows]
        means = np.cumsum(stakes)[:-1] / np.arange(1, len(rows))
        # The margin keeps a stake of exactly twice the mean out, whatever the sum's rounding.
        large[rows[1:]] = stakes[1:] > 2 * (1 + 1e-9) * means
    return large


def _detectable_edge(odds: AdvertisedOdds, counts: Any, chances: Any, losses: Any) -> float | None:
    """The house edge, through fewer wins, at which these bets would be expected to raise the alarm.

    That is where the best test's expected logarithm, with its weight, reaches the alarm's. For each
    distinct bet, the arrays give its count, its chance to win and its log factors after a loss.
    """
    # If the win chance is k times the advertised one, a test's expected logarithm is a + k b.
    a, b = counts @ losses, (counts * chances) @ (np.log(WIN_SHARES) - losses)
    needed = math.log(ALARM) - _LOG_WEIGHTS[0]
    if not b.all() or (share := ((needed - a) / b).max()) <= 0:
        return None
    won, rest = odds.means(lambda x: x * (x > 1)), odds.means(lambda x: x * (x <= 1))
    returned = share * won + rest * (1 - share * chances) / (1 - chances)
    return float(1 - counts @ returned / counts.sum())


def _log_sum_exp(logs: Any) -> Any:
    largest = logs.max(axis=-1)
    # Terms that are too small to count would slow the exponential down.
    return largest + np.log(np.exp(np.maximum(logs - largest[..., None], -50)).sum(axis=-1))


def _exp(log: Any) -> float:
    return math.exp(min(log, _LARGEST_LOG))
