"""A page of settled rounds, and the loss that was expected beside the real one."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from operator import attrgetter

from housemath._apps.house import costs
from housemath._apps.house.chips import chips_text
from housemath._apps.house.export import COLUMNS, export_row
from housemath._apps.house.ledger import StoredRound
from housemath._apps.house.replies import Verifier, verifier_of
from housemath._apps.house.storage import Storage
from housemath._apps.house.totals import Sums, sums_by_game
from housemath._core.formatting import integer_text
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, joined, msg, msg_in, translate
from housemath._core.names import NameText
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Table

PAGE = Limit(
    msg("rounds in a page of the house's history"), 10_000, msg("For them all, use house export.")
)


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


def history_page(storage: Storage, count: int, before: int) -> History:
    with storage.reading() as ledger:
        by_game, last = sums_by_game(ledger), min(before - 1, ledger.settled_count())
        page = list(ledger.rounds(last - count + 1, last))
        expected_loss = cache(costs.expected_loss)
        return History(
            rows=tuple(_past(stored, expected_loss(stored.terms)) for stored in page),
            older=page[0].id if page and page[0].id > 1 else None,
            totals=_totals(sum(by_game.values(), Sums())),
            games={name: _totals(sums) for name, sums in by_game.items()},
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


def _totals(sums: Sums) -> Totals:
    return Totals(
        rounds=sums.rounds,
        staked=chips_text(sums.staked),
        payout=chips_text(sums.payout),
        loss=chips_text(sums.staked - sums.payout),
        expected_loss=costs.loss_text(sums.expected_loss) if sums.priced_rounds else None,
        compared_loss=chips_text(sums.compared_loss) if sums.priced_rounds else None,
    )
