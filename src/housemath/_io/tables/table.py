"""Finding a table in a file: its layout, its header and its columns."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import dropwhile, islice
from pathlib import Path
from typing import BinaryIO, TypeAlias

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.files import read_bytes
from housemath._core.limits import Limit
from housemath._io.tables.rows import Batch, Layout, Row
from housemath._io.tables.text import text_layouts
from housemath._io.tables.workbook import SIGNATURES, sheet_layouts

TABLE_BYTES = Limit("bytes in a table", 2 * 10**9, "Split the file.")
PIPED_BYTES = Limit("bytes in a table from a pipe", 10**8, "Save it to a file first.")
TITLE_ROWS = Limit("rows above a table's header", 50)
COLUMNS = Limit("columns in a table", 16_384)

Names: TypeAlias = Mapping[str, Sequence[str]]
Opened: TypeAlias = Callable[[], BinaryIO]  # Opens a file afresh.

_IGNORED = re.compile(r"[\s_\-.:()\"'\u0300-\u036f\u200b-\u200f\ufeff]")


def fold(name: str) -> str:
    """A column's name without its case, spacing and accents.

    >>> fold(" Número_de RONDA")
    'numeroderonda'
    """
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name.casefold()))


@dataclass(frozen=True)
class Table:
    """Iterate for the rows below the header; each pass reads the file again.

    Under a header, every row has at least the header's number of cells, even a damaged one.
    """

    name: str
    header: tuple[str, ...]  # As written; empty for a grid.
    header_line: int
    columns: Mapping[str, int]  # Where each known column that was found stands.
    separator: str | None  # None in a workbook.
    sheet: str | None  # None in a text file.
    _layout: Layout = field(repr=False)

    def __iter__(self) -> Iterator[Row]:
        return self._below_header(self._layout.rows())

    def batches(self) -> Iterator[Batch]:
        """The same rows, a few thousand at a time, which is several times as fast."""
        for stretch in self._layout.stretches(Row(self.header_line, list(self.header))):
            if isinstance(stretch, Batch):
                yield stretch
            elif rows := list(self._below_header(stretch)):
                yield Batch.of(rows)

    def _below_header(self, rows: Iterable[Row]) -> Iterator[Row]:
        below = dropwhile(lambda row: row.line <= self.header_line, rows)
        return _fitted(below, list(self.header)) if self.header else below


def read_table(
    source: Path | bytes | Opened,
    columns: Names | Iterable[str],
    *,
    required: Iterable[str] = (),
    name: str = "",
    sheet: str | None = None,
    most: Limit = TABLE_BYTES,
    remedy: str = "Check the names in its header.",
) -> Table:
    """The table whose header is the row, and the separator or sheet, with most known names.

    `columns` lists names, or maps each key to all the names that it may have, the best first.
    A missing `required` key is refused with the columns found and the `remedy`. `name` is for
    messages, and `most` counts bytes.
    """
    names = columns if isinstance(columns, Mapping) else {key: [key] for key in columns}
    known = {fold(alias) for aliases in names.values() for alias in aliases} - {""}
    name = name or _name_of(source)

    def merit(candidate: tuple[Layout, Row]) -> tuple[int, int]:
        cells = [cell for cell in candidate[1].cells[: COLUMNS.most] if cell.strip()]
        return len(known.intersection(map(fold, cells))), len(cells)

    heads = _heads(source, name, sheet, most)
    layout, header = max(((layout, row) for layout, rows in heads for row in rows), key=merit)
    COLUMNS.check(len(header.cells))
    found = _columns(header.cells, names, name)
    if missing := [key for key in required if key not in found] or ([] if found else list(names)):
        if not found:
            header = _likely_header(rows := _widest(heads)[1])
            if len(rows) > TITLE_ROWS.most:
                remedy += f" At most {TITLE_ROWS.most} rows may stand above the header."
        raise _no_column(name, missing, header.cells, remedy)
    cells = tuple(header.cells)
    return Table(name, cells, header.line, found, layout.separator, layout.sheet, layout)


def read_grid(
    source: Path | bytes, *, name: str = "", sheet: str | None = None, most: Limit = TABLE_BYTES
) -> Table:
    """Every row, with none taken as a header. Rows may differ in length.

    The separator is the one that gives the most cells; the sheet is the first that has any.
    """
    name = name or _name_of(source)
    heads = _heads(source, name, sheet, most)
    layout, _ = _widest(heads) if heads[0][0].separator else heads[0]
    return Table(name, (), 0, {}, layout.separator, layout.sheet, layout)


def _name_of(source: object) -> str:
    return str(source) if isinstance(source, Path) else "The file"


def opener(source: Path | bytes, most: Limit | None = None) -> Opened:
    most = most or TABLE_BYTES
    if isinstance(source, bytes):
        most.check(len(source))
        return partial(BytesIO, source)
    if not isinstance(source, Path):
        raise InputError(f"A table is read from a Path, not from {quoted(source)}. Use Path(...).")
    if os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises in a forbidden folder)
        return partial(_opened, source, most)
    # A pipe can be read only once.
    return partial(BytesIO, read_bytes(source, min(most, PIPED_BYTES, key=lambda it: it.most)))


def _opened(path: Path, most: Limit) -> BinaryIO:
    try:
        most.check(path.stat().st_size)
        return path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def _heads(
    source: Path | bytes | Opened, name: str, sheet: str | None, most: Limit
) -> list[tuple[Layout, list[Row]]]:
    """Each layout that has any rows, with the first of them."""
    opened = source if callable(source) else opener(source, most)
    with opened() as file:
        is_workbook = file.read(4) in SIGNATURES
    layouts = (sheet_layouts if is_workbook else text_layouts)(opened, name)
    if sheet is not None:
        title = one_of(sheet, "sheet", [layout.sheet for layout in layouts if layout.sheet])
        layouts = [layout for layout in layouts if layout.sheet == title]
    heads = [(layout, list(islice(layout.rows(), TITLE_ROWS.most + 1))) for layout in layouts]
    # A file of bare commas has no rows, though other separators would find one cell in each.
    if not (all if not is_workbook else any)(rows for _, rows in heads):
        raise InputError(f"{name} is empty. Choose a file with a table in it.")
    return [(layout, rows) for layout, rows in heads if rows]


def _widest(heads: list[tuple[Layout, list[Row]]]) -> tuple[Layout, list[Row]]:
    """The layout that cuts the most rows, and then gives the most cells."""

    def merit(head: tuple[Layout, list[Row]]) -> tuple[int, int]:
        widths = [len(row.cells) for row in head[1]]
        return sum(width > 1 for width in widths), sum(widths)

    return max(heads, key=merit)


def _likely_header(rows: list[Row]) -> Row:
    """With no known name to go by: the first row with the most cells that hold a letter."""
    return max(rows, key=lambda row: sum(any(map(str.isalpha, cell)) for cell in row.cells))


def _columns(header: list[str], names: Names, name: str) -> dict[str, int]:
    """Each key's column. A better name is served first, and a column serves one key."""
    places: dict[str, list[int]] = {}
    for index, cell in enumerate(header):
        places.setdefault(fold(cell), []).append(index)
    places.pop("", None)
    wishes = [(rank, key, alias) for key in names for rank, alias in enumerate(names[key])]
    found: dict[str, int] = {}
    for _, key, alias in sorted(wishes, key=lambda wish: wish[0]):
        if key in found or not (fits := places.pop(fold(alias), None)):
            continue
        fits = [index for index in fits if header[index] == alias] or fits
        if len(fits) > 1:
            raise InputError(f"{name} has {len(fits)} columns named {quoted(alias)}. Rename one.")
        found[key] = fits[0]
    return found


def _no_column(name: str, missing: list[str], header: list[str], remedy: str) -> InputError:
    found = [quoted(cell.strip()) for cell in header if cell.strip()]
    listing = ", ".join(found[:40]) + (f" and {len(found) - 40:,} more" if found[40:] else "")
    return InputError(
        f"{name} has no column {' or '.join(map(quoted, missing))}. Its columns are: {listing}. "
        + remedy
    )


def _fitted(rows: Iterator[Row], header: list[str]) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        cells = row.cells
        if len(cells) < width:
            yield row._replace(cells=cells + [""] * (width - len(cells)), short=True)
        elif len(cells) > width and "".join(cells[width:]).strip():
            problem = (
                f"It has {len(cells):,} cells and the header has {width:,}. "
                "Put quotation marks around any cell that holds the separator."
            )
            yield row._replace(problem=row.problem or problem)
        elif cells != header:  # Files that were joined repeat their header.
            yield row
