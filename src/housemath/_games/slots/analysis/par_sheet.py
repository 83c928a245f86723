"""The PAR sheet: a slot's symbols, pays and volatility, as a workbook."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import zip_longest
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple, TypeAlias

from housemath._core.figure import Figure
from housemath._core.formatting import HOW, how_known
from housemath._core.intervals import Z95
from housemath._core.messages import Message, NumberText, joined, msg, msg_in, translate
from housemath._games.slots.analysis.views import (
    FROM_FREE_SPINS,
    FROM_SCATTERS,
    TAKEN_BY_CAP,
    BaseSpin,
    PayRow,
    SlotPrice,
    describe_max_win,
    part_label,
    runs_label,
)
from housemath._games.slots.machine import Reels, Strip
from housemath._io.workbook import workbook

_Row: TypeAlias = Sequence[Any]
_TEXT, _SHARE, _WHOLE, _AMOUNT, _FINE = "@", "0.0000%", "#,##0", "#,##0.00##", "0.000000000"
_HEADER = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": "#e8eef4"}
_Z90 = NormalDist().inv_cdf(0.95)
_ROUND_LABELS = msg("Hit rate"), msg("Largest win, in stakes"), msg("Standard deviation, in stakes")
_BASE_LABELS = (
    msg("Hit rate without free spins"),
    msg("Largest win without free spins, in stakes"),
    msg("Standard deviation without free spins, in stakes"),
)
_KINDS = {
    "line": msg_in("slot", "line"),
    "ways": msg_in("slot", "ways"),
    "scatter": msg_in("slot", "scatter"),
}


class _Column(NamedTuple):
    title: str
    width: int = 12
    pattern: str = _WHOLE  # A spreadsheet number format.


class _Styled(NamedTuple):
    """A cell with another format than its column's."""

    value: Any
    pattern: str


def write_par_sheet(price: SlotPrice, path: Path) -> None:
    machine = price._machine
    with workbook(path) as book:
        sheets = _Sheets(book, price)
        sheets.summary()
        sheets.symbols(msg_in("sheet name", "Symbols"), machine.base)
        sheets.pays(msg_in("sheet name", "Pays"), free=False)
        if price.feature:
            if machine.free != machine.base:
                sheets.symbols(msg_in("sheet name", "Free symbols"), machine.free)
            sheets.pays(msg_in("sheet name", "Free pays"), free=True)
        sheets.return_range()
        sheets.lines()
        sheets.strips(msg_in("sheet name", "Strips"), machine.base)
        if machine.free != machine.base:
            sheets.strips(msg_in("sheet name", "Free strips"), machine.free)


class _Sheets:
    def __init__(self, book: Any, price: SlotPrice) -> None:
        self._book, self._price, self._machine = book, price, price._machine
        self._format = cache(lambda **properties: book.add_format(properties))
        self._reels = [
            _Column(msg("Reel {number}", number=number + 1))
            for number in range(self._machine.reels)
        ]
        self._name_width = min(max(14, *(len(name) + 2 for name in self._machine.symbols)), 40)

    def summary(self) -> None:
        price, machine = self._price, self._machine
        rows = [
            _share_row(msg("Return to player"), price.rtp),
            _share_row(_indented(runs_label(machine)), price.parts.lines),
            _share_row(_indented(FROM_SCATTERS), price.parts.scatter),
            _share_row(_indented(FROM_FREE_SPINS), price.parts.free_spins),
            *([_share_row(_indented(TAKEN_BY_CAP), price.parts.cap)] if price.parts.cap else []),
            _share_row(msg("House edge"), price.edge),
            *_volatility_rows(price, _ROUND_LABELS),
            (
                msg("Volatility index (90%)"),
                _Z90 * price.sd.value,
                msg("{z90:.3f} deviations", z90=_Z90),
            ),
            (
                msg_in("slot", "Cycle"),
                _large_count(machine.cycle(machine.base)),
                msg("equally likely ways to stop"),
            ),
        ]
        if feature := price.feature:
            rows += [
                (),
                _share_row(msg("Feature frequency: free spins start"), feature.chance),
                (
                    _indented(msg("once in so many spins")),
                    _inverse(feature.chance),
                    HOW[feature.chance.how],
                ),
                _share_row(_indented(msg("a free spin wins more")), feature.retrigger),
                _amount_row(_indented(msg("mean free spins")), feature.mean_spins),
                _amount_row(_indented(msg("mean win, in stakes")), feature.mean_win),
                (),
                *_volatility_rows(price.base, _BASE_LABELS),
            ]
        columns = [_Column(msg_in("slot", "Figure"), 46, _TEXT), _Column(msg("Value"), 24, _AMOUNT)]
        columns.append(_Column(msg("Known as"), 52, _TEXT))
        self._sheet(
            msg_in("sheet name", "Summary"),
            msg("PAR sheet: {layout}.", layout=machine.layout),
            columns,
            rows,
        )

    def symbols(self, title: str, reels: Reels) -> None:
        machine, counts = self._machine, [reel.counts() for reel in reels]
        roles = {machine.wild: msg_in("slot", "wild"), machine.scatter: _KINDS["scatter"]}
        sizes = [sum(count.values()) for count in counts]
        rows = [
            [name, roles.get(symbol, "" if symbol in machine.paying else msg_in("slot", "blank"))]
            + [count.get(symbol, 0) for count in counts]
            + [count.get(symbol, 0) / size for count, size in zip(counts, sizes, strict=True)]
            for symbol, name in enumerate(machine.symbols)
        ]
        columns = [
            _Column(msg("Symbol"), self._name_width, _TEXT),
            _Column(msg_in("slot", "Role"), 9, _TEXT),
        ]
        columns += self._reels + [
            _Column(msg("{reel} share", reel=c.title), 9, "0.00%") for c in self._reels
        ]
        on_strips = isinstance(reels[0], Strip)
        note = (
            msg("Symbol counts: the stops on each strip.")
            if on_strips
            else msg("Symbol counts: the weights in each cell.")
        )
        total = [msg("Total"), "", *sizes, *[1] * len(sizes)]
        self._sheet(title, note, columns, rows, total)

    def pays(self, title: str, *, free: bool) -> None:
        machine = self._machine
        cycle = machine.cycle(machine.free if free else machine.base)
        chosen = [row for row in self._price.pays if row.free == free]
        whole_rtp = sum(row.rtp.number for row in self._price.pays) or 1
        paths = len(machine.lines) or machine.rows**machine.reels

        def cells(row: PayRow) -> list[Any]:
            # The places in a window where the win can be. A way spans only the reels of its run.
            places = {"line": paths, "ways": machine.rows**row.count, "scatter": 1}[row.kind]
            kind = _KINDS[row.kind]
            kind = msg("{kind}, with a wild", kind=kind) if row.with_wild else kind
            hits = _large_count(int(row.per_spin.number * cycle))
            chance = float(row.per_spin.number / places)
            entry = [row.symbol, row.count, kind, Fraction(row.pay), row.free_spins or ""]
            frequency = [hits, chance, row.per_spin.value, _inverse(row.per_spin)]
            return [*entry, *frequency, row.rtp.value, row.rtp.number / whole_rtp]

        columns = [
            _Column(msg("Symbol"), self._name_width, _TEXT),
            _Column(msg_in("slot", "Count"), 7),
        ]
        columns += [
            _Column(msg_in("slot", "Kind"), 17, _TEXT),
            _Column(msg("Pay, times the total bet"), 12, _AMOUNT),
        ]
        columns += [_Column(msg("Free spins"), 7), _Column(msg("Hits in a cycle"), 21)]
        columns += [_Column(msg("Chance on one line, way or window"), 14, _FINE)]
        columns += [
            _Column(msg("Hits per spin"), 14, _FINE),
            _Column(msg("Spins per hit"), 18, "#,##0.0"),
        ]
        columns += [
            _Column(msg("Return"), 11, _SHARE),
            _Column(msg("Share of the return"), 11, "0.00%"),
        ]
        paid = sum(row.rtp.number for row in chosen)
        scope = (
            msg("Each pay in free spins, over all lines or ways")
            if free
            else msg("Each pay in paid spins, over all lines or ways")
        )
        note = (
            msg("{scope}, before the cap.", scope=scope)
            if machine.cap
            else joined([scope, "."], "")
        )
        if machine.lines:
            note = joined([note, msg("The line bet is 1/{lines} of the total bet.", lines=paths)])
        total = [msg("Total"), *[""] * 8, paid, paid / whole_rtp]
        self._sheet(title, note, columns, map(cells, chosen), total)

    def return_range(self) -> None:
        rtp, sd = self._price.rtp.value, self._price.sd.value
        z_scores = -_Z90, _Z90, -Z95, Z95
        rows = [
            [spins, *(max(0.0, rtp + z * sd / math.sqrt(spins)) for z in z_scores)]
            for spins in (10**power for power in range(3, 8))
        ]
        ends = [
            end
            for level in (90, 95)
            for end in (msg("Low, {level}%", level=level), msg("High, {level}%", level=level))
        ]
        columns = [_Column(msg("Spins"), 16), *(_Column(end, 20, "0.00%") for end in ends)]
        note = msg(
            "The return's range, by the normal curve. Short runs are more lopsided than this."
        )
        self._sheet(msg_in("sheet name", "Range"), note, columns, rows)

    def lines(self) -> None:
        if rows := [(number, *line) for number, line in enumerate(self._machine.lines, 1)]:
            note = msg("The row on each reel, 0 at the top.")
            self._sheet(
                msg_in("sheet name", "Lines"),
                note,
                [_Column(msg_in("slot", "Line")), *self._reels],
                rows,
            )

    def strips(self, title: str, reels: Reels) -> None:
        names = self._machine.symbols
        if strips := [[names[s] for s in reel.stops] for reel in reels if isinstance(reel, Strip)]:
            rows = [(stop, *row) for stop, row in enumerate(zip_longest(*strips, fillvalue=""))]
            columns = [_Column(reel.title, self._name_width, _TEXT) for reel in self._reels]
            self._sheet(
                title,
                msg("The strips wrap around."),
                [_Column(msg_in("slot", "Stop"), 7), *columns],
                rows,
            )

    def _sheet(
        self, title: str, note: str, columns: list[_Column], rows: Iterable[_Row], total: _Row = ()
    ) -> None:
        body = list(rows)
        sheet = self._book.add_worksheet(translate(title))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.freeze_panes(4, 1)
        sheet.repeat_rows(3)
        sheet.write_string(0, 0, self._machine.name, self._format(bold=True, font_size=14))
        sheet.write_string(1, 0, translate(note))
        sheet.set_row(3, 48 if len(columns) > 8 else 18)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, _width(column, [row[at] for row in body if row]))
            sheet.write_string(
                3, at, translate(column.title), self._style(column.pattern, **_HEADER)
            )
        for number, row in enumerate([*body, total], 4):
            extra = {"bold": True, "top": 1} if row is total and total else {}
            for at, cell in enumerate(row):
                value, pattern = cell if isinstance(cell, _Styled) else (cell, columns[at].pattern)
                style = self._style(pattern, **extra)
                # Never `write`, which takes text in braces for an array formula.
                if isinstance(value, str):
                    sheet.write_string(number, at, translate(value), style)
                else:
                    sheet.write_number(number, at, float(value), style)

    def _style(self, pattern: str, **more: Any) -> Any:
        alignment = {"align": "left", "indent": 1} if pattern == _TEXT else {"align": "right"}
        return self._format(num_format=pattern, **alignment, **more)


def _width(column: _Column, cells: Iterable[Any]) -> int:
    """Wide enough for our words in the chosen language. A title may wrap between its words."""
    labels = [translate(cell) for cell in cells if isinstance(cell, Message)]
    return max(column.width, *(len(it) + 1 for it in labels + translate(column.title).split()))


def _indented(label: str) -> str:
    return part_label(label, 3)


def _share_row(label: str, figure: Figure) -> _Row:
    return label, _Styled(figure.value, _SHARE), how_known(figure, share=True)


def _amount_row(label: str, figure: Figure) -> _Row:
    return label, figure.value, how_known(figure)


def _volatility_rows(figures: SlotPrice | BaseSpin, labels: Sequence[str]) -> list[_Row]:
    text, remark = describe_max_win(figures)
    most = text if figures.max_win is None else Fraction(figures.max_win)
    hit_rate, largest, deviation = labels
    return [
        _share_row(hit_rate, figures.hit_rate),
        (largest, most, remark),
        _amount_row(deviation, figures.sd),
    ]


def _inverse(chance: Figure) -> Any:
    spins = 1 / Fraction(chance.number)
    return spins if spins < 10**12 else _large_count(round(spins), 10**12)


def _large_count(count: int, limit: int = 10**15) -> _Styled:
    """A spreadsheet keeps 15 digits, and no number past 1e308."""
    if count < limit:
        return _Styled(count, _WHOLE)
    return _Styled(
        count if count < 10**300 else NumberText(f"{Decimal(count):.6e}"), "0.000000E+00"
    )
