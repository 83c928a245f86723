"""Opens each file of a history as a `BetSource`, whether it is a table, JSON or an archive."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import accumulate, chain, islice, repeat
from pathlib import Path
from typing import Any, TypeAlias

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._core.spreadsheet import write_csv
from housemath._engine.archives import ArchiveReader
from housemath._engine.outcomes import outcome_text
from housemath._games.sites.archives import READERS
from housemath._io.jsonfile import Item, Numeral, is_json, read_items
from housemath._io.tables import CellKind, TableBatch, TableFile, read_sheets
from housemath._io.tables.rows import OpenFile
from housemath._io.tables.table import COLUMNS, TITLE_ROWS, opener
from housemath._questions.audit.archive import archive_source
from housemath._questions.audit.columns import bet_as_stake, check_columns, column_names, read_keys
from housemath._questions.audit.numerals import looks_like_money
from housemath._questions.audit.rows import BETS, BetSource
from housemath._questions.audit.setups import GameSetups
from housemath._questions.audit.tables import BetTable

NamedFile: TypeAlias = tuple[str, Path | bytes]

_NO_BET = msg("This is not a JSON object with a bet in it. Mend it, or export the file again.")
_USE_MAP = msg("Name the right one with [--map], like [--map nonce=Ronda].")
_NOT_JSON = msg(
    "It was read as a table, as JSON begins with [ or {{. Delete what stands before that."
)
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_JSON_BATCH = 4096
_PROBED_ITEMS = 100  # Among which an archive's reader must recognise one.


class FileOpener:
    def __init__(self, setups: GameSetups, mapped: Mapping[str, str]) -> None:
        self._setups, self._names = setups, column_names(mapped, chained=setups.chained)
        keys = read_keys(mapped)
        self._required = [*setups.required_columns, *filter(keys.get, keys)]
        self._dropped = [key for key in keys if not keys[key]]
        self._dropped += ["client_seed", "nonce"] * setups.chained
        self._archives: dict[ArchiveReader, list[tuple[str, OpenFile]]] = {}
        self._lines = 0  # The lines of the text tables, and the items of the JSON ones.
        self.tables: list[BetTable] = []
        self.unread: list[str] = []  # Parts of the files that may hold bets or payouts.
        self.other_sheets: list[str] = []  # Those that are no tables of bets.
        self.other_cells: list[str] = []  # Their first cells, among which may be revealed seeds.

    def open_all(self, files: Iterable[NamedFile]) -> list[BetSource]:
        """A source for each table, and then one for all the archives of each site."""
        sources = [source for name, file in files for source in self._open(name, opener(file))]
        # Refuse too many bets before minutes of checking. Not every line is a bet, so count them.
        if self._lines > BETS.most:
            for bets in accumulate(len(batch.line) for s in sources for batch in s.batches()):
                BETS.check(bets)
        return sources + [archive_source(*site) for site in self._archives.items()]

    def _open(self, name: str, opened: OpenFile) -> Iterator[BetSource]:
        if not is_json(opened):
            yield from self._table_sources(name, opened)
            return
        probed = islice(read_items(opened, name, every_list=True), _PROBED_ITEMS)
        if reader := next((r for _, item in probed for r in READERS if r.recognises(item)), None):
            self._archives.setdefault(reader, []).append((name, opened))
        else:
            yield self._json_source(name, partial(read_items, opened, name))

    def _table_sources(self, name: str, opened: OpenFile) -> Iterator[BetSource]:
        remedy = _NOT_JSON if name.lower().endswith(_JSON_ENDINGS) else _USE_MAP
        best, sheets = self._read_sheets(name, opened, remedy)
        ends_in_newline = True
        if best.separator:
            lines, ends_in_newline = _count_lines(opened)
            BETS.check(lines - best.header_line)
            self._lines += lines - best.header_line
        for sheet in sheets:
            table = replace(sheet, name=f"{name} [{sheet.sheet}]") if len(sheets) > 1 else sheet
            if self._holds_bets(table, best):
                yield self._source(table, partial(_every_batch, table), ended=ends_in_newline)
            else:
                self._set_aside(table, best)

    def _read_sheets(
        self, name: str, file: OpenFile | bytes, remedy: str
    ) -> tuple[TableFile, list[TableFile]]:
        required = [key for key in self._required if key != "game"]  # It has a message of its own.
        best, sheets = read_sheets(
            file, self._names, name=name, remedy=remedy, required=required, hidden=True
        )
        check_columns(best := bet_as_stake(best), self._required, self._dropped)
        return best, list(map(bet_as_stake, sheets))

    def _holds_bets(self, sheet: TableFile, best: TableFile) -> bool:
        """A sheet of sums has games, stakes and payouts too, but nothing that tells a round."""
        try:
            check_columns(sheet, self._required, self._dropped)
        except InputError:
            return False
        keys = sheet.columns.keys()
        return keys >= best.columns.keys() or bool(keys & {"nonce", "outcome", "server_seed"})

    def _set_aside(self, sheet: TableFile, best: TableFile) -> None:
        rows = [row.cells for row in islice(chain(sheet.above_header(), sheet), 10_000)]
        self.other_cells += (cell for cells in rows for cell in cells[:8] if cell)
        widest = max((sum(map(bool, cells)) for cells in rows[: TITLE_ROWS.most]), default=0)
        if widest < max(len(best.columns) - 2, 2):
            self.other_sheets.append(sheet.name)
        else:
            self.unread.append(
                msg(
                    "{sheet} may hold bets, but it lacks the header of the others, and was not "
                    "read. Give it that header, or delete it.",
                    sheet=sheet.name,
                )
            )

    def _source(
        self, table: TableFile, batches: Callable[[], Iterator[TableBatch]], *, ended: bool
    ) -> BetSource:
        self.tables.append(bets := BetTable(table, batches, self._setups))
        has_payouts = "payout" in table.columns or "payout" in self._dropped
        if not has_payouts and (names := bets.unread_money()):
            self.unread.append(
                msg(
                    "No payout in {file} was checked, but these columns hold numbers: {names}. "
                    "Name them with [--map stake=COLUMN] and [--map payout=COLUMN], or say that "
                    "there are no payouts with [--map payout=].",
                    file=table.name,
                    names=", ".join(map(quoted, names[:10])),
                )
            )
        return bets.source(ended=ended)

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
        table, _ = self._read_sheets(name, header.getvalue().encode(errors="replace"), _USE_MAP)
        if len(table.header) != len(keys):
            raise InputError(
                msg("The keys in {name} cannot be read as column names. Rename them.", name=name)
            )
        # Without a payout, the other columns are looked at too, as one of them may hold it.
        used = list(table.columns.values() if "payout" in table.columns else range(len(keys))[:50])

        def batches() -> Iterator[TableBatch]:
            rest = items()
            while chunk := list(islice(rest, _JSON_BATCH)):
                yield _json_batch(chunk, list(keys), {*used, *table.columns.values()})

        return self._source(table, batches, ended=True)


def _every_batch(table: TableFile) -> Iterator[TableBatch]:
    """The rows below the header, after any bets that sorting put above it."""
    # A title is told from a bet by having no number where a bet has one.
    places = [table.columns[key] for key in ("stake", "nonce") if key in table.columns]
    above = (row for row in table.above_header() if len(row.cells) == len(table.header))
    bets = [row for row in above if sum(map(bool, row.cells)) >= min(3, len(table.header))]
    if bets := [
        it for it in bets if not places or any(looks_like_money(it.cells[at]) for at in places)
    ]:
        yield TableBatch.of(bets)
    yield from table.batches()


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
