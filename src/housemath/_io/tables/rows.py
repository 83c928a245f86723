"""The types that the readers of text files and of workbooks share."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import BinaryIO, Literal, NamedTuple, TypeAlias

CellKind: TypeAlias = Literal["text", "number", "date", "time", "boolean"]
OpenFile: TypeAlias = Callable[[], BinaryIO]  # Opens a file afresh.


class TableRow(NamedTuple):
    """One row that is not empty. Cells are text as written, outer spaces included."""

    line: int  # Where it starts, from 1, as an editor or a spreadsheet numbers it.
    cells: list[str]
    problem: str = ""  # Why its cells cannot be trusted: a sentence with the remedy.
    kinds: tuple[CellKind, ...] = ()  # Only workbooks have them.
    short: bool = False  # It ended before the header did, and was filled with empty cells.

    def kind(self, column: int) -> CellKind:
        return self.kinds[column] if column < len(self.kinds) else "text"


class TableBatch(NamedTuple):
    """Many rows, stored by column. The last three fields may be empty if no row uses them."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]
    problems: Sequence[str] = ()
    kinds: Sequence[Sequence[CellKind]] = ()
    short: Sequence[bool] = ()

    @classmethod
    def of(cls, rows: Sequence[TableRow]) -> "TableBatch":
        lines, cells, problems, kinds, short = zip(*rows, strict=True)
        columns, column_kinds = (list(zip(*grid, strict=False)) for grid in (cells, kinds))
        return cls(lines, columns, problems, column_kinds, short)


class Layout(NamedTuple):
    """One way to read a file: a separator of its text, or a sheet of its workbook."""

    separator: str | None
    sheet: str | None
    rows: Callable[[], Generator[TableRow]]
    # The same rows, many at a time. Those as wide as the given header may come as a `TableBatch`.
    chunks: Callable[[TableRow], Iterator[TableBatch | list[TableRow]]]
    hidden: bool = False  # A sheet that the workbook does not show.
