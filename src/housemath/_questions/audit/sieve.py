"""Finding the bets of a batch that are plainly right, or plainly wait for their seed.

The sieve works on whole columns, with the `Checker`'s own readings and rules. It never accuses.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import count, groupby, repeat
from typing import Any

import numpy as np

from housemath._core.errors import InputError
from housemath._engine.bets import NOTHING
from housemath._engine.game import Game, Rule
from housemath._engine.outcomes import BoardOutcome
from housemath._questions.audit.checker import Checker
from housemath._questions.audit.dealing import Keyring
from housemath._questions.audit.entries import Cells
from housemath._questions.audit.money import Purse, returned, shows_multiplier
from housemath._questions.audit.numerals import currency_of, each_fits
from housemath._questions.audit.outcomes import plain_results, spelling_of
from housemath._questions.audit.rulebooks import Rulebook, Wager
from housemath._questions.audit.seeds import Pair

_NONCE, _HASH = re.compile(r"\d{1,18}", re.ASCII), re.compile("[0-9a-f]{64}")
_ANY_HASH = Pair("", None, "", True, "", 0)  # Stands for the pair of every crash round.


class Sifted:
    """A batch's columns, as arrays. They mean something only where `plain` is true."""

    def __init__(self, books: list[Any], book_of: Any) -> None:
        size = len(book_of)
        self.shelf, self.book_of, self.books = books, book_of, _objects(books)[book_of]
        self.plain = _spread(map(bool, books), book_of)
        self.revealed, self.committed, self.paid = np.zeros((3, size), bool)
        self.purses, self.wagers = np.empty((2, size), object)
        self.pairs: list[Any] = []
        self.claims, self.places = np.full((2, size), -1)  # A place is that of the row's pair.
        self.stakes: Sequence[Any] = ()  # Decimals, or text that reads as one.
        self.payouts: Sequence[Any] = ()
        self.nonces, self.results, self.currencies = np.zeros((3, size), np.int64)
        self.staked, self.paid_out, self.returns = np.zeros((3, size))
        self.odds = np.full(size, -1)

    def by_book(self, wanted: Any) -> Iterator[tuple[Rulebook, Any]]:
        return ((self.shelf[at], rows) for at, rows in _groups(self.book_of, wanted))


class Sieve:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._rounds = checker, checker.ledger.rounds
        self._amount, self._claim = _or_none(checker.amount), _or_none(checker.claim)
        self._purse = _or_none(checker.purse)
        self._schemes: dict[object, Rulebook] = {}  # The first rulebook of each.

    def sift(self, cells: Cells) -> Sifted:
        found, columns = Sifted(*self._books(cells)), self._checker.source.columns
        for odd in (cells.damage, cells.doubt, cells.actions, cells.unread, cells.copy):
            if any(odd):
                found.plain &= ~np.fromiter(map(bool, odd), bool)
        if not found.plain.any():
            return found
        ring, places = self._read_seeds(cells, found)
        for book, rows in found.by_book(found.plain & found.revealed):
            if book.chained:
                results = self._rounds.crashes(book.game, _taken(cells.server_seed, rows))
            else:
                results = self._rounds.results(book.game, ring, places[rows], found.nonces[rows])
            found.results[rows] = results
        if "outcome" in columns:
            self._check_outcomes(cells, found, ring, places)
        self._read_wagers(cells, found)
        if "stake" in columns:
            self._read_money(cells, found)
            self._check_payouts(cells, found)
        else:
            found.paid[:] = False
        if "outcome" not in columns:  # Then only a payout can be compared.
            found.plain &= found.paid | ~found.revealed
        return found

    def _books(self, cells: Cells) -> tuple[list[Any], Any]:
        books, book_of = _coded(self._book, cells.game, cells.settings, cells.rules)
        if not any(book and book.sized for book in books):
            return books, book_of
        settings = [
            book.with_size(cell, len(outcome.replace(",", " ").split()))
            if book and book.sized and outcome
            else cell
            for book, cell, outcome in zip(
                _objects(books)[book_of], cells.settings, cells.outcome, strict=True
            )
        ]
        return _coded(self._book, cells.game, settings, cells.rules)

    def _book(self, game: str, settings: str, rules: str) -> Rulebook | None:
        """A rulebook whose result alone is the outcome."""
        if isinstance(book := self._checker.book(game, settings, rules), str):
            return None
        return book if book.numeric or isinstance(book.game.outcome, BoardOutcome) else None

    def _read_seeds(self, cells: Cells, found: Sifted) -> tuple[Keyring, Any]:
        """Fill in the pairs and the nonces. Returns the pairs, and each row's place among them."""
        books, servers = found.shelf, cells.server_seed
        chained = _spread((bool(book and book.chained) for book in books), found.book_of)
        if chained.any():
            found.plain &= ~chained | _fitting(_HASH, servers)
            servers = np.where(chained, "", _objects(servers)).tolist()
        numbered = ~chained if chained.all() else _fitting(_NONCE, cells.nonce) & ~chained
        found.plain &= numbered | chained
        found.nonces[numbered] = np.fromiter(
            map(int, _taken(cells.nonce, np.flatnonzero(numbered))), np.int64
        )
        firsts = [book and self._schemes.setdefault(book.game.scheme, book) for book in books]
        schemes = _objects(firsts)[found.book_of].tolist()
        seeds, places = _coded_runs(
            self._pair, schemes, servers, cells.commitment, cells.client_seed
        )
        pairs = [pair for _, pair in seeds]
        found.pairs, found.places = pairs, places
        found.plain &= _spread(map(bool, pairs), places)
        found.revealed = _spread((bool(it and it.server is not None) for it in pairs), places)
        found.committed = _spread((bool(it and it.commitment) for it in pairs), places)
        asked = np.bincount(places[found.plain & found.revealed & numbered], minlength=len(pairs))
        return self._rounds.keyring([scheme for scheme, _ in seeds], pairs, asked), places

    def _pair(self, book: Any, server: str, commitment: str, client: str) -> tuple[Any, Any]:
        if book is None or book.chained:
            return None, None if not book or commitment or self._checker.copies else _ANY_HASH
        pair = _or_none(self._checker.pair)(book, server, commitment, client)
        return book.game.scheme, pair if pair and pair.kept else None

    def _check_outcomes(self, cells: Cells, found: Sifted, ring: Keyring, places: Any) -> None:
        """Keep the rows whose outcome is right, or can be read while their seed is hidden."""
        true, claims = found.results.copy(), found.claims
        forms = [book and (book.game.outcome, book.game.spelling) for book in found.shelf]
        for at, rows in _groups(_spread(map(forms.index, forms), found.book_of), found.plain):
            book, written = found.shelf[at], _taken(cells.outcome, rows)
            if isinstance(board := book.game.outcome, BoardOutcome):
                claims[rows] = _results(map(board.result, written))
            elif spelling := spelling_of(book.game, written[0]):
                claims[rows] = _results(map(spelling.read, written))
                wanted = np.isin(np.arange(len(true)), rows) & found.revealed
                for each, own in found.by_book(wanted):
                    game = _with_rule(each.game, spelling.rule)
                    true[own] = self._rounds.results(game, ring, places[own], found.nonces[own])
            elif (results := plain_results(book, written)) is not None:
                claims[rows] = results
            else:
                claims[rows] = _results(map(self._claim, repeat(book), written))
        found.plain &= np.where(found.revealed, claims == true, claims >= 0)

    def _read_wagers(self, cells: Cells, found: Sifted) -> None:
        priced = _spread((bool(book and book.game.bets) for book in found.shelf), found.book_of)
        for book, _ in found.by_book(found.plain & ~priced):
            self._checker.wager(book, "")  # Which notes that the game has no price.
        rows = np.flatnonzero(found.plain & priced)
        wagers = list(map(self._checker.wager, found.books[rows].tolist(), _taken(cells.bet, rows)))
        found.wagers[rows], found.paid[rows] = _objects(wagers), _are(wagers, Wager)
        if not found.paid[rows].all():
            found.plain[rows] = ~_are(wagers, str)

    def _read_money(self, cells: Cells, found: Sifted) -> None:
        found.stakes, found.staked, bare = self._amounts(cells.stake)
        found.payouts, found.paid_out, _ = self._amounts(cells.payout)
        found.plain &= (found.staked >= 0) & (found.paid_out >= 0)
        names = cells.currency if bare else list(map(currency_of, cells.currency, cells.stake))
        rows = np.flatnonzero(found.plain)
        purses, places = _coded(self._purse, _taken(names, rows))
        found.plain[rows] = _spread(map(bool, purses), places)
        found.purses[rows] = _objects(purses)[places]
        found.currencies[rows] = _spread((purse.index if purse else 0 for purse in purses), places)

    def _amounts(self, column: Sequence[str]) -> tuple[Any, Any, bool]:
        """As decimals and as doubles, with -1 for one that is unread; and whether all are bare."""
        if (bare := self._checker.numerals.bare_amounts(column)) is not None:
            return bare, np.fromiter(map(float, bare), float, len(bare)), True
        amounts = [-1 if it is None else it for it in map(self._amount, column)]
        return amounts, np.array(amounts, float), False

    def _check_payouts(self, cells: Cells, found: Sifted) -> None:
        def terms(rows: Any, *more: Any) -> list[Any]:
            money = (_taken(found.stakes, rows), _taken(found.payouts, rows))
            return [*money, *(it[rows].tolist() for it in (found.wagers, found.purses, *more))]

        paid = found.plain & found.paid
        shown, hidden = (np.flatnonzero(paid & it) for it in (found.revealed, ~found.revealed))
        found.odds[paid] = [wager.odds for wager in found.wagers[paid].tolist()]
        found.returns[shown] = list(map(_settled, *terms(shown, found.paid_out, found.results)))
        found.returns[hidden] = list(map(returned, *terms(hidden, found.staked, found.paid_out)))
        found.plain &= found.returns >= 0
        if any(cells.multiplier):
            said, pays = _taken(cells.multiplier, shown), found.returns[shown].tolist()
            found.plain[shown] &= np.fromiter(map(shows_multiplier, said, pays), bool)


def _settled(
    stake: Any, payout: Any, wager: Wager, purse: Purse, paid: float, result: int
) -> float:
    """What the bet pays for each unit staked, or -1 if that is not what it was paid."""
    bet = wager.bet
    if (pays := bet.pays(result)) is NOTHING and not paid:
        return 0.0
    top, bottom = pays.as_integer_ratio()
    right = purse.paid_right(Decimal(stake), Decimal(payout), top, bottom, bet.rounding)
    return top / bottom if right else -1.0


def _results(claims: Iterable[Any]) -> list[int]:
    """With -1 for a claim that is no rule's result."""
    return [claim if type(claim) is int and 0 <= claim < 2**63 else -1 for claim in claims]


@lru_cache(64)
def _with_rule(game: Game, rule: Rule) -> Game:
    return replace(game, rule=rule)


def _or_none(read: Callable[..., Any]) -> Callable[..., Any]:
    def tried(*cells: Any) -> Any:
        try:
            return read(*cells)
        except InputError:
            return None

    return tried


def _coded(read: Callable[..., Any], *columns: Sequence[Any]) -> tuple[list[Any], Any]:
    """The reading of each different row, and every row's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    size = len(columns[0])
    varied = [it for it in columns if size and (it[0] != it[-1] or it.count(it[0]) < size)]
    keys = varied[0] if len(varied) == 1 else zip(*varied, strict=True) if varied else [0] * size
    codes = np.fromiter(map(places.__getitem__, keys), np.intp, size)
    firsts = np.unique(codes, return_index=True)[1].tolist()
    return [read(*(column[at] for column in columns)) for at in firsts], codes


def _coded_runs(read: Callable[..., Any], *columns: Sequence[Any]) -> tuple[list[Any], Any]:
    """The same for long cells that seldom change, which are quicker to compare than to hash."""
    places: dict[Any, int] = defaultdict(count().__next__)
    runs = [(places[row], len(list(run))) for row, run in groupby(zip(*columns, strict=True))]
    codes, lengths = zip(*runs, strict=True)
    return [read(*row) for row in places], np.repeat(codes, lengths)


def _spread(values: Iterable[int], places: Any) -> Any:
    return np.array([*values, False])[places]


def _are(values: Any, kind: type) -> Any:
    return np.fromiter(map(isinstance, values, repeat(kind)), bool, len(values))


def _objects(values: Iterable[Any]) -> Any:
    return np.fromiter(values, object)


def _taken(column: Sequence[Any], rows: Any) -> Sequence[Any]:
    return column if len(rows) == len(column) else list(map(column.__getitem__, rows.tolist()))


def _fitting(pattern: re.Pattern[str], column: Sequence[str]) -> Any:
    fits = repeat(True) if each_fits(pattern, column) else map(bool, map(pattern.fullmatch, column))
    return np.fromiter(fits, bool, len(column))


def _groups(labels: Any, wanted: Any) -> Iterator[tuple[int, Any]]:
    """Each label that a wanted row has, with those rows."""
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(labels[rows], kind="stable")]
    found, starts = np.unique(labels[rows], return_index=True)
    return zip(found.tolist(), np.split(rows, starts)[1:], strict=True)
