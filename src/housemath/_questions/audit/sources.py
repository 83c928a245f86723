"""Opening histories: tables, JSON and JSON Lines."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from io import StringIO
from itertools import accumulate, islice, repeat
from pathlib import Path
from typing import Any

from housemath._core.errors import InputError
from housemath._core.spreadsheet import write_csv
from housemath._engine.outcomes import outcome_text
from housemath._io.jsonfile import Item, Numeral, is_json, read_items
from housemath._io.tables import Batch, Kind, Table, fold, read_table
from housemath._io.tables.rows import Opened
from housemath._io.tables.table import COLUMNS, opener
from housemath._questions.audit.archive import Archives, reader_for
from housemath._questions.audit.entries import (
    BATCH,
    BETS,
    KEYS,
    REMEDY,
    SETTINGS,
    UNENDED,
    ZEROS,
    Cells,
    Entry,
    Source,
    check_columns,
    without_rows,
)
from housemath._questions.audit.numerals import with_point

_SHORT = "The row has fewer cells than the header. Mend it, or export the file again."
_NUMBER_SEED = (
    "A seed was saved as a number, which may have changed it. Export the history again, with the "
    "seeds as text."
)
_NO_BET = "This is not a JSON object with a bet in it. Mend it, or export the file again."
_NOT_JSON = "It was read as a table, as JSON begins with [ or {. Delete what stands before that."
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_FOOTERS = ("total", "totals", "totales", "sum", "suma", "subtotal", "grandtotal")


@dataclass
class Opener:
    """Reads each file in whichever form it has. Archives are gathered, to be merged by time."""

    names: Mapping[str, Sequence[str]]
    wanted: Collection[str]
    archives: Archives
    _lines: int = 0  # Of the text tables, and the items of JSON.

    def sources(self, files: Iterable[tuple[str, Path | bytes]]) -> list[Source]:
        opened = [source for name, file in files if (source := self._open(name, opener(file)))]
        sources = [*opened, self.archives.source()] if self.archives.files else opened
        # Refuse too many bets before minutes of checking. Not every line is a bet, so count them.
        if self._lines + len(self.archives) > BETS.most:
            for bets in accumulate(len(cells.line) for it in sources for cells in it.batches()):
                BETS.check(bets)
        return sources

    def _open(self, name: str, opened: Opened) -> Source | None:
        if not is_json(opened):
            table = self._table(name, opened)
            if table.separator:
                BETS.check(lines := _count_lines(opened) - table.header_line)
                self._lines += lines
            return _tabular(table, table.batches, ended=not table.separator or _is_ended(opened))
        items = partial(read_items, opened, name)
        if reader := reader_for(islice(items(), 100)):
            self.archives.add(name, items(), reader)
            return None
        return self._records(name, items)

    def _table(self, name: str, file: Opened | bytes) -> Table:
        required = [key for key in self.wanted if key != "game"]
        remedy = _NOT_JSON if callable(file) and name.lower().endswith(_JSON_ENDINGS) else REMEDY
        table = read_table(file, self.names, name=name, remedy=remedy, required=required)
        check_columns(table, self.wanted)
        return table

    def _records(self, name: str, items: Callable[[], Iterator[Item]]) -> Source:
        """JSON objects are a table whose header is their keys."""
        keys: dict[str, Any] = {}
        for _, item in items():
            self._lines += 1
            if isinstance(item, dict):
                keys |= item
                COLUMNS.check(len(keys))
        if not keys:
            raise InputError(f"{name} has no bets in it. Choose a file with your bet history.")
        write_csv([list(keys)], header := StringIO())
        table = self._table(name, header.getvalue().encode(errors="replace"))
        if len(table.header) != len(keys):
            raise InputError(f"The keys in {name} cannot be read as column names. Rename them.")
        used = [key if at in table.columns.values() else None for at, key in enumerate(keys)]

        def batches() -> Iterator[Batch]:
            rest = items()
            while some := list(islice(rest, BATCH)):
                yield _as_batch(some, used)

        return _tabular(table, batches, ended=True)


def _count_lines(opened: Opened) -> int:
    with opened() as file:
        ends = sum(block.count(b"\n") for block in iter(partial(file.read, 2**20), b""))
    return ends + (not _is_ended(opened))


def _is_ended(opened: Opened) -> bool:
    with opened() as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 2, 0))
        return file.read().rstrip(b"\0")[-1:] in b"\r\n"


def _as_batch(items: list[Item], keys: list[str | None]) -> Batch:
    lines, found = zip(*items, strict=True)
    records = [item if isinstance(item, dict) else {} for item in found]
    columns: list[Sequence[str]] = [[""] * len(lines)] * len(keys)
    kinds: list[Sequence[Kind]] = [()] * len(keys)
    for at, key in enumerate(keys):
        if key is not None:
            values: list[Any] = list(map(dict.get, records, repeat(key)))
            types = set(map(type, values))
            columns[at] = list(map(str if types <= {str, Numeral} else _cell, values))
            if Numeral in types:
                kinds[at] = ["number" if type(value) is Numeral else "text" for value in values]
    return Batch(lines, columns, ["" if isinstance(it, dict) else _NO_BET for it in found], kinds)


def _cell(value: Any) -> str:
    try:
        return "" if value is None else outcome_text(value)
    except RecursionError:
        return "..."


def _tabular(table: Table, batches: Callable[[], Iterator[Batch]], *, ended: bool) -> Source:
    places = table.columns
    ended = ended or len(table.header) - 1 not in (places.get("payout"), places.get("outcome"))

    def read() -> Iterator[Cells]:
        held = None
        for cells in map(partial(_cells, table), batches()):
            if held and cells.line:
                yield held
            held = cells if cells.line else held
        if held:
            if not ended:
                held.doubt[-1] = held.doubt[-1] or UNENDED
            yield held

    unused = (cell.strip() for at, cell in enumerate(table.header) if at not in places.values())
    return Source(read, places, tuple(filter(None, unused)), semicolons=table.separator == ";")


def _cells(table: Table, batch: Batch) -> Cells:
    size, places = len(batch.lines), table.columns
    named: dict[str, Any] = {key: batch.columns[at] for key, at in places.items()}
    odd = _odd_rows(named)
    if odd or batch.kinds:  # Then cells may change.
        named = {key: list(column) for key, column in named.items()}
    footers = [at for at in odd if _is_footer(column[at] for column in batch.columns)]
    # Spaces that stand around the header's names or the nonce too are the file's layout.
    if sum(cell != cell.strip() for cell in table.header) > len(table.header) / 2:
        named = {key: list(map(str.strip, column)) for key, column in named.items()}
    elif odd and (nonces := named.get("nonce")):
        for at in [at for at in odd if nonces[at] != nonces[at].strip()]:
            for column in named.values():
                column[at] = column[at].strip()
    doubts = [_SHORT * short for short in batch.short] or [""] * size
    for key, at in places.items() if batch.kinds else ():
        _mark_numbers(key, named[key], batch.kinds[at], doubts)
    blank = [""] * size
    for key in filter(named.__contains__, SETTINGS):
        named["settings"] = list(map(_set, named.get("settings", blank), repeat(key), named[key]))
    lead = ([table.name] * size, batch.lines, batch.problems or blank, doubts)
    cells = Entry._make([*lead, *(named.get(key, blank) for key in KEYS), blank, blank, blank])
    return without_rows(cells, footers)


def _odd_rows(named: Mapping[str, list[str]]) -> list[int]:
    """The rows that do not plainly have a nonce and a client seed, or else a game hash."""
    if "nonce" not in named or "client_seed" not in named:
        return [at for at, cell in enumerate(named["server_seed"]) if len(cell) < 64]
    nonces, clients = named["nonce"], named["client_seed"]
    if all(nonces) and "".join(nonces).isdigit() and all(clients):
        return []
    return [at for at, nonce in enumerate(nonces) if not (nonce.isdigit() and clients[at])]


def _is_footer(cells: Iterable[str]) -> bool:
    return fold(next(filter(str.strip, cells), "")) in _FOOTERS


@lru_cache(1024)
def _set(settings: str, key: str, cell: str) -> str:
    return f"{settings} {key}={cell.strip()}" if cell.strip() else settings


def _mark_numbers(key: str, cells: list[str], kinds: Sequence[Kind], doubts: list[str]) -> None:
    """Mark the cells that the file holds as numbers, and note any doubt about a seed."""
    if key in ("server_seed", "client_seed"):
        for at in (at for at, kind in enumerate(kinds) if kind != "text"):
            whole = key == "client_seed" and cells[at].isdigit() and len(cells[at]) < 15
            if doubts[at] != _NUMBER_SEED:
                doubts[at] = ZEROS if whole else _NUMBER_SEED
    elif "number" in kinds:
        for at in [at for at, cell in enumerate(cells) if cell[-4:-3] == "."]:
            if kinds[at] == "number":
                cells[at] = with_point(cells[at])
