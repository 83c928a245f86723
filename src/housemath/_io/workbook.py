"""Workbooks that are safe to open in a spreadsheet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from housemath._core.errors import InputError
from housemath._core.extras import require
from housemath._core.files import replacing
from housemath._core.messages import msg

_TEXT_STAYS_TEXT = {
    "strings_to_formulas": False,
    "strings_to_numbers": False,
    "strings_to_urls": False,
}


def check_workbook_file(path: Path) -> None:
    """Refuse a workbook that could not be written, before any long work is done for it."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(
            msg("Cannot write a workbook to {path}: end the name in .xlsx.", path=path)
        )
    require("xlsxwriter", "sheets")


@contextmanager
def workbook(path: Path, *, streaming: bool = False) -> Iterator[Any]:
    """An XlsxWriter workbook, which takes the place of `path` only if the block succeeds.

    A string is always text; a formula takes `write_formula`. A `streaming` workbook holds one row
    in memory, so its rows must be written in order.
    """
    check_workbook_file(path)
    xlsxwriter = require("xlsxwriter", "sheets")
    with replacing(path) as draft:
        storage = "constant_memory" if streaming else "in_memory"
        book = xlsxwriter.Workbook(draft, _TEXT_STAYS_TEXT | {storage: True})
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error  # The OSError, which `replacing` explains.
