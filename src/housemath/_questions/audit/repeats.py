"""Bets that were met before: under the same id, or in another file."""

import struct
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import islice
from typing import Any

import numpy as np

from housemath._questions.audit.entries import Cells, Entry, Source, without_rows
from housemath._questions.audit.findings import Places
from housemath._questions.audit.rulebooks import Rulebook, Wager
from housemath._questions.audit.seeds import Pair, is_hidden

_RECORD = struct.Struct("qq")
_FILE = 0xFFFF  # The bits of an id's hash that give way to its file's number.
_TERMS = 0xFFFFFFFF  # The bits of a row's hash that give way to that of its round and its money.


class Hashes:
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
        self._source, self._shared, self._rows = source, shared, Hashes()
        # Until an id comes again, only the ids' hashes are kept, in a few sorted arrays.
        self._ids: list[Any] | None = []
        self._batches = 0

    def without_repeats(self, cells: Cells) -> Cells:
        """Leave out each row that repeats an earlier one to the letter, its id included.

        In merged archives, one that has only the same id, round and money is marked as a `copy`.
        """
        if self._ids is not None:
            if _add_new(self._ids, np.sort(np.fromiter(map(hash, filter(None, cells.id)), int))):
                self._batches += 1
                return cells
            self._ids = None
            for earlier in islice(self._source.batches(), self._batches):
                self._compared(earlier)
        return self._compared(cells)

    def _compared(self, cells: Cells) -> Cells:
        repeats, copies, swap = [], list(cells.copy), self._rows.swap
        for at, row in enumerate(self._hashes(cells)):
            if not (key := cells.id[at]) or (earlier := swap(hash(key), row)) is None:
                continue
            if earlier != row:
                swap(hash((earlier,)), 0)  # It may come yet again.
            if earlier == row or swap(hash((row,)), 0) is not None:
                repeats.append(at)
                continue
            swap(hash((key, earlier & _TERMS)), 0)
            if self._source.merged and swap(hash((key, row & _TERMS)), 0) is not None:
                copies[at] = key
            else:
                self._shared.add(cells.file[at], cells.line[at])
        return without_rows(cells._replace(copy=copies), repeats)

    def _hashes(self, cells: Cells) -> list[int]:
        rows = np.fromiter(map(hash, zip(*cells[4:], strict=True)), np.int64)
        if self._source.merged:
            seeds = cells.game, cells.commitment, cells.client_seed, cells.nonce
            terms = map(hash, zip(*seeds, cells.stake, cells.payout, strict=True))
            rows = rows & ~_TERMS | np.fromiter(terms, np.int64) & _TERMS
        return list(rows.data)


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

    def __init__(self, shared: Collection[str], renamed: Places) -> None:
        self._file = 0  # The number of the one in hand.
        self._bets, self._renamed = Hashes(), renamed
        # How often a bet came again within this file, and at most within an earlier one.
        self._again: Counter[int] = Counter()
        self._most: Counter[int] = Counter()
        # A column that some file lacks cannot tell two bets apart.
        self.by_money, self._by_bet = "stake" in shared, "bet" in shared
        self._by_outcome = "outcome" in shared

    def next_file(self) -> None:
        self._file += 1
        while self._again:
            which, times = self._again.popitem()
            self._most[which] = max(self._most[which], times)

    def meet(
        self,
        book: Rulebook,
        pair: Pair,
        nonce: int,
        stake: float,
        payout: float,
        wager: Wager | None,
        outcome: object,
        row: tuple[str, int, str],
    ) -> bool:
        """Note a bet, and return whether an earlier file has it. `row` is its file, line and id."""
        terms = self.by_money and (stake, payout), self._by_bet and wager and wager.bet.text
        # With no hash, only the outcome tells the rounds of two server seeds apart.
        seeds = pair.key or (pair.client, self._by_outcome and outcome)
        return self._met(hash((seeds, nonce, book.game.name, terms)), *row)

    def meet_unread(self, entry: Entry, stake: float, payout: float) -> bool:
        """The same for a row whose game, seeds or nonce cannot be read, going by its text."""
        seed = entry.server_seed if is_hidden(entry.commitment) else entry.commitment
        if is_hidden(seed) and not entry.id:  # Two such bets may well look alike.
            return False
        cells = entry.game, seed, entry.client_seed, entry.nonce, entry.bet, entry.outcome, entry.id
        return self._met(hash((cells, stake, payout)), entry.file, entry.line, entry.id)

    def _met(self, which: int, file: str, line: int, key: str) -> bool:
        name = hash(key) & ~_FILE  # 0 for no id.
        if (earlier := self._bets.swap(which, name | self._file)) is None:
            return False
        if earlier & _FILE == self._file:
            self._again[which] += 1
            return self._again[which] <= self._most[which]
        if name and earlier & ~_FILE not in (0, name):
            self._renamed.add(file, line)
        return True
