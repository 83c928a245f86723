"""A history, a batch at a time.

The bets that pass the sieve are counted together. Every other goes to the `Checker`, in its turn.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from itertools import compress, count, groupby, repeat
from operator import itemgetter
from typing import Any

import numpy as np

from housemath._core.progress import Advance
from housemath._questions.audit.checker import Checker
from housemath._questions.audit.entries import BETS, Cells, Entry, entries_of
from housemath._questions.audit.numerals import TwoWays
from housemath._questions.audit.order import Order
from housemath._questions.audit.problems import HIDDEN
from housemath._questions.audit.repeats import Ids
from housemath._questions.audit.sieve import Sieve, Sifted

WORTH_SIEVING = 100


class Bulk:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._ledger = checker, checker.ledger
        self._sieve, self._ids = Sieve(checker), Ids(checker.source, checker.ledger.shared_ids)

    def run(self, advance: Advance) -> None:
        batches, ledger = self._checker.source.batches(), self._ledger
        order, start = Order(), len(ledger.series.stakes)
        while True:
            with _uncollected():
                if (cells := next(batches, None)) is None:
                    break
                ledger.rows += (size := len(cells.line))
                BETS.check(ledger.rows)
                if "id" in self._checker.source.columns:
                    cells = self._ids.without_repeats(cells)
                    ledger.repeats += size - len(cells.line)
                order.note(cells)
                self._check(cells)
                del cells
            advance(size)
        if self._checker.copies:
            self._checker.copies.next_file()
        if order.newest_first:
            ledger.series.reorder_from(start, slice(None, None, -1))

    def _check(self, cells: Cells) -> None:
        try:
            found = self._sieve.sift(cells) if len(cells.line) >= WORTH_SIEVING else None
        except TwoWays:  # The checker will name the line.
            found = None
        if found is None or not found.plain.any():
            for entry in entries_of(cells):
                self._checker.check(entry)
            return
        series = self._ledger.series
        start, singles = len(series.stakes), self._walk(cells, found)
        self._count(cells, found)
        if "stake" in self._checker.source.columns:
            self._enter(found)
        if singles:
            series.reorder_from(start, np.argsort([*singles, *np.flatnonzero(found.plain)]))

    def _walk(self, cells: Cells, found: Sifted) -> list[int]:
        """Take the rows in the file's order, which decides the one that came again.

        Returns those that the checker added to the series.
        """
        ledger, copies = self._ledger, self._checker.copies
        alone = found.plain.all() and not copies
        if alone and ledger.nonces.add_all(found.pairs, found.places, found.nonces):
            return []
        pairs = list(map(found.pairs.__getitem__, found.places.tolist()))
        stakes, used, nonces = ledger.series.stakes, ledger.nonces.add, found.nonces.tolist()
        terms: Any = repeat(())
        if copies:
            claims = zip(found.books, cells.outcome, found.claims.tolist(), strict=True)
            outcomes = [
                claim if claim >= 0 and book.numeric and cell[0] not in "LR" else cell
                for book, cell, claim in claims
            ]
            columns = (it.tolist() for it in (found.staked, found.paid_out, found.wagers))
            rows = zip(cells.file, cells.line, cells.id, strict=True)
            terms = zip(found.books, pairs, nonces, *columns, outcomes, rows, strict=True)
        singles = []
        for at, plain, pair, nonce, bet in zip(count(), found.plain.tolist(), pairs, nonces, terms):
            if plain and copies and copies.meet(*bet):
                found.plain[at] = False
                ledger.repeats += 1
            elif not plain or used(pair, nonce):
                found.plain[at], before = False, len(stakes)
                self._checker.check(Entry._make(map(itemgetter(at), cells)), met=plain)
                if len(stakes) > before:
                    singles.append(at)
        return singles

    def _count(self, cells: Cells, found: Sifted) -> None:
        for book, rows in found.by_book(found.plain & found.revealed):
            committed = int(found.committed[rows].sum())
            self._checker.count_verified(book, len(rows), committed, paid=found.paid[rows[0]])
        hidden = np.flatnonzero(found.plain & ~found.revealed).tolist()
        self._ledger.hidden += len(hidden)
        for file, own in groupby(hidden, cells.file.__getitem__):
            self._ledger.problems.skip(file, list(map(cells.line.__getitem__, own)), HIDDEN)

    def _enter(self, found: Sifted) -> None:
        """Add the money of the plain bets to the totals and the series."""
        for purse in self._ledger.purses.values():
            own = found.plain & (found.currencies == purse.index)
            purse.bets += int(own.sum())
            purse.staked += _total(found.stakes, found.staked, own)
            purse.paid += _total(found.payouts, found.paid_out, own)
        columns = (
            found.staked,
            found.paid_out - found.staked,
            found.returns,
            found.odds,
            found.currencies,
        )
        self._ledger.series.extend(*(column[found.plain] for column in columns))


def _total(amounts: Sequence[Any], doubles: Any, wanted: Any) -> Decimal:
    """An exact sum. Bare text of up to 15 digits comes back whole from its double."""
    units = np.rint((some := doubles[wanted]) * 1e8)
    if type(amounts[0]) is str and ((units < 1e15) & (units / 1e8 == some)).all():
        return Decimal(sum(units.astype(np.int64).tolist())).scaleb(-8)
    return sum(map(Decimal, compress(amounts, wanted.tolist())), Decimal(0))


@contextmanager
def _uncollected() -> Iterator[None]:
    """Pause the garbage collector, which would spend a quarter of the time on a batch's tuples."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
