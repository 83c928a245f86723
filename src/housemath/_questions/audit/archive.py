"""Reads all of one site's JSON archives, which are often daily files, as one source of bets."""

from collections.abc import Iterator, Sequence
from typing import Any

from housemath._core.messages import msg
from housemath._engine.archives import ArchiveReader
from housemath._io.jsonfile import read_decoded
from housemath._io.tables.rows import OpenFile
from housemath._questions.audit.rows import BATCH_SIZE, BetRow, BetSource, RowBatch, batch_of

_NO_BET = msg("This item of the archive is not a bet that we can read. Download it again.")


def archive_source(reader: ArchiveReader, files: Sequence[tuple[str, OpenFile]]) -> BetSource:
    def batches() -> Iterator[RowBatch]:
        for name, opened in files:
            lines: list[int] = []
            items: list[Any] = []
            for more_lines, more_items in read_decoded(opened, name, reader.decode):
                lines += more_lines
                items += more_items
                if len(items) >= BATCH_SIZE:
                    yield _batch(reader, name, lines, items)
                    lines, items = [], []
            if items:
                yield _batch(reader, name, lines, items)

    absent = {"target", "side", "rules", *(() if reader.LISTS_SEEDS else ["server_seed"])}
    return BetSource(
        batches,
        set(BetRow._fields) - absent,
        is_archive=True,
        merged=len(files) > 1,
        multiplier_name=reader.MULTIPLIER,
    )


def _batch(reader: ArchiveReader, name: str, lines: list[int], items: list[Any]) -> RowBatch:
    (empty,) = reader.decode("[{}]")
    columns = dict(reader.columns([item or empty for item in items]))
    if None in items or empty in items:
        columns["damage"] = [_NO_BET if item in (None, empty) else "" for item in items]
    return batch_of(name, lines, columns)
