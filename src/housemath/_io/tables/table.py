"""Finding a table in a file: its layout, its header and its columns."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import dropwhile, islice, starmap, takewhile
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import BinaryIO, TypeAlias

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.files import os_reason, read_bytes
from housemath._core.limits import Limit
from housemath._core.messages import joined, joined_with_or, msg
from housemath._io.tables.rows import Layout, OpenFile as OpenFile, TableBatch, TableRow
from housemath._io.tables.text import text_layouts
from housemath._io.tables.workbook import SIGNATURES, sheet_layouts

TABLE_BYTES = Limit(msg("bytes in a table"), 2 * 10**9, msg("Split the file."))
PIPED_BYTES = Limit(msg("bytes in a table from a pipe"), 10**8, msg("Save it to a file first."))
TITLE_ROWS = Limit(msg("rows above a table's header"), 50)
COLUMNS = Limit(msg("columns in a table"), 16_384)

Names: TypeAlias = Mapping[str, Sequence[str]]

_IGNORED = re.compile(r"[\s_\-.:()\"'\u0300-\u036f\u200b-\u200f\ufeff]")

_UNIT = re.compile(r"(.+?)\s*(?:[(\[]\s*([^()\[\]]{1,12}?)\s*[)\]]|([$€£¥₹₿]))")


def normalise_name(name: str) -> str:
    """A column's name without its case, spacing and accents.

    >>> normalise_name(" Número_de RONDA")
    'numeroderonda'
    """
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name.casefold()))


def split_unit(name: str) -> tuple[str, str]:
    """A column's name without the unit at its end, and that unit.

    >>> split_unit("Payout (USD)"), split_unit("Stake €"), split_unit("Nonce")
    (('Payout', 'USD'), ('Stake', '€'), ('Nonce', ''))
    """
    found = _UNIT.fullmatch(name.strip()[:200])
    return (found[1], found[2] or found[3]) if found else (name, "")


@dataclass(frozen=True)
class TableFile:
    """Iterate for the rows below the header; each pass reads the file again.

    Under a header, every row has at least the header's number of cells, even a damaged one.
    """

    name: str
    header: tuple[str, ...]  # As written; empty for a grid.
    header_line: int
    columns: Mapping[str, int]  # The index of each known column that was found.
    separator: str | None  # None in a workbook.
    sheet: str | None  # None in a text file.
    _layout: Layout = field(repr=False)

    def __iter__(self) -> Iterator[TableRow]:
        return self._below_header(self._layout.rows())

    def above_header(self) -> list[TableRow]:
        """Titles, mostly. But a table that was sorted with its header has rows up there too."""
        return list(takewhile(lambda row: row.line < self.header_line, self._layout.rows()))

    def batches(self) -> Iterator[TableBatch]:
        """The same rows, a few thousand at a time, which is several times as fast."""
        for chunk in self._layout.chunks(TableRow(self.header_line, list(self.header))):
            if isinstance(chunk, TableBatch):
                yield chunk
            elif rows := list(self._below_header(chunk)):
                yield TableBatch.of(rows)

    def _below_header(self, rows: Iterable[TableRow]) -> Iterator[TableRow]:
        below = dropwhile(lambda row: row.line <= self.header_line, rows)
        return _fit_to_header(below, list(self.header)) if self.header else below


def read_table(
    source: Path | bytes | OpenFile,
    columns: Names | Iterable[str],
    *,
    required: Iterable[str] = (),
    name: str = "",
    sheet: str | None = None,
    most: Limit = TABLE_BYTES,
    remedy: str = msg("Check the names in its header."),
) -> TableFile:
    """Read a table. Its header is the row with most known names, under any separator or sheet.

    `columns` lists names, or maps each key to all the names that it may have, the best first.
    A missing `required` key is refused with the columns found and the `remedy`. `name` is for
    messages, and `most` counts bytes.
    """
    name = name or _name_of(source)
    return _best_table(_previews(source, name, sheet, most), columns, required, name, remedy)


def read_sheets(
    source: Path | bytes | OpenFile,
    columns: Names | Iterable[str],
    *,
    required: Iterable[str] = (),
    name: str,
    remedy: str,
    hidden: bool = False,
) -> tuple[TableFile, list[TableFile]]:
    """The table that `read_table` finds, and every sheet that has rows, that one among them.

    A text file is one sheet. A sheet with no known name has no header and no `columns`. With
    `hidden`, the sheets that a workbook hides count too.
    """
    previews = _previews(source, name, None, TABLE_BYTES, hidden=hidden)
    best = _best_table(previews, columns, required, name, remedy)

    def table_in(layout: Layout, rows: list[TableRow]) -> TableFile:
        if layout.sheet == best.sheet:
            return best
        with suppress(InputError):
            return _best_table([(layout, rows)], columns, (), name, remedy)
        return TableFile(name, (), 0, {}, None, layout.sheet, layout)

    return best, [best] if best.separator else list(starmap(table_in, previews))


def _best_table(
    previews: list[tuple[Layout, list[TableRow]]],
    columns: Names | Iterable[str],
    required: Iterable[str],
    name: str,
    remedy: str,
) -> TableFile:
    names = columns if isinstance(columns, Mapping) else {key: [key] for key in columns}
    known = {normalise_name(alias) for aliases in names.values() for alias in aliases} - {""}

    def score(candidate: tuple[Layout, TableRow]) -> tuple[int, int]:
        cells = [cell for cell in candidate[1].cells[: COLUMNS.most] if cell.strip()]
        forms = (normalise_name(form) for cell in cells for form in (cell, split_unit(cell)[0]))
        return len(known.intersection(forms)), len(cells)

    layout, header = max(((layout, row) for layout, rows in previews for row in rows), key=score)
    COLUMNS.check(len(header.cells))
    indices = _match_columns(header.cells, names, name)
    missing = [key for key in required if key not in indices]
    if not indices:
        header = _likely_header(rows := _widest(previews)[1])
        if len(rows) > TITLE_ROWS.most:
            note = msg("At most {most} rows may stand above the header.", most=TITLE_ROWS.most)
            remedy = joined([remedy, note])
    if missing or not indices:
        raise _no_column_error(name, missing or list(names), header.cells, remedy)
    cells = tuple(header.cells)
    return TableFile(name, cells, header.line, indices, layout.separator, layout.sheet, layout)


def read_grid(
    source: Path | bytes, *, name: str = "", sheet: str | None = None, most: Limit = TABLE_BYTES
) -> TableFile:
    """Every row, with none taken as a header. Rows may differ in length.

    The separator is the one that gives the most cells; the sheet is the first that has any.
    """
    name = name or _name_of(source)
    previews = _previews(source, name, sheet, most)
    layout, _ = _widest(previews) if previews[0][0].separator else previews[0]
    return TableFile(name, (), 0, {}, layout.separator, layout.sheet, layout)


def _name_of(source: object) -> str:
    return str(source) if isinstance(source, Path) else msg("The file")


def opener(source: Path | bytes, most: Limit | None = None) -> OpenFile:
    most = most or TABLE_BYTES
    if isinstance(source, bytes):
        most.check(len(source))
        return partial(BytesIO, source)
    if not isinstance(source, Path):
        raise InputError(
            msg(
                "A table is read from a Path, not from {source}. Use Path(...).",
                source=quoted(source),
            )
        )
    if os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises in a forbidden folder)
        return partial(_open_within_limit, source, most)
    # A pipe can be read only once.
    return partial(BytesIO, read_bytes(source, min(most, PIPED_BYTES, key=attrgetter("most"))))


def _open_within_limit(path: Path, most: Limit) -> BinaryIO:
    try:
        most.check(path.stat().st_size)
        return path.open("rb")
    except OSError as error:
        raise InputError(
            msg("Cannot read {path}: {reason}. Check the path.", path=path, reason=os_reason(error))
        ) from error


def _previews(
    source: Path | bytes | OpenFile, name: str, sheet: str | None, most: Limit, hidden: bool = False
) -> list[tuple[Layout, list[TableRow]]]:
    """Each layout that has any rows, with its first rows, among which the header must be."""
    open_file = source if callable(source) else opener(source, most)
    with open_file() as file:
        is_workbook = file.read(4) in SIGNATURES
    layouts = (sheet_layouts if is_workbook else text_layouts)(open_file, name)
    layouts = [layout for layout in layouts if hidden or not layout.hidden]
    if sheet is not None:
        title = one_of(sheet, msg("sheet"), [layout.sheet for layout in layouts if layout.sheet])
        layouts = [layout for layout in layouts if layout.sheet == title]
    previews = [(layout, list(islice(layout.rows(), TITLE_ROWS.most + 1))) for layout in layouts]
    # A file of bare commas has no rows, though other separators would find one cell in each.
    has_rows = [bool(rows) for _, rows in previews]
    if not (any(has_rows) if is_workbook else all(has_rows)):
        raise InputError(msg("{name} is empty. Choose a file with a table in it.", name=name))
    return [(layout, rows) for layout, rows in previews if rows]


def _widest(previews: list[tuple[Layout, list[TableRow]]]) -> tuple[Layout, list[TableRow]]:
    """The layout that splits the most rows into cells. The number of cells breaks a tie."""

    def score(preview: tuple[Layout, list[TableRow]]) -> tuple[int, int]:
        widths = [len(row.cells) for row in preview[1]]
        return sum(width > 1 for width in widths), sum(widths)

    return max(previews, key=score)


def _likely_header(rows: list[TableRow]) -> TableRow:
    """With no known name to go by: the first row with the most cells that hold a letter."""
    return max(rows, key=lambda row: sum(any(map(str.isalpha, cell)) for cell in row.cells))


def _match_columns(header: list[str], names: Names, name: str) -> dict[str, int]:
    """Each key's column. Earlier aliases are matched first, and no two keys share a column."""
    known = {normalise_name(alias) for aliases in names.values() for alias in aliases}
    positions: dict[str, list[int]] = {}
    for index, cell in enumerate(header):
        positions.setdefault(normalise_name(cell), []).append(index)
    # A name with a unit, like "Payout (USD)", serves if no column has the bare name.
    for index, (bare, unit) in enumerate(map(split_unit, header)):
        if unit and normalise_name(header[index]) not in known:
            positions.setdefault(normalise_name(bare), [index])
    positions.pop("", None)
    ranked = [(rank, key, alias) for key in names for rank, alias in enumerate(names[key])]
    indices: dict[str, int] = {}
    for _, key, alias in sorted(ranked, key=itemgetter(0)):
        if key in indices or not (found := positions.pop(normalise_name(alias), None)):
            continue
        found = [index for index in found if header[index] == alias] or found
        if len(found) > 1:
            raise InputError(
                msg(
                    "{name} has {count} columns named {alias}. Rename one.",
                    name=name,
                    count=len(found),
                    alias=quoted(alias),
                )
            )
        indices[key] = found[0]
    return indices


def _no_column_error(name: str, missing: list[str], header: list[str], remedy: str) -> InputError:
    titles = [quoted(cell.strip()) for cell in header if cell.strip()]
    listing = ", ".join(titles[:40])
    if titles[40:]:
        listing = msg("{names} and {count:,} more", names=listing, count=len(titles) - 40)
    wanted = joined_with_or(map(quoted, missing))
    return InputError(
        msg(
            "{name} has no column {wanted}. Its columns are: {listing}. {remedy}",
            name=name,
            wanted=wanted,
            listing=listing,
            remedy=remedy,
        )
    )


def _fit_to_header(rows: Iterator[TableRow], header: list[str]) -> Iterator[TableRow]:
    width = len(header)
    for row in rows:
        cells = row.cells
        if len(cells) < width:
            yield row._replace(cells=cells + [""] * (width - len(cells)), short=True)
        elif len(cells) > width and "".join(cells[width:]).strip():
            problem = msg(
                "It has {count:,} cells and the header has {width:,}. Put quotation "
                "marks around any cell that holds the separator.",
                count=len(cells),
                width=width,
            )
            yield row._replace(problem=row.problem or problem)
        elif cells != header:  # Files that were joined repeat their header.
            yield row
