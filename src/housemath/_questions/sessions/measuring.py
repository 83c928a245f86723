"""From simulated sessions to figures with intervals."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from housemath._core.figure import Figure
from housemath._core.intervals import measured_mean, measured_share
from housemath._engine.sampling import affordable
from housemath._questions.sessions.fates import SHARES, Ends, Fate, spread
from housemath._questions.sessions.playing import Log, Table
from housemath._questions.sessions.terms import Terms

_PILOT, _FEWEST, _MOST, _EFFORT = 100, 1000, 100_000, 30_000_000
_RARE = 20


def enough_sessions(table: Table, terms: Terms) -> int:
    """A round number of sessions that takes a few seconds, by the length of the first ones."""
    fitting = affordable(table.game, _EFFORT) / (1 + table.play(terms, _PILOT).rounds.mean())
    return min(max(int(float(f"{fitting:.0e}")), _FEWEST), _MOST)


def measure(table: Table, terms: Terms, sessions: int, edge: Figure | None) -> Fate:
    log = table.play(terms, sessions)
    scale, whole = terms.scale(table.parts)
    losses = (int(terms.bankroll * scale) - log.balance) / scale
    ticks, counts = np.unique(log.balance, return_counts=True)
    adds = bool(log.added.any() or log.uncovered.any())

    def share(hits: Any) -> Figure:
        return measured_share(int(hits), sessions)

    quantiles = np.quantile(log.fan, SHARES, axis=0, method="inverted_cdf").T / scale
    return Fate(
        ends=Ends(*map(share, np.bincount(log.end, minlength=4))),
        ahead=share(np.count_nonzero(losses < 0)),
        mean_balance=_mean(log.balance / scale),
        mean_loss=_mean(losses),
        mean_wagered=_mean(log.wagered / scale),
        mean_rounds=_mean(log.rounds),
        mean_added=_mean(log.added / scale) if adds else None,
        uncovered=share(log.uncovered.sum()) if adds else None,
        **spread(ticks.tolist(), counts.tolist(), scale, share),
        _fan=tuple(zip(log.marks.tolist(), map(tuple, quantiles.tolist()), strict=True))
        if terms.rounds
        else (),
        _tick=None if whole else Fraction(1, scale),
        _thin=_thin(log, losses, scale, edge),
    )


def _mean(values: Any) -> Figure:
    variance = values.var(ddof=min(len(values) - 1, 1))
    return measured_mean(float(values.mean()), float(variance), len(values))


def _thin(log: Log, losses: Any, scale: int, edge: Figure | None) -> bool:
    """Whether a few sessions make most of the spread, or the rare large ones have not come."""
    if len(losses) < _FEWEST:
        return True
    squares = (losses - losses.mean()) ** 2
    if np.partition(squares, -_RARE)[-_RARE:].sum() > 0.5 * squares.sum():
        return True
    if edge is None or log.uncovered.any():
        return False
    luck = losses - edge.value * log.wagered / scale
    error = math.sqrt(min(luck.var(), losses.var()) / len(luck))
    return bool(abs(luck.mean()) > 4 * error + 1e-12)
