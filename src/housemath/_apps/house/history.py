"""A page of settled rounds, and the loss that was expected beside the real one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from operator import attrgetter
from threading import Lock

from housemath._apps.house import costs
from housemath._apps.house.chips import chips_text
from housemath._apps.house.export import COLUMNS, export_row
from housemath._apps.house.ledger import StoredRound
from housemath._apps.house.replies import Verifier, verifier_of
from housemath._apps.house.storage import Storage
from housemath._core.formatting import integer_text
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, joined, msg, msg_in, translate
from housemath._core.names import NameText
from housemath._core.progress import progress
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table

PAGE = Limit(
    msg("rounds in a page of the house's history"), 10_000, msg("For them all, use house export.")
)
_SUM_ROUNDS = 50_000  # Rounds in one SQL sum. With the limit on a balance, it fits 64 bits.
# Expected losses are summed in fixed point, since a sum of fractions would grow without bound.
_FIXED_POINT = 10**24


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
            yield msg("No rounds yet. Try: housemath house bet dice under:50 --stake 1")
            return
        header = (
            *(msg("Round"), msg("Game"), msg("Bet"), msg("Outcome"), msg("Seed")),
            *(msg("Nonce"), msg("Staked"), msg("Paid"), msg("Balance")),
        )
        yield Table(header, list(map(_cells, self.rows)), "rllll")
        if self.older:
            yield msg("For earlier rounds, add [--before {round}].", round=self.older)
        sums = [
            (
                *(NameText(name), integer_text(total.rounds), total.staked, total.loss),
                total.expected_loss or msg_in("expected loss", "none"),
            )
            for name, total in self.games.items()
        ]
        titles = msg("Game"), msg("Rounds"), msg("Staked"), msg("Real loss"), msg("Expected loss")
        yield Table(titles, sums)
        if self.totals.expected_loss:
            comparison = _comparison(self.totals.expected_loss, self.totals.compared_loss or "")
            note = msg("Blackjack's figure is for basic strategy.")
            yield joined([comparison, note if "blackjack" in self.games else ""])

    def _rows(self) -> Rows:
        return [COLUMNS, *map(attrgetter(*COLUMNS), self.rows)]


def _cells(row: Past) -> tuple[str, ...]:
    bet, outcome = _shortened(NameText(row.bet)), _shortened(_outcome_text(row))
    seed = msg_in("seed", "revealed") if row.server_seed else msg_in("seed", "live")
    amounts = row.staked, row.payout, row.balance
    return str(row.round), NameText(row.game), bet, outcome, seed, str(row.nonce), *amounts


def _outcome_text(row: Past) -> str:
    if row.game.startswith("slots/"):  # A slot's symbols have the same names in every language.
        return row.outcome
    return NumberText(row.outcome) if row.outcome[:1].isdigit() else NameText(row.outcome)


def _shortened(message: str) -> str:
    text = translate(message)
    return text if len(text) <= 30 else f"{text[:27]}..."


def _comparison(expected_loss: str, real_loss: str) -> str:
    expected, real = (NumberText(loss.removeprefix("-")) for loss in (expected_loss, real_loss))
    forecast = (
        msg("Against the house you were expected to win {amount} chips", amount=expected)
        if expected_loss.startswith("-")
        else msg("Against the house you were expected to lose {amount} chips", amount=expected)
    )
    if real_loss.startswith("-"):
        return msg("{forecast}, and won {amount}.", forecast=forecast, amount=real)
    return msg("{forecast}, and lost {amount}.", forecast=forecast, amount=real)


class HistoryReader:
    """Keeps running totals. The ledger is append-only, so each round is added to them once."""

    def __init__(self, storage: Storage) -> None:
        self._storage, self._lock = storage, Lock()
        self._overall, self._by_game = (
            _RunningTotal(),
            defaultdict[str, _RunningTotal](_RunningTotal),
        )

    def page(self, count: int, before: int) -> History:
        with self._lock, self._storage.reading() as ledger:
            settled = ledger.settled_count()
            with progress(msg("Adding up the rounds"), settled - self._overall.rounds) as advance:
                for first in range(self._overall.rounds + 1, settled + 1, _SUM_ROUNDS):
                    bets = ledger.totals_by_bet(first, first + _SUM_ROUNDS - 1)
                    # Pricing is slow, so it comes first: an interruption then adds nothing.
                    losses = [costs.expected_loss(terms) for terms, *_ in bets]
                    for loss, (terms, *figures) in zip(losses, bets, strict=True):
                        self._overall.add(loss, *figures)
                        self._by_game[terms.game].add(loss, *figures)
                    advance(_SUM_ROUNDS)
            last = min(before - 1, settled)
            page = list(ledger.rounds(last - count + 1, last))
            expected_loss = cache(costs.expected_loss)
            return History(
                rows=tuple(_past(stored, expected_loss(stored.terms)) for stored in page),
                older=page[0].id if page and page[0].id > 1 else None,
                totals=self._overall.totals(),
                games={name: self._by_game[name].totals() for name in sorted(self._by_game)},
            )


def _past(stored: StoredRound, expected_loss: Fraction | None) -> Past:
    result = stored.result
    assert result
    return Past(
        **dict(zip(COLUMNS, export_row(stored, stored.seeds.client), strict=True)),
        round=stored.id,
        time=datetime.fromtimestamp(result.time, UTC).isoformat(),
        staked=chips_text(result.staked),
        net=chips_text(result.payout - result.staked),
        balance=chips_text(result.balance),
        expected_loss=None if expected_loss is None else costs.loss_text(expected_loss),
        verifier=verifier_of(stored),
    )


@dataclass
class _RunningTotal:
    rounds: int = 0
    staked: int = 0
    payout: int = 0
    priced: bool = False  # Whether any round had an expected loss. The next two cover only those.
    expected_loss: int = 0  # In chips times `_FIXED_POINT`.
    compared_loss: int = 0

    def add(self, loss_per_round: Fraction | None, rounds: int, staked: int, payout: int) -> None:
        self.rounds += rounds
        self.staked += staked
        self.payout += payout
        if loss_per_round is not None:
            self.priced = True
            self.expected_loss += round(loss_per_round * rounds * _FIXED_POINT)
            self.compared_loss += staked - payout

    def totals(self) -> Totals:
        expected_loss = costs.loss_text(Fraction(self.expected_loss, _FIXED_POINT))
        return Totals(
            rounds=self.rounds,
            staked=chips_text(self.staked),
            payout=chips_text(self.payout),
            loss=chips_text(self.staked - self.payout),
            expected_loss=expected_loss if self.priced else None,
            compared_loss=chips_text(self.compared_loss) if self.priced else None,
        )
