"""A page of settled rounds, and the loss that was expected beside the real one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from operator import attrgetter
from threading import Lock

from housemath._apps.house.chips import chips
from housemath._apps.house.costs import Costs, rounded
from housemath._apps.house.export import Line, line_of
from housemath._apps.house.ledger import Stored, Terms
from housemath._apps.house.replies import Verifier, verifier_of
from housemath._apps.house.storage import Storage
from housemath._core.limits import Limit
from housemath._core.progress import progress
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table

PAGE = Limit("rounds in a page of the house's history", 10_000, "For them all, use house export.")
_BATCH = 50_000  # Rounds that are summed at once. With the limit on a balance, sums fit 64 bits.
_FINE = 10**24  # Parts of a chip in a total expected loss. A sum of fractions would grow for ever.


@dataclass(frozen=True, kw_only=True)
class Past:
    """A settled round: the export's columns, then the rest. `server_seed` is empty and `verifier`
    null while the seed is live. Poker has no `expected_loss`. `time` is ISO 8601."""

    game: str
    server_seed: str
    commitment: str
    client_seed: str
    nonce: int
    bet: str
    stake: str
    outcome: str
    payout: str
    currency: str
    actions: str
    settings: str
    rules: int
    round: int
    time: str
    staked: str
    net: str
    balance: str
    expected_loss: str | None
    verifier: Verifier | None


@dataclass(frozen=True, kw_only=True)
class Totals:
    """`loss` is negative after a net win. `expected_loss` covers the rounds that have one, and
    `compared_loss` is the real loss on just those."""

    rounds: int
    staked: str
    payout: str
    loss: str
    expected_loss: str | None
    compared_loss: str | None


@dataclass(frozen=True, kw_only=True)
class History(Result):
    """A page of rounds in the order played. `older` is the `before` of the page before it.
    `totals` and `games` cover the whole ledger. Blackjack's expected loss is by basic strategy."""

    rows: tuple[Past, ...]
    older: int | None
    totals: Totals
    games: dict[str, Totals]

    def _view(self) -> Iterator[Block]:
        if not self.totals.rounds:
            yield "No rounds yet. Try: housemath house bet dice under:50 --stake 1"
            return
        rows = [
            (
                *(str(row.round), row.game, _short(row.bet), _short(row.outcome)),
                *("revealed" if row.server_seed else "live", str(row.nonce)),
                *(row.staked, row.payout, row.balance),
            )
            for row in self.rows
        ]
        header = ("Round", "Game", "Bet", "Outcome", "Seed", "Nonce", "Staked", "Paid", "Balance")
        yield Table(header, rows, "rllll")
        if self.older:
            yield f"For earlier rounds, add --before {self.older}."
        sums = [
            (name, f"{total.rounds:,}", total.staked, total.loss, total.expected_loss or "none")
            for name, total in self.games.items()
        ]
        yield Table(("Game", "Rounds", "Staked", "Real loss", "Expected loss"), sums)
        if self.totals.expected_loss:
            expected = _fared(self.totals.expected_loss, "lose", "win")
            real = _fared(self.totals.compared_loss or "", "lost", "won")
            note = " Blackjack's figure is for basic strategy." if "blackjack" in self.games else ""
            yield f"Against the house you were expected to {expected} chips, and {real}.{note}"

    def _rows(self) -> Rows:
        return [Line._fields, *map(attrgetter(*Line._fields), self.rows)]


def _short(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:27]}..."


def _fared(loss: str, lose: str, win: str) -> str:
    return f"{win} {loss[1:]}" if loss.startswith("-") else f"{lose} {loss}"


class Accounts:
    """A house's running totals. The ledger only grows, so each round is added to them once."""

    def __init__(self, storage: Storage, costs: Costs) -> None:
        self._storage, self._costs, self._turn = storage, costs, Lock()
        self._all, self._games = _Sum(), defaultdict[str, _Sum](_Sum)

    def history(self, count: int, before: int) -> History:
        with self._turn, self._storage.reading() as ledger:
            settled = ledger.settled_count()
            with progress("Adding up the rounds", settled - self._all.rounds) as advance:
                for first in range(self._all.rounds + 1, settled + 1, _BATCH):
                    self._add(ledger.sums(first, first + _BATCH - 1))
                    advance(_BATCH)
            last = min(before - 1, settled)
            page = list(ledger.rounds(last - count + 1, last))
            expected = cache(self._costs.expected_loss)
            return History(
                rows=tuple(_past(stored, expected(stored.terms)) for stored in page),
                older=page[0].id if page and page[0].id > 1 else None,
                totals=self._all.totals(),
                games={name: self._games[name].totals() for name in sorted(self._games)},
            )

    def _add(self, sums: list[tuple[Terms, int, int, int]]) -> None:
        # Priced first, so that an interruption adds no half of a batch.
        losses = [self._costs.expected_loss(terms) for terms, *_ in sums]
        for loss, (terms, *figures) in zip(losses, sums, strict=True):
            for total in (self._all, self._games[terms.game]):
                total.add(loss, *figures)


def _past(stored: Stored, expected: Fraction | None) -> Past:
    result = stored.result
    assert result
    return Past(
        **line_of(stored)._asdict(),
        round=stored.id,
        time=datetime.fromtimestamp(result.time, UTC).isoformat(),
        staked=chips(result.staked),
        net=chips(result.payout - result.staked),
        balance=chips(result.balance),
        expected_loss=None if expected is None else rounded(expected),
        verifier=verifier_of(stored),
    )


@dataclass
class _Sum:
    rounds: int = 0
    staked: int = 0
    payout: int = 0
    compared: int = 0
    expected: int | None = None

    def add(self, each: Fraction | None, rounds: int, staked: int, payout: int) -> None:
        self.rounds += rounds
        self.staked += staked
        self.payout += payout
        if each is not None:
            self.expected = (self.expected or 0) + round(each * rounds * _FINE)
            self.compared += staked - payout

    def totals(self) -> Totals:
        return Totals(
            rounds=self.rounds,
            staked=chips(self.staked),
            payout=chips(self.payout),
            loss=chips(self.staked - self.payout),
            expected_loss=None
            if self.expected is None
            else rounded(Fraction(self.expected, _FINE)),
            compared_loss=None if self.expected is None else chips(self.compared),
        )
