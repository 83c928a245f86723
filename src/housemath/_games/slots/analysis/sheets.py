"""Writing tables to a workbook's sheets, each with a title, a note and a header."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from housemath._core.messages import Message, translate

Row: TypeAlias = Sequence[Any]
TEXT, SHARE, WHOLE, AMOUNT, FINE = "@", "0.0000%", "#,##0", "#,##0.00##", "0.000000000"
FIRST_ROW = 5  # The number that a spreadsheet gives to the first row under the header.
_HEADER = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": "#e8eef4"}


class Column(NamedTuple):
    title: str
    width: int = 12
    pattern: str = WHOLE  # A spreadsheet number format.


class Cell(NamedTuple):
    """A cell with a formula, or with another format than its column's."""

    value: Any  # Of a formula: what it shows until the spreadsheet recalculates it.
    formula: str = ""  # Never a user's text.
    pattern: str = ""


def reference(sheet: str, cells: str) -> str:
    """How a formula names cells of another sheet."""
    return "'" + translate(sheet).replace("'", "''") + f"'!{cells}"


class Sheets:
    def __init__(self, book: Any, heading: str) -> None:
        self._book, self._heading = book, heading
        self._format = cache(lambda **properties: book.add_format(properties))

    def add(
        self, title: str, note: str, columns: list[Column], rows: Iterable[Row], total: Row = ()
    ) -> None:
        body = list(rows)
        sheet = self._book.add_worksheet(translate(title))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.freeze_panes(4, 1)
        sheet.repeat_rows(3)
        sheet.write_string(0, 0, self._heading, self._format(bold=True, font_size=14))
        sheet.write_string(1, 0, translate(note))
        sheet.set_row(3, 48 if len(columns) > 8 else 18)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, _width(column, [row[at] for row in body if row]))
            sheet.write_string(
                3, at, translate(column.title), self._style(column.pattern, **_HEADER)
            )
        for number, row in enumerate([*body, total], FIRST_ROW - 1):
            extra = {"bold": True, "top": 1} if row is total and total else {}
            for at, cell in enumerate(row):
                value, formula, pattern = cell if isinstance(cell, Cell) else Cell(cell)
                style = self._style(pattern or columns[at].pattern, **extra)
                # Never `write`, which takes text in braces for an array formula.
                if isinstance(value, str):
                    sheet.write_string(number, at, translate(value), style)
                elif formula:
                    sheet.write_formula(number, at, f"={formula}", style, float(value))
                else:
                    sheet.write_number(number, at, float(value), style)

    def _style(self, pattern: str, **more: Any) -> Any:
        alignment = {"align": "left", "indent": 1} if pattern == TEXT else {"align": "right"}
        return self._format(num_format=pattern, **alignment, **more)


def _width(column: Column, cells: Iterable[Any]) -> int:
    """Wide enough for our words in the chosen language. A title may wrap between its words."""
    labels = [translate(cell) for cell in cells if isinstance(cell, Message)]
    return max(column.width, *(len(it) + 1 for it in labels + translate(column.title).split()))
