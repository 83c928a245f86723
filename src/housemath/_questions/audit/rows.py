"""The audit's input: a bet as a file gives it, a batch of bets, and a source of batches."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.archives import Apart

BETS = Limit(
    msg("bets in an audit, or lines in one of its tables"),
    20_000_000,
    msg("Audit the history in parts."),
)
BATCH_SIZE = 16_384
NUMBERS = ("stake", "payout", "multiplier", "time")  # In an archive: floats, with NaN for none.
# This caveat excuses only a mismatch that it explains: a cell that is a prefix of the right one.
CUT_OFF = msg("The file ends in the middle of this row. Download it again.")


class BetRow(NamedTuple):
    """One bet. Its cells, but for `NUMBERS`, are text as written, or empty."""

    file: str
    line: int  # In a JSON array, the item's number.
    damage: str = ""  # Why nothing in the row can be read.
    doubt: str = ""  # Why the bet cannot be verified, even if it passes every check.
    caveat: str = ""  # Why a mismatch would be the file's fault, and not the site's.
    assumption: str = ""  # A caveat that holds only if most such rows fail.
    apart: Apart | None = None
    copy_of: str = ""  # The id of an earlier bet, if this row is a second record of it.
    game: str = ""
    server_seed: str = ""
    commitment: str = ""
    client_seed: str = ""
    nonce: str = ""
    bet: str = ""
    target: str = ""  # These two may hold the bet instead.
    side: str = ""
    stake: str = ""
    outcome: str = ""
    payout: str = ""
    multiplier: float = math.nan  # The payout per unit staked, which only an archive states.
    currency: str = ""
    actions: str = ""
    settings: str = ""
    rules: str = ""
    id: str = ""
    reference: str = ""  # The id by which the site's support knows the bet, if that is another.
    time: str | float = ""  # In an archive, milliseconds since 1970.


RowBatch: TypeAlias = Any  # Rows of one file, by column: a `BetRow` with a sequence in each field.


@dataclass(frozen=True, eq=False)
class BetSource:
    """One table, or all of one site's archives. Each call of `batches` reads it from the start."""

    batches: Callable[[], Iterator[RowBatch]]
    columns: Collection[str]
    has_other_columns: bool = False  # Whether a column's name was not recognised.
    semicolons: bool = False  # Cells are split by ";", so 1.000 may mean a thousand.
    units: tuple[str, str] = ("", "")  # The currencies in the headers of the stake and the payout.
    is_archive: bool = False
    merged: bool = False  # Whether it gathers several files, which may overlap.
    multiplier_name: str = ""  # What an archive calls that field.


def batch_of(file: str, lines: Sequence[int], columns: Mapping[str, Sequence[Any]]) -> RowBatch:
    blanks = {blank: [blank] * len(lines) for blank in ("", None, math.nan)}
    rest = {key: columns.get(key) or blanks[it] for key, it in BetRow._field_defaults.items()}
    named: dict[str, Any] = {"file": [file] * len(lines), "line": lines, **rest}
    return BetRow(**named)


def rows_of(batch: RowBatch) -> Iterator[BetRow]:
    return map(BetRow._make, zip(*batch, strict=True))


def row_at(batch: RowBatch, index: int) -> BetRow:
    return BetRow._make(map(itemgetter(index), batch))


def only_rows(batch: RowBatch, indices: Sequence[int]) -> RowBatch:
    return BetRow._make(list(map(column.__getitem__, indices)) for column in batch)


def without_rows(batch: RowBatch, indices: Collection[int]) -> RowBatch:
    if not indices:
        return batch
    return only_rows(batch, sorted(set(range(len(batch.line))).difference(indices)))


def with_cells(batch: RowBatch, indices: Sequence[int], **changes: Any) -> RowBatch:
    """The batch with some rows changed. A change is the new cell, or a function of the old."""
    columns = {key: list(getattr(batch, key)) for key in changes}
    for key, change in changes.items():
        for index in indices:
            columns[key][index] = change(columns[key][index]) if callable(change) else change
    return batch._replace(**columns)
