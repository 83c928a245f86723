"""Reading reel strips from a CSV file or a workbook, with one reel in each column.

`declared` is the symbols that the slot file names. Any other symbol on a reel is a blank.
"""

from collections.abc import Sequence, Set
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.numbers import normalise_text
from housemath._core.spreadsheet import unescape_formula
from housemath._io.tables import TableRow
from housemath._io.tables.table import TITLE_ROWS, read_grid

STRIPS_FILE = Limit(msg("bytes in a file of strips"), 2_000_000)
STRIP_COLUMNS = Limit(msg("columns in a file of strips"), 100)


def read_columns(path: Path, declared: Set[str], stops: Limit) -> list[list[str]]:
    """The strips, without any title, header or column of stop numbers."""
    rows = _read_rows(path, declared, stops)
    above = list(takewhile(lambda row: declared.isdisjoint(row.cells), rows))
    if len(above) == len(rows):
        raise InputError(
            msg("{path} has no symbol of [pays]. Give each reel a column.", path=path.name)
        )
    body = rows[len(above) :]
    used = [at for at in range(len(body[0].cells)) if any(row.cells[at] for row in body)]
    reels = [at for at in range(used[-1] + 1) if not _is_numbering(body, at, declared)]
    # A leading row is blanks, and no header, if one of its cells comes again on a reel.
    known = {row.cells[at] for row in body for at in reels} - {""}
    while above and any(above[-1].cells[at] in known for at in reels):
        body.insert(0, above.pop())
    _check_last_row(body, reels, declared, path)
    return [strip for at in reels if (strip := _strip(body, at, declared, path))]


def _read_rows(path: Path, declared: Set[str], stops: Limit) -> list[TableRow]:
    """Rows of equal length, with accents and spaces spelt as in the slot file."""
    spellings = {normalize("NFKC", normalise_text(name)): name for name in sorted(declared)}
    rows: list[TableRow] = []
    for row in read_grid(path, most=STRIPS_FILE):
        if row.problem:
            raise InputError(
                msg(
                    "{path}, line {line}: {problem}",
                    path=path.name,
                    line=row.line,
                    problem=row.problem,
                )
            )
        tidied = map(normalise_text, map(unescape_formula, row.cells))
        cells = [spellings.get(normalize("NFKC", cell), normalize("NFC", cell)) for cell in tidied]
        while cells and not cells[-1]:
            cells.pop()
        STRIP_COLUMNS.check(len(cells))
        rows.append(row._replace(cells=cells))
        if len(rows) > stops.most + TITLE_ROWS.most:
            stops.check(len(rows))
    width = max((len(row.cells) for row in rows), default=0)
    return [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows]


def _is_numbering(rows: Sequence[TableRow], column: int, declared: Set[str]) -> bool:
    cells = [row.cells[column] for row in rows]
    if len(cells) < 2 or set(cells) <= declared:
        return False
    first = int(cells[0]) if cells[0].isdecimal() and len(cells[0]) < 6 else 0
    return cells == [str(first + step) for step in range(len(cells))]


def _check_last_row(rows: list[TableRow], reels: list[int], declared: Set[str], path: Path) -> None:
    """A total or a note under the strips would otherwise be read as blanks."""
    known = {row.cells[at] for row in rows[:-1] for at in reels} | {*declared}
    last = [cell for at in reels if (cell := rows[-1].cells[at])]
    if last and known.isdisjoint(last):
        raise InputError(
            msg(
                "{path}, line {line}: {symbol} is no known symbol. Remove the line; or if it "
                'is a blank, write "{blank}" = {{}} under [pays].',
                path=path.name,
                line=rows[-1].line,
                symbol=quoted(last[0]),
                blank=last[0][:80],
            )
        )


def _strip(rows: Sequence[TableRow], column: int, declared: Set[str], path: Path) -> list[str]:
    cells = [row.cells[column] for row in rows]
    if any(cells) and declared.isdisjoint(cells):
        raise InputError(
            msg(
                "{path}: column {column} has no symbol of [pays]. Remove it.",
                path=path.name,
                column=column + 1,
            )
        )
    # With a symbol such as 7, damaged stop numbers would pass for a reel of blanks.
    if len({cell for cell in cells if cell.isdecimal()} - declared) > max(len(cells) / 2, 2):
        raise InputError(
            msg(
                "{path}: column {column} looks like stop numbers, but they do not rise by "
                "one on every line. Mend or remove it; or if they are blanks, list them "
                "under [pays].",
                path=path.name,
                column=column + 1,
            )
        )
    strip = list(takewhile(bool, cells))
    if any(cells[len(strip) :]):
        raise InputError(
            msg(
                "{path}, line {line}: column {column} has an empty cell above its last "
                "symbol. Close the gap, or give the blank a name.",
                path=path.name,
                line=rows[len(strip)].line,
                column=column + 1,
            )
        )
    return strip
