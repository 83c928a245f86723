"""Turns a table's rows into bets: without its footers, and with a caveat where a row is damaged."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise, repeat
from typing import Any

from housemath._core.messages import msg
from housemath._io.tables import CellKind, TableBatch, TableFile, normalise_name, split_unit
from housemath._questions.audit.columns import SETTING_COLUMNS, other_columns
from housemath._questions.audit.findings import Locations
from housemath._questions.audit.numerals import looks_like_money, rough_amount, unambiguous
from housemath._questions.audit.rows import CUT_OFF, BetSource, RowBatch, batch_of, without_rows
from housemath._questions.audit.setups import GameSetups

_SHORT_ROW = msg("The row has fewer cells than the header. Mend it, or export the file again.")
_SEEDS = ("server_seed", "commitment", "client_seed")
_WORD = re.compile(r"\w")
_TOTAL = re.compile("total|^sum(a|me)?$")
_LABEL = re.compile(r"(?!.*[0-9a-f]{12})(?:[^,;|\t]*[,;|\t]?){2}[^,;|\t]*")  # Not a row of cells.
_SAMPLE_ROWS = 200


class BetTable:
    """A table of bets. `batches` reads its rows."""

    def __init__(
        self, table: TableFile, batches: Callable[[], Iterator[TableBatch]], setups: GameSetups
    ) -> None:
        self._table, self._batches, self._setups = table, batches, setups
        self.footers = Locations()  # The rows that are no bets.
        self._sums = [0.0] * 3  # Of the stakes, the payouts and the rows so far.
        self._first = first = next(batches(), None)
        self._columns = dict(table.columns)
        if first and "bet" in self._columns and _counts_rows(first.columns[self._columns["bet"]]):
            del self._columns["bet"]  # It holds the bets' numbers.

    def source(self, *, ended: bool) -> BetSource:
        """Unless a newline `ended` the file, its last cell may be cut off, and so look wrong."""
        table, columns = self._table, self._columns
        last_is_checked = len(table.header) - 1 in (columns.get("payout"), columns.get("outcome"))

        def read() -> Iterator[RowBatch]:
            self.footers, self._sums = Locations(), [0.0] * 3
            batches = (batch for batch in map(self._bets_in, self._batches()) if batch.line)
            for batch, following in pairwise(chain[Any](batches, [None])):
                if following is None and last_is_checked and not ended:
                    batch = batch._replace(caveat=[*batch.caveat[:-1], batch.caveat[-1] or CUT_OFF])
                yield batch
                del batch  # Frees it before the next one is read.

        stake, payout = (
            split_unit(table.header[columns[key]])[1] if key in columns else ""
            for key in ("stake", "payout")
        )
        others, semicolons = bool(other_columns(table)), table.separator == ";"
        return BetSource(read, columns, others, semicolons, (stake, payout))

    def unread_money(self) -> list[str]:
        """The names of the unrecognised columns that hold amounts."""
        columns = self._first.columns if self._first else ()
        samples = {at: columns[at][:_SAMPLE_ROWS] for at in other_columns(self._table) if columns}
        return [
            self._table.header[at].strip()
            for at, cells in samples.items()
            if 2 * sum(map(looks_like_money, cells)) > sum(map(bool, cells))
            if not _counts_rows(cells)
        ]

    def _bets_in(self, batch: TableBatch) -> RowBatch:
        named: dict[str, Any] = {key: batch.columns[at] for key, at in self._columns.items()}
        irregular = _irregular_rows(named, len(batch.lines))
        if irregular or batch.kinds:  # Then cells may be changed below, so the columns are copied.
            named = {key: list(column) for key, column in named.items()}
        footers = [row for row in irregular if self._is_footer(batch, named, row)]
        for row in footers:
            self.footers.add(self._table.name, batch.lines[row])
        # Spaces in a seed count, unless spaces around the header's names or the nonce show padding.
        if sum(cell != cell.strip() for cell in self._table.header) > len(self._table.header) / 2:
            named = {key: list(map(str.strip, column)) for key, column in named.items()}
        elif nonces := named.get("nonce"):
            for row in [row for row in irregular if nonces[row] != nonces[row].strip()]:
                for column in named.values():
                    column[row] = column[row].strip()
        for key, index in self._columns.items() if batch.kinds else ():
            _pad_numbers(key, named[key], batch.kinds[index])
        blank = [""] * len(batch.lines)
        for key in filter(named.__contains__, SETTING_COLUMNS):
            settings = named.get("settings", blank)
            named["settings"] = list(map(_add_setting, settings, repeat(key), named[key]))
        if "site" in named:
            named["game"] = list(map(self._setups.at_site, named["site"], named.get("game", blank)))
        named.update(damage=batch.problems, caveat=[_SHORT_ROW if it else "" for it in batch.short])
        return without_rows(batch_of(self._table.name, batch.lines, named), footers)

    def _is_footer(self, batch: TableBatch, named: Mapping[str, Sequence[str]], row: int) -> bool:
        """Whether a row is a total or a note, in any language: a label, and no seeds."""
        first = next((text for column in batch.columns if (text := column[row].strip())), "")
        label = first if re.search(r"[^\W\d]", first) and not looks_like_money(first) else ""
        seeds = [named[key][row].strip() for key in _SEEDS if key in named]
        is_damaged = batch.problems and batch.problems[row]
        if is_damaged or set(seeds) - {"", label} or not _LABEL.fullmatch(label):
            return False
        if self._setups.knows(label):
            return self._adds_up(named, row)
        if _TOTAL.search(normalise_name(label)) and ":" not in label[:-1]:
            return True
        if not seeds:
            return self._adds_up(named, row)
        # Beside a label, a number in a round's column may be a sum. Without one, it is a bet's.
        keys = ("bet", "target") if label else ("bet", "target", "nonce", "outcome")
        cells = {named[key][row].strip() for key in keys if key in named} - {label}
        is_cut_off = batch.short and batch.short[row] and label and " " not in label
        return not (is_cut_off or any(map(_WORD.search, cells)))

    def _adds_up(self, named: Mapping[str, Sequence[str]], row: int) -> bool:
        """In a table without seeds, a total shows itself by the sums of the rows above it."""
        if "stake" not in named or not named.keys().isdisjoint(_SEEDS):
            return False
        money = [rough_amount(named[key][row]) for key in ("stake", "payout")]
        *sums, count = self._sums
        if count > 2 and sums[0] and all(map(math.isclose, money, sums)):
            return True
        self._sums = [sums[0] + money[0], sums[1] + money[1], count + 1]
        return False


def _irregular_rows(named: Mapping[str, list[str]], size: int) -> Sequence[int]:
    """The rows that lack a bare nonce or a client seed."""
    if "nonce" not in named or "client_seed" not in named:
        return range(size)
    nonces, clients = named["nonce"], named["client_seed"]
    if all(nonces) and "".join(nonces).isdigit() and all(clients):
        return []
    return [row for row, nonce in enumerate(nonces) if not (nonce.isdigit() and clients[row])]


def _counts_rows(cells: Sequence[str]) -> bool:
    """Whether a column is a serial number or a clock: whole numbers that only rise, or fall."""
    sample = list(islice(filter(re.compile(r"#?\d{1,19}").fullmatch, cells), _SAMPLE_ROWS))
    if len(sample) < max(3, 0.9 * min(len(cells), _SAMPLE_ROWS) - 1):
        return False
    numbers = [int(cell.lstrip("#")) for cell in sample]
    return {(b > a) - (b < a) for a, b in pairwise(numbers)} in ({1}, {-1})


@lru_cache(1024)
def _add_setting(settings: str, key: str, cell: str) -> str:
    if not (cell := cell.strip()):
        return settings
    return f"{settings} {key}={cell}{SETTING_COLUMNS[key].column_unit * cell[-1].isdigit()}"


def _pad_numbers(key: str, cells: Any, kinds: Sequence[CellKind]) -> None:
    """A number in a workbook or in JSON has a decimal point, so 1.018 is no thousand."""
    if "number" in kinds and key not in ("server_seed", "client_seed"):
        for row in [row for row, cell in enumerate(cells) if cell[-4:-3] == "."]:
            if kinds[row] == "number":
                cells[row] = unambiguous(cells[row])
