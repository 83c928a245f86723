"""Were the odds as advertised? E-values, which stay valid whenever the player stops."""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from housemath._engine.bets import Bet
from housemath._engine.laws import Law
from housemath._questions.audit.findings import ALARM, Evidence, Point

SUSPICIONS = 1 - 2.0 ** np.arange(8) / 200  # Wins come only this share of the advertised times.
TILTS = 2.0 ** -np.arange(12)
# `combined` is a weighted mean of 28 products: wins, wins on large stakes, and returns.
_PARTS = (slice(0, 8), slice(8, 16), slice(16, 28))
_LOG_WEIGHTS = -np.log(3 * np.repeat([8, 8, 12], [8, 8, 12]))
_LARGEST = math.log(1e300)  # JSON has no infinity.
_CHUNK, _POINTS = 2048, 400


class Odds:
    """What each different bet pays, how often that is advertised, and its true edge."""

    def __init__(self) -> None:
        self.edges = array("d")
        self._owners, self._pays, self._chances = array("i"), array("d"), array("d")

    def add(self, bet: Bet, law: Law) -> tuple[int, tuple[tuple[float, int, int], ...]]:
        """The bet's place here, and all that it can pay."""
        cases = [(bet.pays(result), float(chance)) for result, chance in bet.cases(law)]
        for paid, chance in cases:
            if bet.shown_chance:
                chance = float(bet.shown_chance) if paid else 1 - float(bet.shown_chance)
            self._owners.append(len(self.edges))
            self._pays.append(float(paid))
            self._chances.append(chance)
        self.edges.append(1 - sum(float(pays) * chance for pays, chance in cases))
        pays = {(float(it), *it.as_integer_ratio()) for it, _ in cases}
        return len(self.edges) - 1, tuple(sorted(pays, reverse=True))

    def means(self, of: Any) -> Any:
        """Each bet's advertised mean of a function of the payout."""
        weights = np.asarray(self._chances) * of(np.asarray(self._pays))
        return np.bincount(self._owners, weights, len(self.edges))


@dataclass
class Series:
    """Every bet whose money was read. `odds` is -1 for one that the e-values leave out."""

    stakes: Any
    profits: Any
    returns: Any  # The payout per unit staked, before the currency's rounding.
    odds: Any
    purses: Any

    @classmethod
    def empty(cls) -> "Series":
        return cls(array("d"), array("d"), array("d"), array("i"), array("B"))

    def extend(self, *columns: Any) -> None:
        for column, more in zip(vars(self).values(), columns, strict=True):
            column.frombytes(more.astype(column.typecode).tobytes())

    def reorder_from(self, start: int, order: Any) -> None:
        for column in vars(self).values():
            tail = np.asarray(column)[start:]
            tail[:] = tail[order]

    def of_purse(self, purse: int) -> Any:
        return np.flatnonzero(np.asarray(self.purses) == purse)


def balance(series: Series, odds: Odds, purse: int) -> tuple[float, int, list[Point]]:
    """A currency's expected loss, the bets that it covers, and its balance along the way."""
    rows = series.of_purse(purse)
    places = np.asarray(series.odds)[rows]
    edges = np.append(odds.edges, 0.0)[places]
    expected = -np.cumsum(np.asarray(series.stakes)[rows] * edges)
    real = np.cumsum(np.asarray(series.profits)[rows])
    shown = np.unique(np.linspace(0, len(rows) - 1, _POINTS).astype(int))
    points = [Point(int(at) + 1, float(real[at]), float(expected[at])) for at in shown]
    return -float(expected[-1]), int((places >= 0).sum()), [Point(0, 0.0, 0.0), *points]


def weigh(series: Series, odds: Odds, purses: int, left_out: Sequence[str]) -> Evidence:
    covered = (np.asarray(series.odds) >= 0) & (np.asarray(series.stakes) > 0)
    places, count = np.asarray(series.odds)[covered], int(covered.sum())
    large, returns = _large(series, purses)[covered], np.asarray(series.returns)[covered]
    logs, combined = np.zeros(28), np.zeros(count + 1)
    for start, steps in _steps(odds, places, returns, large):
        path = logs + np.cumsum(steps, axis=0)
        combined[start + 1 : start + 1 + len(path)] = _log_sum(path + _LOG_WEIGHTS)
        logs = path[-1]
    wins, stakes, tilted = (_log_sum(logs[part]) - math.log(len(logs[part])) for part in _PARTS)
    alarms, peak = np.flatnonzero(combined >= math.log(ALARM)), int(combined.argmax())
    shown = np.unique(np.append(np.linspace(0, count, _POINTS).astype(int), peak))
    chances = odds.means(lambda pays: pays > 1)
    return Evidence(
        bets=count,
        won=int((returns > 1).sum()),
        expected_wins=float(chances[places].sum()),
        wins=_plain(wins),
        large_stakes=_plain(stakes),
        returns=_plain(tilted),
        combined=_plain(combined[-1]),
        peak=_plain(combined[peak]),
        alarm=bool(len(alarms)),
        alarm_at=int(alarms[0]) if len(alarms) else None,
        detectable_edge=_detectable_edge(odds, np.bincount(places, minlength=len(odds.edges))),
        left_out=tuple(left_out),
        _trace=tuple((int(at), _plain(combined[at])) for at in shown),
    )


def _large(series: Series, purses: int) -> Any:
    """Which stakes are above twice the mean of the earlier ones in their currency."""
    large = np.zeros(len(series.stakes), bool)
    for rows in map(series.of_purse, range(purses)):
        stakes = np.asarray(series.stakes)[rows]
        means = np.cumsum(stakes)[:-1] / np.arange(1, len(rows))
        # The margin keeps a stake of exactly twice the mean out, whatever the sum's rounding.
        large[rows[1:]] = stakes[1:] > 2 * (1 + 1e-9) * means
    return large


def _steps(odds: Odds, places: Any, returns: Any, large: Any) -> Iterator[tuple[int, Any]]:
    """The logarithm of each bet's factor in each of the 28 products, a chunk at a time."""
    if not len(places):
        return
    after_loss = _after_loss(odds.means(lambda pays: pays > 1))
    expected = np.log([odds.means(lambda pays, s=s: np.exp(-s * pays)) for s in TILTS]).T
    for start in range(0, len(places), _CHUNK):
        part = slice(start, start + _CHUNK)
        back = returns[part, None]
        wins = np.where(back > 1, np.log(SUSPICIONS), after_loss[places[part]])
        tilted = -TILTS * back - expected[places[part]]
        yield start, np.hstack([wins, wins * large[part, None], tilted])


def _after_loss(chances: Any) -> Any:
    p = np.minimum(chances, 1 - 1e-12)[:, None]
    return np.log1p(-SUSPICIONS * p) - np.log1p(-p)


def _detectable_edge(odds: Odds, counts: Any) -> float | None:
    """The house edge, through fewer wins, at which these bets would be expected to raise the alarm.

    That is where the best suspicion's expected logarithm, with its weight, reaches the alarm's.
    """
    if not counts.sum():
        return None
    chances = np.minimum(odds.means(lambda pays: pays > 1), 1 - 1e-12)
    after_loss = _after_loss(chances)
    # With wins coming a share k of the advertised times, the expected logarithm is a + k b.
    a, b = counts @ after_loss, (counts * chances) @ (np.log(SUSPICIONS) - after_loss)
    needed = math.log(ALARM) - _LOG_WEIGHTS[0]
    if not b.all() or (share := ((needed - a) / b).max()) <= 0:
        return None
    won, rest = odds.means(lambda x: x * (x > 1)), odds.means(lambda x: x * (x <= 1))
    returned = share * won + rest * (1 - share * chances) / (1 - chances)
    return float(1 - counts @ returned / counts.sum())


def _log_sum(logs: Any) -> Any:
    top = logs.max(axis=-1)
    # Terms that are too small to count would slow the exponential down.
    return top + np.log(np.exp(np.maximum(logs - top[..., None], -50)).sum(axis=-1))


def _plain(log: Any) -> float:
    return math.exp(min(log, _LARGEST))
