"""Converting a column of a table."""

import marshal
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import islice, starmap
from pathlib import Path
from typing import Any, overload

from housemath._calculators.odds.formats import FORMATS, in_favour
from housemath._calculators.odds.phrases import MANGLED
from housemath._calculators.odds.reading import read_odds
from housemath._calculators.odds.saving import check_target, save
from housemath._core.errors import InputError, quoted
from housemath._core.formatting import counted, percent
from housemath._core.limits import Limit
from housemath._core.progress import progress
from housemath._core.result import Result, json_pieces
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Heading, Table as Shown, Verbatim
from housemath._io.tables import Row, Table, fold, read_table

FILE_BYTES = Limit("bytes in a table of odds", 5 * 10**8, "Split the file.")
LINES = Limit("lines in a table of odds", 5_000_000, "Split the file.")

_USUAL_NAMES = ["odds", "price", "probability", "chance", "cuota", "cuotas", "probabilidad"]
_ADDED = ["probability", "in_favour", "decimal_odds", "read_as", "problem"]
_BATCH = 5000
_ROWS_SHOWN, _PROBLEMS_SHOWN = 20, 1000


@dataclass(frozen=True)
class Converted:
    """A row's odds, or the problem that kept them from being read."""

    line: int
    text: str
    probability: float | None
    odds: str | None
    format: str | None
    problem: str | None


@dataclass(frozen=True, repr=False)
class ConvertedRows(Sequence[Converted]):
    """Rows in compressed batches: a million of them as objects would take half a gigabyte."""

    _batches: tuple[bytes, ...]
    _length: int

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Converted]:
        for batch in self._batches:
            yield from starmap(Converted, _unpacked(batch))

    @overload
    def __getitem__(self, index: int) -> Converted: ...
    @overload
    def __getitem__(self, index: slice) -> list[Converted]: ...
    def __getitem__(self, index: int | slice) -> Converted | list[Converted]:
        if isinstance(index, slice):
            return [self[place] for place in range(self._length)[index]]
        batch, place = divmod(range(self._length)[index], _BATCH)
        return Converted(*_unpacked(self._batches[batch])[place])

    def __repr__(self) -> str:
        return f"<{counted(self._length, 'row')}>"


@lru_cache(maxsize=1)
def _unpacked(batch: bytes) -> Any:
    return marshal.loads(zlib.decompress(batch))


@dataclass(frozen=True)
class OddsTable(Result):
    """A converted column. `formats` counts the rows that were read in each way."""

    column: str
    read: int
    unread: int
    formats: dict[str, int]
    out: str | None
    rows: Sequence[Converted]
    _table: Table = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        summary = Result.to_dict(replace(self, rows=()))
        return summary | {"rows": [dict(vars(row)) for row in self.rows]}

    def _json(self) -> Iterator[str]:
        return json_pieces(replace(self, rows=()).to_dict(), "rows", map(vars, self.rows))

    def _rows(self) -> Rows:
        """The file's own columns, read again, and then ours."""
        table, width = self._table, len(self._table.header)
        yield [*table.header, *(_unused(name, table.header) for name in _ADDED)]
        source = iter(table)
        for converted in self.rows:
            row = next(source, None)
            line, text, chance, odds, format_, problem = vars(converted).values()
            if row is None or (row.line, row.cells[table.columns["odds"]]) != (line, text):
                raise InputError(f"{table.name} has changed since it was read. Convert it again.")
            # A spreadsheet would turn 1:4 into a time.
            words = odds and odds.replace(":", " to ")
            decimal = float(f"{1 / chance:.15g}") if chance and chance < 1 else None
            cells = _with_numbers(row) if row.kinds else row.cells
            yield [*cells[:width], chance, words, decimal, format_, problem, *cells[width:]]

    def _view(self) -> Iterator[Block]:
        ways = ", ".join(f"{n:,} as {FORMATS[name].label}" for name, n in self.formats.items())
        yield (
            f"Read {self.read:,} of {counted(len(self.rows), 'row')} in the column "
            f"{quoted(self.column)}{': ' if ways else ''}{ways}."
        )
        header = ["Line", "Text", "Read as", "Chance", "In favour"]
        yield Shown(header, list(map(_shown, self.rows[:_ROWS_SHOWN])), "rll")
        if len(self.rows) > _ROWS_SHOWN:
            yield f"These are the first {_ROWS_SHOWN} rows."
        if self.unread:
            yield Heading(f"{counted(self.unread, 'row')} could not be read")
            bad = islice((row for row in self.rows if row.problem), _PROBLEMS_SHOWN)
            yield Verbatim("\n".join(f"Line {row.line}: {row.problem}" for row in bad))
        if self.unread > _PROBLEMS_SHOWN:
            yield f"The other {self.unread - _PROBLEMS_SHOWN:,} are named in the whole table."
        if self.out:
            yield f"The whole table, with the answers added, is in {self.out}."
        else:
            yield "For the whole table with the answers added, use --out FILE or --csv."

    def _status(self) -> int:
        return 3 if self.unread else 0


def convert_column(
    file: Path, column: str | None, as_: str | None, sheet: str | None, out: Path | None
) -> OddsTable:
    names = _USUAL_NAMES if column is None else [str(column)]
    table = read_table(
        file, {names[0]: names}, sheet=sheet, most=FILE_BYTES, remedy="Name one with --column."
    )
    place = table.columns[names[0]]
    table = replace(table, columns={"odds": place})
    lines = _count_lines(file) if table.separator and file.is_file() else 0
    if out:
        check_target(out, file, lines)
    rows, batches = _converted(table, place, as_), []
    formats: Counter[str | None] = Counter()
    with progress("Converting") as advance:
        while batch := list(islice(rows, _BATCH)):
            formats.update(row[4] for row in batch)
            LINES.check(formats.total())
            batches.append(zlib.compress(marshal.dumps(batch), 1))
            advance(len(batch))
    if not batches:
        raise InputError(f"{table.name} has no rows under its header. Add the odds to convert.")
    result = OddsTable(
        column=table.header[place].strip(),
        read=formats.total() - formats[None],
        unread=formats[None],
        formats={name: count for name, count in formats.most_common() if name},
        out=str(out) if out else None,
        rows=ConvertedRows(tuple(batches), formats.total()),
        _table=table,
    )
    if out:
        save(result._rows(), len(result.rows) + 1, out)
    return result


def _count_lines(file: Path) -> int:
    """Counted first, as converting that many would take minutes. A pipe cannot be."""
    feeds = returns = unended = 0
    with file.open("rb") as data:
        while block := data.read(2**20):
            feeds += block.count(b"\n")
            returns += 0 if feeds else block.count(b"\r")
            unended = not block.rstrip(b"\0").endswith((b"\n", b"\r"))  # UTF-16 adds a zero.
    LINES.check(lines := (feeds or returns) + unended)
    return lines


def _converted(table: Table, place: int, as_: str | None) -> Iterator[tuple[Any, ...]]:
    """Each row's fields of `Converted`, as the plain tuple that marshal takes."""
    # Surveys and price lists repeat themselves.
    read = lru_cache(maxsize=20_000)(partial(_cell, as_=as_))
    for row in table:
        text = row.cells[place]
        if problem := row.problem or (row.kinds and _stored_badly(row, place, as_)):
            yield row.line, text, None, None, None, problem
        else:
            yield row.line, text, *(read(text) if len(text) < 100 else _cell(text, as_))


def _cell(text: str, as_: str | None) -> tuple[float | None, str | None, str | None, str | None]:
    if not text.strip():
        return None, None, None, "The cell is empty. Fill it in, or remove the row."
    try:
        reading = read_odds(text, as_)
    except InputError as error:
        return None, None, None, str(error)
    a, b = in_favour(reading.chance)
    return a / (a + b), f"{a}:{b}", reading.format, None


def _stored_badly(row: Row, place: int, as_: str | None) -> str:
    """What a workbook may have done to the odds that were typed into a cell."""
    text, kind = row.cells[place], row.kind(place)
    if kind in ("date", "time"):
        return f"{quoted(text)} {MANGLED}"
    if kind == "number" and as_ == "percent" and 0 < float(text) < 1:
        return (
            f"{quoted(text)} reads two ways, as a workbook stores 20% as 0.2. "
            "If the cells show a percent sign, use --as probability; if not, save them as CSV."
        )
    return ""


def _with_numbers(row: Row) -> list[Any]:
    return [
        _number(cell) if row.kind(place) == "number" else cell
        for place, cell in enumerate(row.cells)
    ]


def _number(text: str) -> float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _unused(name: str, header: Sequence[str]) -> str:
    taken = set(map(fold, header))
    names = [name, *(f"{name}_{number}" for number in range(2, len(header) + 2))]
    return next(name for name in names if fold(name) not in taken)


def _shown(row: Converted) -> list[str]:
    text = " ".join(row.text.split())
    lead = [str(row.line), text if len(text) <= 40 else f"{text[:37]}..."]
    if row.probability is None or not row.format or not row.odds:
        return [*lead, "not read", "", ""]
    return [*lead, FORMATS[row.format].label, percent(row.probability), row.odds]
