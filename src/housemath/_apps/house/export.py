"""Every settled round, as the table that `audit` reads. Its columns are promised for good."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from typing import Any, NamedTuple, TextIO

from housemath._apps.house.chips import chips
from housemath._apps.house.ledger import Stored
from housemath._apps.house.replies import rule_actions
from housemath._apps.house.storage import Storage
from housemath._core.formatting import counted
from housemath._core.progress import progress
from housemath._core.result import Result
from housemath._core.spreadsheet import guard
from housemath._core.view import Block

_BATCH = 2000  # Rounds that are read at once.


class Line(NamedTuple):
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


class Batch(NamedTuple):
    text: str
    rounds: int = 0
    live: int = 0


@dataclass(frozen=True)
class Export(Result):
    """`live` counts the rounds whose seed is not revealed yet."""

    file: str
    rounds: int
    live: int

    def _view(self) -> Iterator[Block]:
        yield f"Wrote {counted(self.rounds, 'round')} to {self.file}."
        if self.live:
            yield (
                f"The seed of {counted(self.live, 'round')} is still live, so an audit cannot "
                "check them. Run housemath house rotate, and export again."
            )


def line_of(stored: Stored) -> Line:
    (game, rules, settings, bet, stake), result = stored.terms, stored.result
    assert result
    return Line(
        *(game, stored.public_seed or "", stored.commitment, *stored.seeds[1:]),
        *(bet, chips(stake), result.outcome, chips(result.payout), "chips"),
        *(" ".join(rule_actions(stored)), settings, rules),
    )


def batches(storage: Storage) -> Iterator[Batch]:
    """The header, then the rounds. Each is a short read, so a slow reader holds nothing open."""
    with storage.reading() as ledger:
        count = ledger.settled_count()
    yield Batch(_text([Line._fields]))
    for first in range(1, count + 1, _BATCH):
        with storage.reading() as ledger:
            lines = list(map(line_of, ledger.rounds(first, min(first + _BATCH - 1, count))))
        # Only the client seed is the player's text. Guarding every cell would double the time.
        text = _text((*line[:3], guard(line.client_seed), *line[4:]) for line in lines)
        yield Batch(text, len(lines), sum(not line.server_seed for line in lines))


def write_export(parts: Iterable[Batch], out: TextIO) -> tuple[int, int]:
    """Returns how many rounds were written, and how many of them have a live seed."""
    rounds = live = 0
    with progress("Writing the rounds") as advance:
        for part in parts:
            out.write(part.text)
            rounds, live = rounds + part.rounds, live + part.live
            advance(part.rounds)
    return rounds, live


def _text(rows: Iterable[Iterable[Any]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
