"""Every settled round, as the CSV table that `audit` reads. No release may change its columns."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from typing import Any, NamedTuple, TextIO

from housemath._apps.house.chips import chips_text
from housemath._apps.house.ledger import StoredRound
from housemath._apps.house.storage import Storage
from housemath._core.formatting import count_text
from housemath._core.messages import msg
from housemath._core.progress import progress
from housemath._core.result import Result
from housemath._core.spreadsheet import escape_formula
from housemath._core.view import Block

COLUMNS = (
    *("game", "server_seed", "commitment", "client_seed", "nonce"),
    *("bet", "stake", "outcome", "payout", "currency"),
    *("actions", "settings", "rules"),
)
_SERVER_SEED = COLUMNS.index("server_seed")  # Empty while the seed is live.
_CHUNK_ROUNDS = 2000


class CsvChunk(NamedTuple):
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
        yield msg(
            "Wrote {rounds} to {file}.",
            rounds=count_text(self.rounds, "round", "rounds"),
            file=self.file,
        )
        if self.live:
            yield msg(
                "The seed of {rounds} is still live, so an audit cannot check them. Run "
                "housemath house rotate, and export again.",
                rounds=count_text(self.live, "round", "rounds"),
            )


def export_row(stored: StoredRound, client_seed: str) -> tuple[Any, ...]:
    """A settled round's value for each of `COLUMNS`. The caller may escape its client seed."""
    (game, version, settings, bet, stake), result = stored.terms, stored.result
    assert result
    return (
        *(game, stored.public_seed or "", stored.commitment, client_seed, stored.seeds.nonce),
        *(bet, chips_text(stake), result.outcome, chips_text(result.payout), "chips"),
        *(" ".join(stored.rule_actions), settings, version),
    )


def csv_chunks(storage: Storage) -> Iterator[CsvChunk]:
    """The header, then the rounds. No transaction stays open while a slow reader takes a chunk."""
    with storage.reading() as ledger:
        count = ledger.settled_count()
    yield CsvChunk(",".join(COLUMNS) + "\n")
    for first in range(1, count + 1, _CHUNK_ROUNDS):
        with storage.reading() as ledger:
            rounds = ledger.rounds(first, min(first + _CHUNK_ROUNDS - 1, count))
            # Only the client seed is the player's text. Guarding every cell would double the time.
            rows = [export_row(stored, escape_formula(stored.seeds.client)) for stored in rounds]
        csv.writer(text := StringIO(), lineterminator="\n").writerows(rows)
        yield CsvChunk(text.getvalue(), len(rows), sum(not row[_SERVER_SEED] for row in rows))


def write_export(chunks: Iterable[CsvChunk], out: TextIO) -> tuple[int, int]:
    """Returns how many rounds were written, and how many of them have a live seed."""
    rounds = live = 0
    with progress(msg("Writing the rounds")) as advance:
        for chunk in chunks:
            out.write(chunk.text)
            rounds, live = rounds + chunk.rounds, live + chunk.live
            advance(chunk.rounds)
    return rounds, live
