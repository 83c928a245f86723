"""Reads all of one site's JSON archives, which are often daily files, as one source of bets."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from housemath._core.messages import msg
from housemath._engine.archives import ArchiveReader
from housemath._io.jsonfile import read_decoded
from housemath._io.tables.rows import OpenFile
from housemath._questions.audit.rows import (
    BATCH_SIZE,
    NUMBERS,
    BetRow,
    BetSource,
    RowBatch,
    batch_of,
)

_NO_BET = msg("This item of the archive is not a bet that we can read. Download it again.")


def archive_source(reader: ArchiveReader, files: Sequence[tuple[str, OpenFile]]) -> BetSource:
    def batches() -> Iterator[RowBatch]:
        for name, opened in files:
            lines: list[int] = []
            columns = _no_columns()
            # Each chunk is turned into cells at once, while it is still in the processor's cache.
            for numbers, items in read_decoded(opened, name, reader.decode):
                lines += numbers
                for key, cells in _columns(reader, items).items():
                    columns[key].extend(_with_nan(cells) if key in NUMBERS else cells)
                if len(lines) >= BATCH_SIZE:
                    yield batch_of(name, lines, columns)
                    lines, columns = [], _no_columns()
            if lines:
                yield batch_of(name, lines, columns)

    absent = {"target", "side", "rules", *(() if reader.LISTS_SEEDS else ["server_seed"])}
    return BetSource(
        batches,
        set(BetRow._fields) - absent,
        is_archive=True,
        merged=len(files) > 1,
        multiplier_name=reader.MULTIPLIER,
    )


def _no_columns() -> dict[str, Any]:
    return defaultdict(list, {key: array("d") for key in NUMBERS})


def _with_nan(numbers: Sequence[float | None]) -> Sequence[float | None]:
    return [math.nan if it is None else it for it in numbers] if None in numbers else numbers


def _columns(reader: ArchiveReader, items: Sequence[Any]) -> dict[str, Sequence[Any]]:
    if all(items):
        return {**reader.columns(items), "damage": [""] * len(items)}
    (empty,) = reader.decode("[{}]")
    damage = ["" if item else _NO_BET for item in items]
    return {**reader.columns([item or empty for item in items]), "damage": damage}
