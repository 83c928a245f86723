"""Bets that were met before: under the same id, or in another file."""

import struct
from collections import defaultdict
from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np

from housemath._audit.entries import Cells, Source, without_rows
from housemath._audit.findings import Places
from housemath._audit.rulebooks import Rulebook, Wager
from housemath._audit.seeds import Pair

_RECORD = struct.Struct("qq")
_FILE = 0xFFFF  # The bits of a bet's hash that give way to its file's number.


class _Hashes:
    """A map between 64-bit hashes, in a sixth of a dictionary's memory."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytearray] = defaultdict(bytearray)

    def swap(self, key: int, value: int) -> int | None:
        """Store a value, and return the one that it replaces."""
        bucket, record = self._buckets[key & 0xFFFF], _RECORD.pack(key, value)
        if (at := bucket.find(record[:8])) < 0:
            bucket += record
            return None
        old: int = _RECORD.unpack_from(bucket, at)[1]
        bucket[at : at + _RECORD.size] = record
        return old


class Ids:
    """The ids of one history. Different bets under one id are all kept, and noted as `shared`."""

    def __init__(self, source: Source, shared: Places) -> None:
        self._source, self._shared, self._rows = source, shared, _Hashes()
        # Until an id comes again, only the ids' hashes are kept, in a few sorted arrays.
        self._ids: list[Any] | None = []
        self._batches = 0

    def without_repeats(self, cells: Cells) -> Cells:
        """Leave out each row that repeats an earlier one to the letter, its id included."""
        if self._ids is not None:
            if _add_new(self._ids, np.sort(np.fromiter(map(hash, filter(None, cells.id)), int))):
                self._batches += 1
                return cells
            self._ids = None
            for earlier in islice(self._source.batches(), self._batches):
                self._compared(earlier)
        return self._compared(cells)

    def _compared(self, cells: Cells) -> Cells:
        repeats, swap = [], self._rows.swap
        for at, row in enumerate(map(hash, zip(*cells[4:], strict=True))):
            if not (key := cells.id[at]) or (earlier := swap(hash(key), row)) is None:
                continue
            if earlier != row:
                swap(hash((earlier,)), 0)  # It may come yet again.
            if earlier == row or swap(hash((row,)), 0) is not None:
                repeats.append(at)
            else:
                self._shared.add(cells.file[at], cells.line[at])
        return without_rows(cells, repeats)


def _add_new(runs: list[Any], hashes: Any) -> bool:
    """Add sorted hashes to the runs, unless one comes twice."""
    met = (run.take(run.searchsorted(hashes), mode="clip") == hashes for run in runs)
    if (hashes[1:] == hashes[:-1]).any() or any(map(np.any, met)):
        return False
    while runs and len(runs[-1]) <= 2 * len(hashes):
        hashes = np.sort(np.concatenate([runs.pop(), hashes]), kind="stable")
    runs += [hashes] if len(hashes) else []
    return True


class Copies:
    """The bets of files that are merged. `shared` are the columns that all the files have."""

    def __init__(self, shared: Collection[str]) -> None:
        self.file = 0  # The number of the one in hand.
        self._bets = _Hashes()
        # A column that some file lacks cannot tell two bets apart.
        self._by_money, self._by_bet = "stake" in shared, "bet" in shared

    def meet(
        self,
        book: Rulebook,
        pair: Pair,
        nonce: int,
        stake: float,
        payout: float,
        wager: Wager | None,
        outcome: object,
    ) -> bool | None:
        """Note a bet. If an earlier file has it, return whether that one says all the same."""
        money, bet = (stake, payout), wager.bet.text if wager else ""
        terms = self._by_money and money, self._by_bet and bet
        said = hash((outcome, pair.kept, money, bet)) & ~_FILE
        which = hash((pair.key or pair.client, nonce, book.game.name, terms))
        earlier = self._bets.swap(which, said | self.file)
        if earlier is None or earlier & _FILE == self.file:
            return None
        return earlier & ~_FILE == said
