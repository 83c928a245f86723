"""Sites' own JSON archives, merged into one history."""

import marshal
from array import array
from collections.abc import Iterable, Iterator
from typing import IO, Any

from housemath._engine.archives import ArchiveReader
from housemath._games.sites.archives import READERS
from housemath._io.jsonfile import Item
from housemath._questions.audit.entries import BATCH, BETS, KEYS, Cells, Entry, Source
from housemath._questions.audit.findings import Places
from housemath._questions.audit.numerals import with_point

IN_MEMORY = 32_000_000  # Bytes of bets. More wait in a temporary file.


_NUMBERS = ("stake", "payout", "multiplier")


def reader_for(items: Iterable[Item]) -> ArchiveReader | None:
    """The reader of the site whose archive begins with these items."""
    return next((it for _, item in items for it in READERS if it.recognises(item)), None)


class Archives:
    """Daily files, which overlap, as one history in the order of play."""

    def __init__(self, store: IO[bytes]) -> None:
        self.files = self.sports = self.repeats = 0  # The repeats are those of sports bets.
        self.unequal = Places()  # Bets whose payout is not their amount times their multiplier.
        self._store, self._ends, self._times = store, array("q", [0]), array("d")
        self._sports: set[str] = set()
        self._unequal: set[str] = set()

    def __len__(self) -> int:
        return len(self._times)

    def add(self, name: str, items: Iterable[Item], reader: ArchiveReader) -> None:
        self.files += 1
        time = 0.0
        for line, item in items:
            if not reader.recognises(item):
                damage = "This item of the archive has no bet under data. Download it again."
                self._keep(time, Entry(name, line, damage))
                continue
            bet = reader.read(item)
            if bet.cells is not None:
                time = time if bet.time is None else bet.time
                numbers = {key: with_point(bet.cells.get(key, "")) for key in _NUMBERS}
                self._keep(time, Entry(name, line, id=bet.id, **{**bet.cells, **numbers}))
                if not bet.adds_up and not (bet.id and bet.id in self._unequal):
                    self._unequal.add(bet.id)
                    self.unequal.add(name, line)
            elif bet.id and bet.id in self._sports:
                self.repeats += 1
            else:
                self.sports += 1
                self._sports.add(bet.id)

    def source(self) -> Source:
        return Source(self._batches, set(KEYS) - {"server_seed"}, merged=self.files > 1)

    def _keep(self, time: float, entry: Entry) -> None:
        self._times.append(time)
        self._ends.append(self._ends[-1] + self._store.write(marshal.dumps(tuple(entry))))
        BETS.check(len(self._times))

    def _batches(self) -> Iterator[Cells]:
        import numpy as np

        order = np.argsort(self._times, kind="stable")
        for start in range(0, len(order), BATCH):
            yield Entry._make(zip(*map(self._kept, order[start : start + BATCH].data), strict=True))

    def _kept(self, index: int) -> Any:
        self._store.seek(start := self._ends[index])
        return marshal.loads(self._store.read(self._ends[index + 1] - start))
