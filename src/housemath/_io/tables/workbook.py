"""Rows of a workbook's sheets."""

import datetime
import re
from collections.abc import Callable, Generator, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import IO, Any

from housemath._core.errors import EnglishAside, InputError
from housemath._core.extras import require
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._io.tables.rows import CellKind, Layout, OpenFile, TableRow

UNPACKED_BYTES = Limit(msg("bytes in an unpacked workbook"), 10**9, msg("Save the sheet as CSV."))
CELLS = Limit(
    msg("cells in a sheet, up to its last filled row and column"),
    20_000_000,
    msg("Delete any stray cell far from the table, or save the sheet as CSV."),
)

_CELLS_PER_CHUNK = 50_000
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
# How a zip (xlsx, ods) and an older Excel file begin.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BAD_ZIP = (EOFError, OSError, RuntimeError, ValueError, OverflowError)
_KINDS: dict[type, CellKind] = {
    str: "text",
    int: "number",
    float: "number",
    bool: "boolean",
    datetime.date: "date",
    datetime.datetime: "date",
    datetime.time: "time",
    datetime.timedelta: "time",
}


def sheet_layouts(open_file: OpenFile, name: str) -> list[Layout]:
    """A layout for each sheet."""
    import zipfile
    import zlib

    calamine = require("python_calamine", "sheets")

    def unreadable(error: Exception) -> InputError:
        return InputError(
            msg(
                "Cannot read {name} as a workbook{detail}. Save it again, or as CSV.",
                name=name,
                detail=EnglishAside(f": {error}"),
            )
        )

    @lru_cache(1)  # A sheet is held whole, so only one at a time.
    def load_sheet(title: str) -> Any:
        try:
            return book.get_sheet_by_name(title)
        except calamine.CalamineError as error:
            raise unreadable(error) from error

    try:
        with open_file() as file:
            if zipfile.is_zipfile(file):
                archive = zipfile.ZipFile(file)
                UNPACKED_BYTES.check(sum(part.file_size for part in archive.filelist))
                for part in archive.namelist():
                    if part.startswith("xl/worksheets/"):
                        _check_extent(archive.open(part))
            file.seek(0)
            book = calamine.CalamineWorkbook.from_filelike(file)
    except InputError:
        raise
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, *_BAD_ZIP) as error:
        raise unreadable(error) from error

    def layout(title: str, *, hidden: bool) -> Layout:
        rows = partial(_rows, partial(load_sheet, title))
        return Layout(None, title, rows, lambda header: _chunks(rows(), len(header.cells)), hidden)

    return [
        layout(sheet.name, hidden=sheet.visible != calamine.SheetVisibleEnum.Visible)
        for sheet in book.sheets_metadata
        if sheet.typ == calamine.SheetTypeEnum.WorkSheet
    ]


def _check_extent(sheet: IO[bytes]) -> None:
    """calamine allocates every cell up to the furthest, so one stray cell could take gigabytes."""
    text = sheet.read(2**20)
    # The declared size also counts cells that are only formatted, so only a small one is trusted.
    # Programs that write row by row declare a bare A1, which says nothing.
    declared = _DIMENSION.search(text)
    if declared and _column_number(declared[1]) * int(declared[2]) <= CELLS.most:
        return
    width = height = 0
    while text:
        if cells := _FILLED_CELL.findall(text):
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
            CELLS.check(width * height)
        more = sheet.read(2**20)
        text = text[-200:] + more if more else b""  # The overlap completes a tag that was cut.


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: Callable[[], Any]) -> Generator[TableRow]:
    # calamine starts at the sheet's first row, even when that is empty.
    for line, values in enumerate(sheet().iter_rows(), 1):
        if values.count("") < len(values):
            cells = [value if type(value) is str else _cell_text(value) for value in values]
            if "".join(cells).strip():
                yield TableRow(line, cells, "", tuple(map(_KINDS.__getitem__, map(type, values))))


def _chunks(rows: Iterator[TableRow], width: int) -> Iterator[list[TableRow]]:
    return iter(lambda: list(islice(rows, 1 + _CELLS_PER_CHUNK // width)), [])


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    # Spreadsheets show 15 digits; any beyond are the noise of their arithmetic.
    return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
