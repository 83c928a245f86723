"""The totals of a ledger's rounds. Checkpoints make them as quick to read on any ledger."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from fractions import Fraction
from typing import TypeAlias

from housemath._apps.house import costs
from housemath._apps.house.ledger import BetTerms, Ledger
from housemath._core.messages import msg
from housemath._core.progress import progress

CHECKPOINT_ROUNDS = 100
_SUM_ROUNDS = 50_000  # Rounds in one SQL sum. With the limit on a balance, it fits 64 bits.
# Expected losses are summed in fixed point, since a sum of fractions would grow without bound.
_FIXED_POINT = 10**24


@dataclass
class Sums:
    rounds: int = 0
    staked: int = 0
    payout: int = 0
    priced_rounds: int = 0  # Those that have an expected loss. The next two cover only those.
    fixed_point_loss: int = 0
    compared_loss: int = 0
    stakes_to_price: int = 0  # First stakes, in a game that is priced only when it is shown.

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def expected_loss(self) -> Fraction:
        return Fraction(self.fixed_point_loss, _FIXED_POINT)

    def priced(self, loss: Fraction | None) -> "Sums":
        """These rounds with their expected loss, if they have one."""
        if loss is None:
            return Sums(self.rounds, self.staked, self.payout)
        figures = self.rounds, round(loss * _FIXED_POINT), self.staked - self.payout
        return Sums(self.rounds, self.staked, self.payout, *figures)


# By game, and for the stakes that are still to price, also by version, settings and bet.
_Groups: TypeAlias = dict[BetTerms, Sums]


def sums_by_game(ledger: Ledger) -> dict[str, Sums]:
    by_game: dict[str, Sums] = {}
    for terms, sums in sorted(_groups(ledger).items()):
        if sums.stakes_to_price:
            sums = sums.priced(costs.expected_loss(terms._replace(stake=sums.stakes_to_price)))
        by_game[terms.game] = by_game.get(terms.game, Sums()) + sums
    return by_game


def checkpoint(ledger: Ledger, settled: int) -> None:
    """Store the totals, if that many settled rounds call for it."""
    if settled % CHECKPOINT_ROUNDS == 0:
        rows = [[*terms, *astuple(sums)] for terms, sums in _groups(ledger).items()]
        ledger.add_checkpoint(settled, json.dumps(rows, separators=(",", ":")))


def _groups(ledger: Ledger) -> _Groups:
    """The last checkpoint, and the rounds after it."""
    (covered, stored), settled = ledger.last_checkpoint(), ledger.settled_count()
    try:
        groups = {BetTerms(*row[:5]): Sums(*map(int, row[5:])) for row in json.loads(stored)}
    except (ValueError, TypeError, LookupError) as error:
        raise sqlite3.DatabaseError(msg("its rows do not fit together")) from error
    if settled - covered <= CHECKPOINT_ROUNDS:
        return _with_bets(groups, ledger.totals_by_bet(covered + 1, settled))
    with progress(msg("Adding up the rounds"), settled - covered) as advance:
        for first in range(covered + 1, settled + 1, _SUM_ROUNDS):
            groups = _with_bets(groups, ledger.totals_by_bet(first, first + _SUM_ROUNDS - 1))
            advance(_SUM_ROUNDS)
    return groups


def _with_bets(groups: _Groups, bets: Iterable[tuple[BetTerms, int, int, int]]) -> _Groups:
    for terms, rounds, staked, payout in bets:
        if costs.is_slow_to_price(terms):  # A bet must not wait for an analyser.
            key = terms._replace(stake=0)
            sums = Sums(rounds, staked, payout, stakes_to_price=rounds * terms.stake)
        else:
            key, loss = BetTerms(terms.game, 0, "", "", 0), costs.expected_loss(terms)
            sums = Sums(rounds, staked, payout).priced(loss and loss * rounds)
        groups[key] = groups.get(key, Sums()) + sums
    return groups
