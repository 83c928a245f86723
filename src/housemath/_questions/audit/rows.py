"""The audit's input: a bet as a file gives it, a batch of bets, and a source of batches."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

from housemath._core.limits import Limit
from housemath._core.messages import msg

BETS = Limit(
    msg("bets in an audit, or lines in one of its tables"),
    20_000_000,
    msg("Audit the history in parts."),
)
BATCH_SIZE = 4096
# These caveats excuse only a mismatch that they explain: `CUT_OFF`, a cell that is a prefix of the
# right one; `LOST_ZEROS`, an outcome that leading zeros on the client seed would give.
CUT_OFF = msg("The file ends in the middle of this row. Download it again.")
LOST_ZEROS = msg(
    "The client seed was saved as a number, and lost its leading zeros. Save it as text."
)


class BetRow(NamedTuple):
    """One bet. Its cells are text as written, and empty where the file has no such column."""

    file: str
    line: int  # In a JSON array, the item's number.
    damage: str = ""  # Why nothing in the row can be read.
    caveat: str = ""  # Why a mismatch would be the file's fault, and not the site's.
    game: str = ""
    server_seed: str = ""
    commitment: str = ""
    client_seed: str = ""
    nonce: str = ""
    bet: str = ""
    stake: str = ""
    outcome: str = ""
    payout: str = ""
    currency: str = ""
    actions: str = ""
    settings: str = ""
    rules: str = ""
    id: str = ""
    multiplier: str = ""  # The payout per unit staked, which only an archive states.
    multiplier_name: str = "multiplier"  # What the archive calls that field, for messages.
    unreadable: str = ""  # Why only the row's money can be read.
    copy_of: str = ""  # The id of an earlier bet, if this row is a second record of it.


RowBatch: TypeAlias = Any  # Many rows by column: a `BetRow` with a sequence in each field.


@dataclass(frozen=True, eq=False)
class BetSource:
    """One table, or all the archives together. Each call of `batches` reads it from the start."""

    batches: Callable[[], Iterator[RowBatch]]
    columns: Collection[str]
    has_other_columns: bool = False  # Whether a column's name was not recognised.
    semicolons: bool = False  # Cells are split by ";", so 1.000 may mean a thousand.
    merged: bool = False  # Whether it gathers several files, which may overlap.


def rows_of(batch: RowBatch) -> Iterator[BetRow]:
    return map(BetRow._make, zip(*batch, strict=True))


def without_rows(batch: RowBatch, indices: set[int]) -> RowBatch:
    if not indices:
        return batch
    kept = [index not in indices for index in range(len(batch.line))]
    return BetRow._make(list(compress(column, kept)) for column in batch)
