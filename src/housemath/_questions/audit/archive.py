"""Merges sites' own JSON archives, which are often daily files, into the order of play.

Rows are written to a temporary file as they come. Only their times and byte offsets stay in
memory, and the rows are read back in the order of their times.
"""

import marshal
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import numpy as np

from housemath._core.messages import msg
from housemath._engine.archives import ArchiveReader
from housemath._io.jsonfile import Item
from housemath._questions.audit.findings import Locations
from housemath._questions.audit.numerals import unambiguous
from housemath._questions.audit.rows import BATCH_SIZE, BETS, BetRow, BetSource, RowBatch

_NUMBERS = ("stake", "payout", "multiplier")
_MESSAGES_KEPT = 10_000  # Far more than a report lists. Any others would be shown in English.
_NO_BET = msg("This item of the archive has no bet under data. Download it again.")


class ArchiveMerger:
    def __init__(self, store: IO[bytes]) -> None:
        self.files = self.sports_bets = self.sports_repeats = 0
        # The bets whose payout is not their stake times their multiplier, and that field's name.
        self.inconsistent, self.multiplier_name = Locations(), ""
        self.times, self._offsets, self._store = array("d"), array("q", [0]), store
        self._sports_ids: set[str] = set()
        self._inconsistent_ids: set[str] = set()
        self._messages: dict[str, str] = {}  # By their English, which is all that `marshal` stores.

    def add(self, name: str, items: Iterable[Item], reader: ArchiveReader) -> None:
        self.files += 1
        time = 0.0  # An item that has no time stays after the one before it.
        for line, item in items:
            if not reader.recognises(item):
                self._save(time, BetRow(name, line, damage=self._storable(_NO_BET)))
            elif (bet := reader.read(item)).cells is not None:
                time = time if bet.time is None else bet.time
                cells = {key: unambiguous(bet.cells.get(key, "")) for key in _NUMBERS}
                if reason := bet.cells.get("unreadable"):
                    cells["unreadable"] = self._storable(reason)
                self._save(time, row := BetRow(name, line, id=bet.id, **{**bet.cells, **cells}))
                if not bet.adds_up and not (bet.id and bet.id in self._inconsistent_ids):
                    self._inconsistent_ids.add(bet.id)
                    self.inconsistent.add(name, line)
                    self.multiplier_name = row.multiplier_name
            elif bet.id and bet.id in self._sports_ids:
                self.sports_repeats += 1
            else:
                self.sports_bets += 1
                self._sports_ids.add(bet.id)

    def source(self) -> BetSource:
        columns = set(BetRow._fields) - {"server_seed"}
        return BetSource(self._batches, columns, merged=self.files > 1)

    def _storable(self, message: str) -> str:
        if len(self._messages) < _MESSAGES_KEPT:
            self._messages[message] = message
        return str(message)

    def _restored(self, texts: Sequence[str]) -> Sequence[str]:
        return tuple(map(self._messages.get, texts, texts))

    def _save(self, time: float, row: BetRow) -> None:
        self.times.append(time)
        self._offsets.append(self._offsets[-1] + self._store.write(marshal.dumps(tuple(row))))
        BETS.check(len(self.times))

    def _load(self, index: int) -> Any:
        self._store.seek(start := self._offsets[index])
        return marshal.loads(self._store.read(self._offsets[index + 1] - start))

    def _batches(self) -> Iterator[RowBatch]:
        order = np.argsort(self.times, kind="stable")
        for start in range(0, len(order), BATCH_SIZE):
            rows = map(self._load, order[start : start + BATCH_SIZE].tolist())
            batch: RowBatch = BetRow._make(zip(*rows, strict=True))
            damage, unreadable = map(self._restored, (batch.damage, batch.unreadable))
            yield batch._replace(damage=damage, unreadable=unreadable)
