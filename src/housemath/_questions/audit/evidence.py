"""Tests whether the odds were as advertised, with e-values, which allow stopping at any time.

Each test is a product with one factor for each bet, whose mean is 1 if the game is honest (a test
martingale). There are 28: eight for too few wins, the same eight on large stakes alone, and twelve
for low returns. Their weighted mean is the combined e-value. By Ville's inequality, an honest game
takes it to `ALARM` in at most 1 of `ALARM` histories. Products are held as natural logarithms.
"""

import math
from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from housemath._engine.bets import Bet
from housemath._engine.laws import Law
from housemath._questions.audit.findings import ALARM, Evidence

# Each likelihood-ratio test supposes that the win chance is this share of the advertised one.
WIN_SHARES = 1 - 2.0 ** np.arange(8) / 200
# The tests of returns use exponential tilting: a factor is exp(-tilt * return) over its mean.
TILTS = 2.0 ** -np.arange(12)
_GROUPS = (slice(0, 8), slice(8, 16), slice(16, 28))  # Each has a third of the weight.
_LOG_WEIGHTS = -np.log(3 * np.repeat([8, 8, 12], [8, 8, 12]))
_LARGEST_LOG = math.log(1e300)  # JSON has no infinity.
_CHUNK_BETS, _CHART_POINTS = 2048, 400


class AdvertisedOdds:
    """For each distinct bet, its true edge, and what it pays with which advertised chance."""

    def __init__(self) -> None:
        self.edges = array("d")
        self._bet_indices, self._pays, self._chances = array("i"), array("d"), array("d")

    def add(self, bet: Bet, law: Law) -> tuple[int, tuple[tuple[float, tuple[int, int]], ...]]:
        """Returns the `odds_index` and the `possible_pays` of a `ParsedBet`."""
        cases = [(bet.pays(result), float(chance)) for result, chance in bet.cases(law)]
        for paid, chance in cases:
            if bet.shown_chance:
                chance = float(bet.shown_chance) if paid else 1 - float(bet.shown_chance)
            self._bet_indices.append(len(self.edges))
            self._pays.append(float(paid))
            self._chances.append(chance)
        self.edges.append(1 - sum(float(pays) * chance for pays, chance in cases))
        possible = {(float(pays), pays.as_integer_ratio()) for pays, _ in cases}
        return len(self.edges) - 1, tuple(sorted(possible, reverse=True))

    def means(self, function: Any) -> Any:
        """For each bet, the advertised mean of a function of its payout per unit staked."""
        weights = np.asarray(self._chances) * function(np.asarray(self._pays))
        return np.bincount(self._bet_indices, weights, len(self.edges))


class BetSeries:
    """Every bet whose money was read, in the order of play, as parallel arrays."""

    def __init__(self) -> None:
        self.stakes, self.profits = array("d"), array("d")
        self.returns = array("d")  # The payout per unit staked, before the currency's rounding.
        self.odds_indices = array("i")  # Into `AdvertisedOdds`; -1 if the chances are not known.
        self.currency_indices = array("B")

    def extend(self, *columns: Any) -> None:
        """Append NumPy arrays, one for each attribute in the order above."""
        for column, more in zip(vars(self).values(), columns, strict=True):
            column.frombytes(more.astype(column.typecode).tobytes())

    def reorder_from(self, start: int, order: Any) -> None:
        for column in vars(self).values():
            tail = np.asarray(column)[start:]
            tail[:] = tail[order]

    def in_currency(self, index: int) -> Any:
        return np.flatnonzero(np.asarray(self.currency_indices) == index)


def balance(series: BetSeries, odds: AdvertisedOdds, currency: int) -> tuple[float, int, Any]:
    """A currency's expected loss, how many bets that covers, and the balance chart's points."""
    rows = series.in_currency(currency)
    indices = np.asarray(series.odds_indices)[rows]
    edges = np.append(odds.edges, 0.0)[indices]  # The index -1 picks the added zero.
    expected = -np.cumsum(np.asarray(series.stakes)[rows] * edges)
    real = np.cumsum(np.asarray(series.profits)[rows])
    charted = np.unique(np.linspace(0, len(rows) - 1, _CHART_POINTS).astype(int)).tolist()
    points = ((row + 1, float(real[row]), float(expected[row])) for row in charted)
    return -float(expected[-1]), int((indices >= 0).sum()), ((0, 0.0, 0.0), *points)


def e_values(series: BetSeries, odds: AdvertisedOdds, left_out: Sequence[str]) -> Evidence:
    covered = (np.asarray(series.odds_indices) >= 0) & (np.asarray(series.stakes) > 0)
    indices, count = np.asarray(series.odds_indices)[covered], int(covered.sum())
    large, returns = _large_stakes(series)[covered], np.asarray(series.returns)[covered]
    win_chances = odds.means(lambda pays: pays > 1)
    capped = np.minimum(win_chances, 1 - 1e-12)
    # By distinct bet and test: the log factor after a loss, and the log of the tilted mean.
    after_loss = np.log1p(-WIN_SHARES * capped[:, None]) - np.log1p(-capped[:, None])
    tilted_means = np.log([odds.means(lambda pays, s=s: np.exp(-s * pays)) for s in TILTS]).T
    logs, combined = np.zeros(len(_LOG_WEIGHTS)), np.zeros(count + 1)  # combined[n] follows n bets.
    for start in range(0, count, _CHUNK_BETS):
        chunk = slice(start, start + _CHUNK_BETS)
        wins = np.where(returns[chunk, None] > 1, np.log(WIN_SHARES), after_loss[indices[chunk]])
        tilted = -TILTS * returns[chunk, None] - tilted_means[indices[chunk]]
        path = logs + np.cumsum(np.hstack([wins, wins * large[chunk, None], tilted]), axis=0)
        combined[1:][chunk], logs = _log_sum_exp(path + _LOG_WEIGHTS), path[-1]
    means = [_exp(_log_sum_exp(logs[group]) - math.log(len(logs[group]))) for group in _GROUPS]
    alarms, peak = np.flatnonzero(combined >= math.log(ALARM)), int(combined.argmax())
    charted = np.unique(np.append(np.linspace(0, count, _CHART_POINTS).astype(int), peak))
    counts = np.bincount(indices, minlength=len(odds.edges))
    return Evidence(
        bets=count,
        won=int((returns > 1).sum()),
        expected_wins=float(win_chances[indices].sum()),
        wins=means[0],
        large_stakes=means[1],
        returns=means[2],
        combined=_exp(combined[-1]),
        peak=_exp(combined[peak]),
        alarm=bool(len(alarms)),
        alarm_at=int(alarms[0]) if len(alarms) else None,
        detectable_edge=_detectable_edge(odds, counts, capped, after_loss) if count else None,
        left_out=tuple(left_out),
        _trace=tuple((bets, _exp(combined[bets])) for bets in charted.tolist()),
    )


def _large_stakes(series: BetSeries) -> Any:
    """Which stakes are above twice the mean of the earlier ones in their currency."""
    large = np.zeros(len(series.stakes), bool)
    for rows in map(series.in_currency, range(len(np.bincount(series.currency_indices)))):
        stakes = np.asarray(series.stakes)[rows]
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
