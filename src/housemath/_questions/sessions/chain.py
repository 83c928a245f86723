"""What the two forms of a session's Markov chain share: `StateGraph` and `BalanceLattice`.

Each holds the probability (the "mass") of every state in two buffers. A round reads one buffer and
writes the other, and then they change places.
"""

from typing import Any, NamedTuple

import numpy as np

from housemath._questions.sessions.rules import SessionRules

_TOTALS = [
    ("buffer", np.int64),  # The one that the next round reads: 0 or 1.
    ("used", np.int64),  # The live states of a graph, or the cells that a lattice has reached.
    ("steps", np.int64),  # The work done so far. Following one move of a graph is one step.
    ("wagered", np.float64),  # The mean total wagered so far.
    ("played", np.float64),  # The mean number of rounds played so far.
    ("turnover", np.int64),  # What each session on a lattice has wagered, if that is all alike.
    ("dropped", np.float64),  # The mass that was left out as negligible.
]


class NoRoom(Exception):
    """This form of the chain cannot hold the session's states."""


def new_totals() -> Any:
    """A chain's running figures, as a NumPy record, whose fields compiled code can assign to."""
    return np.zeros(1, _TOTALS)[0]


class PayTables(NamedTuple):
    """Every bet's pays, padded to one length with copies of its first that have no chance."""

    tables: Any  # [bet], each as in `profit_of`.
    chances: Any  # [bet, pay]


def negligible(rules: SessionRules, mass: float, balance: int, threshold: float) -> bool:
    """Whether a state's chance, and its part of the mean balance in bankrolls, are both tiny."""
    return mass * max(balance, rules.bankroll) < threshold * rules.bankroll
