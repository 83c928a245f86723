"""Opens each file of a history as a `BetSource`, whether it is a table, JSON or an archive."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from io import StringIO
from itertools import accumulate, chain, islice, pairwise, repeat
from pathlib import Path
from typing import Any, TypeAlias

from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._core.spreadsheet import write_csv
from housemath._engine.outcomes import outcome_text
from housemath._games.sites.archives import READERS
from housemath._io.jsonfile import Item, Numeral, is_json, read_items
from housemath._io.tables import CellKind, TableBatch, TableFile, normalise_name, read_table
from housemath._io.tables.rows import OpenFile
from housemath._io.tables.table import COLUMNS, opener
from housemath._questions.audit import rows
from housemath._questions.audit.archive import ArchiveMerger
from housemath._questions.audit.columns import SETTING_COLUMNS, check_columns, column_names
from housemath._questions.audit.numerals import unambiguous
from housemath._questions.audit.rows import BATCH_SIZE, BETS, BetRow, BetSource, RowBatch
from housemath._questions.audit.setups import GameSetups

NamedFile: TypeAlias = tuple[str, Path | bytes]

_SHORT_ROW = msg("The row has fewer cells than the header. Mend it, or export the file again.")
_NUMBER_SEED = msg(
    "A seed was saved as a number, which may have changed it. Export the history again, "
    "with the seeds as text."
)
_NO_BET = msg("This is not a JSON object with a bet in it. Mend it, or export the file again.")
_USE_MAP = msg("Name the right one with [--map], like [--map nonce=Ronda].")
_NOT_JSON = msg(
    "It was read as a table, as JSON begins with [ or {{. Delete what stands before that."
)
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_FOOTERS = ("total", "totals", "totales", "sum", "suma", "subtotal", "grandtotal")


class FileOpener:
    def __init__(self, setups: GameSetups, mapped: Mapping[str, str], archives: ArchiveMerger):
        self._names, self._archives = column_names(mapped, chained=setups.chained), archives
        keys = (key.strip().lower().replace("-", "_") for key in mapped if mapped[key])
        self._required = [*setups.required_columns, *keys]
        self._lines = 0  # The lines of the text tables, and the items of the JSON ones.

    def open_all(self, files: Iterable[NamedFile]) -> list[BetSource]:
        """A source for each table, and then a single one for all the archives."""
        sources = [source for name, file in files if (source := self._open(name, opener(file)))]
        if self._archives.files:
            sources.append(self._archives.source())
        # Refuse too many bets before minutes of checking. Not every line is a bet, so count them.
        if self._lines + len(self._archives.times) > BETS.most:
            for bets in accumulate(len(batch.line) for s in sources for batch in s.batches()):
                BETS.check(bets)
        return sources

    def _open(self, name: str, opened: OpenFile) -> BetSource | None:
        if not is_json(opened):
            remedy = _NOT_JSON if name.lower().endswith(_JSON_ENDINGS) else _USE_MAP
            table, ends_in_newline = self._read_table(name, opened, remedy), True
            if table.separator:
                lines, ends_in_newline = _count_lines(opened)
                BETS.check(lines - table.header_line)
                self._lines += lines - table.header_line
            return _table_source(table, table.batches, ended=ends_in_newline)
        items = partial(read_items, opened, name)
        readers = (r for _, item in islice(items(), 100) for r in READERS if r.recognises(item))
        if reader := next(readers, None):
            self._archives.add(name, items(), reader)
            return None
        return self._json_source(name, items)

    def _read_table(self, name: str, file: OpenFile | bytes, remedy: str) -> TableFile:
        required = [key for key in self._required if key != "game"]  # It has a message of its own.
        table = read_table(file, self._names, name=name, remedy=remedy, required=required)
        check_columns(table, self._required)
        return table

    def _json_source(self, name: str, items: Callable[[], Iterator[Item]]) -> BetSource:
        """JSON objects are read as a table whose header is their keys."""
        keys: dict[str, Any] = {}
        for _, item in items():
            self._lines += 1
            if isinstance(item, dict):
                keys |= item
                COLUMNS.check(len(keys))
        if not keys:
            raise InputError(
                msg("{name} has no bets in it. Choose a file with your bet history.", name=name)
            )
        write_csv([list(keys)], header := StringIO())
        table = self._read_table(name, header.getvalue().encode(errors="replace"), _USE_MAP)
        if len(table.header) != len(keys):
            raise InputError(
                msg("The keys in {name} cannot be read as column names. Rename them.", name=name)
            )

        def batches() -> Iterator[TableBatch]:
            rest = items()
            while chunk := list(islice(rest, BATCH_SIZE)):
                yield _json_batch(chunk, list(keys), table.columns.values())

        return _table_source(table, batches, ended=True)


def _count_lines(opened: OpenFile) -> tuple[int, bool]:
    """The number of lines, and whether the last one ends in a newline."""
    with opened() as file:
        newlines = sum(block.count(b"\n") for block in iter(partial(file.read, 2**20), b""))
        file.seek(max(file.seek(0, os.SEEK_END) - 2, 0))
        ended = file.read().rstrip(b"\0")[-1:] in b"\r\n"  # UTF-16 pads a newline with a zero byte.
    return newlines if ended else newlines + 1, ended


def _json_batch(items: list[Item], keys: list[str], used: Iterable[int]) -> TableBatch:
    """The items by column. Only the columns with the `used` indices are filled in."""
    lines, contents = zip(*items, strict=True)
    records = [item if isinstance(item, dict) else {} for item in contents]
    columns: list[Sequence[str]] = [[""] * len(lines)] * len(keys)
    kinds: list[Sequence[CellKind]] = [()] * len(keys)
    for index in used:
        values: list[Any] = list(map(dict.get, records, repeat(keys[index])))
        types = set(map(type, values))
        columns[index] = list(map(str if types <= {str, Numeral} else _json_text, values))
        if Numeral in types:
            kinds[index] = ["number" if type(value) is Numeral else "text" for value in values]
    problems = ["" if isinstance(item, dict) else _NO_BET for item in contents]
    return TableBatch(lines, columns, problems, kinds)


def _json_text(value: Any) -> str:
    try:
        return "" if value is None else outcome_text(value)
    except RecursionError:
        return "..."


def _table_source(
    table: TableFile, batches: Callable[[], Iterator[TableBatch]], ended: bool
) -> BetSource:
    columns = table.columns
    # Unless a newline `ended` the file, its last cell may be cut off, and so look wrong.
    last_is_checked = len(table.header) - 1 in (columns.get("payout"), columns.get("outcome"))

    def read() -> Iterator[RowBatch]:
        filled = (batch for batch in map(partial(_row_batch, table), batches()) if batch.line)
        for batch, following in pairwise(chain[Any](filled, [None])):
            if following is None and last_is_checked and not ended:
                batch.caveat[-1] = batch.caveat[-1] or rows.CUT_OFF
            yield batch
            del batch  # Frees it before the next one is read.

    others = any(name.strip() for i, name in enumerate(table.header) if i not in columns.values())
    return BetSource(read, columns, others, semicolons=table.separator == ";")


def _row_batch(table: TableFile, batch: TableBatch) -> RowBatch:
    """A table's batch under the audit's column names, without footers, and with its caveats."""
    size, blank = len(batch.lines), [""] * len(batch.lines)
    named: dict[str, Any] = {key: batch.columns[index] for key, index in table.columns.items()}
    irregular = _irregular_rows(named)
    if irregular or batch.kinds:  # Then cells may be changed below, so the columns are copied.
        named = {key: list(column) for key, column in named.items()}
    footers = {row for row in irregular if _is_footer(column[row] for column in batch.columns)}
    # Spaces in a seed count, unless spaces around the header's names or the nonce show padding.
    if sum(cell != cell.strip() for cell in table.header) > len(table.header) / 2:
        named = {key: list(map(str.strip, column)) for key, column in named.items()}
    elif nonces := named.get("nonce"):
        for row in [row for row in irregular if nonces[row] != nonces[row].strip()]:
            for column in named.values():
                column[row] = column[row].strip()
    caveats = [_SHORT_ROW if short else "" for short in batch.short] or [""] * size
    for key, index in table.columns.items() if batch.kinds else ():
        _handle_number_cells(key, named[key], batch.kinds[index], caveats)
    for key in filter(named.__contains__, SETTING_COLUMNS):
        settings = named.get("settings", blank)
        named["settings"] = list(map(_add_setting, settings, repeat(key), named[key]))
    named.update(file=[table.name] * size, line=batch.lines, damage=batch.problems, caveat=caveats)
    return rows.without_rows(BetRow._make(named.get(f) or blank for f in BetRow._fields), footers)


def _irregular_rows(named: Mapping[str, list[str]]) -> list[int]:
    """The rows that lack a bare nonce or a client seed, or in a hash chain a whole hash."""
    if "nonce" not in named or "client_seed" not in named:
        return [row for row, cell in enumerate(named["server_seed"]) if len(cell) < 64]
    nonces, clients = named["nonce"], named["client_seed"]
    if all(nonces) and "".join(nonces).isdigit() and all(clients):
        return []
    return [row for row, nonce in enumerate(nonces) if not (nonce.isdigit() and clients[row])]


def _is_footer(cells: Iterable[str]) -> bool:
    return normalise_name(next(filter(str.strip, cells), "")) in _FOOTERS


@lru_cache(1024)
def _add_setting(settings: str, key: str, cell: str) -> str:
    return f"{settings} {key}={cell.strip()}" if cell.strip() else settings


def _handle_number_cells(
    key: str, cells: Any, kinds: Sequence[CellKind], caveats: list[str]
) -> None:
    """Where a workbook or JSON holds a number: give a seed a caveat, and pad any other number."""
    if key in ("server_seed", "client_seed"):
        for row in (row for row, kind in enumerate(kinds) if kind != "text"):
            kept_its_digits = key == "client_seed" and cells[row].isdigit() and len(cells[row]) < 15
            if caveats[row] != _NUMBER_SEED:
                caveats[row] = rows.LOST_ZEROS if kept_its_digits else _NUMBER_SEED
    elif "number" in kinds:
        for row in [row for row, cell in enumerate(cells) if cell[-4:-3] == "."]:
            if kinds[row] == "number":
                cells[row] = unambiguous(cells[row])
