"""Rows of a workbook's sheets."""

import datetime
from collections.abc import Callable, Generator, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any, BinaryIO

from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.limits import Limit
from housemath._tables.rows import Kind, Layout, Row

UNPACKED_BYTES = Limit("bytes in an unpacked workbook", 10**9, "Save the sheet as CSV.")

_CELLS_AT_ONCE = 80_000
# How a zip (xlsx, ods) and an older Excel file begin.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KINDS: dict[type, Kind] = {
    str: "text",
    int: "number",
    float: "number",
    bool: "boolean",
    datetime.date: "date",
    datetime.datetime: "date",
    datetime.time: "time",
    datetime.timedelta: "time",
}


def sheet_layouts(opened: Callable[[], BinaryIO], name: str) -> list[Layout]:
    """A layout for each sheet that is not hidden."""
    import zipfile

    calamine = require("python_calamine", "sheets")

    def unreadable(error: Exception) -> InputError:
        return InputError(f"Cannot read {name} as a workbook: {error}. Save it again, or as CSV.")

    @cache
    def loaded(title: str) -> Any:
        try:
            return book.get_sheet_by_name(title)
        except calamine.CalamineError as error:
            raise unreadable(error) from error

    try:
        with opened() as file:
            if zipfile.is_zipfile(file):
                UNPACKED_BYTES.check(sum(part.file_size for part in zipfile.ZipFile(file).filelist))
            file.seek(0)
            book = calamine.CalamineWorkbook.from_filelike(file)
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise unreadable(error) from error

    def layout(title: str) -> Layout:
        rows = partial(_rows, partial(loaded, title))
        return Layout(None, title, rows, lambda header: _stretches(rows(), len(header.cells)))

    return [
        layout(sheet.name)
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
    ]


def _rows(sheet: Callable[[], Any]) -> Generator[Row]:
    # calamine starts at the sheet's first row, even when that is empty.
    for line, values in enumerate(sheet().iter_rows(), 1):
        cells = list(map(_text, values))
        if "".join(cells).strip():
            yield Row(line, cells, "", tuple([_KINDS[type(value)] for value in values]))


def _stretches(rows: Iterator[Row], width: int) -> Iterator[list[Row]]:
    return iter(lambda: list(islice(rows, 1 + _CELLS_AT_ONCE // width)), [])


def _text(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    # Spreadsheets show 15 digits; any beyond are the noise of their arithmetic.
    return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"
