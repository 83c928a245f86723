"""Writing the converted table. Text stays text, even where it looks like a formula."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.files import replacing
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._core.progress import progress
from housemath._core.spreadsheet import Rows, escape_formula, write_csv
from housemath._io.workbook import check_workbook_file, workbook

_AS_CSV = msg("Write a .csv file instead.")
SHEET_ROWS = Limit(msg("rows in a workbook from [--out]"), 1_048_576, _AS_CSV)
SHEET_COLUMNS = Limit(msg("columns in a workbook from [--out]"), 16_384, _AS_CSV)
CELL_LENGTH = Limit(msg("characters in a cell of a workbook from [--out]"), 32_767, _AS_CSV)


def check_target(out: Path, source: Path, lines: int) -> None:
    """Refuse, before any row is converted, a target that could not be written."""
    if out.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            msg("Cannot tell what to write to {out}. End it in .csv, .tsv or .xlsx.", out=out)
        )
    if out.resolve() == source.resolve():
        raise InputError(msg("{out} is the table being read. Give [--out] another name.", out=out))
    if out.suffix.lower() == ".xlsx":
        check_workbook_file(out)
        SHEET_ROWS.check(lines)


def save(rows: Rows, count: int, out: Path) -> None:
    suffix, rows = out.suffix.lower(), _with_progress(rows, count)
    if suffix == ".xlsx":
        SHEET_ROWS.check(count)
        _write_workbook(rows, out)
        return
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".csv":
            write_csv(rows, file)
        else:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
                [escape_formula(cell) if isinstance(cell, str) else cell for cell in row]
                for row in rows
            )


def _with_progress(rows: Rows, count: int) -> Iterator[Sequence[object]]:
    with progress(msg("Writing"), count) as advance:
        for number, row in enumerate(rows, 1):
            yield row
            if number % 1000 == 0:
                advance(1000)


def _write_workbook(rows: Rows, path: Path) -> None:
    too_large = require("xlsxwriter", "sheets").exceptions.FileSizeError
    try:
        with workbook(path, streaming=True) as book:
            sheet = book.add_worksheet("Odds")
            sheet.freeze_panes(1, 0)
            for line, row in enumerate(rows):
                SHEET_COLUMNS.check(len(row))
                if line == 0:
                    sheet.set_column(0, len(row) - 1, 16)
                for column, cell in enumerate(row):
                    if isinstance(cell, int | float):
                        sheet.write_number(line, column, cell)
                    elif isinstance(cell, str) and cell:
                        CELL_LENGTH.check(len(cell))
                        sheet.write_string(line, column, cell)
    except too_large as error:
        raise InputError(
            joined([msg("The table is too large for a workbook."), _AS_CSV])
        ) from error
