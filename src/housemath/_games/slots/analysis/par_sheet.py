"""The PAR sheet: a slot's symbols, pays and volatility, as a workbook in credits.

Hits are counted here and stand as numbers. All that follows from them by arithmetic is a formula,
so a changed pay shows at once in the return.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, zip_longest
from pathlib import Path
from statistics import NormalDist
from string import ascii_uppercase

from housemath._core.figure import Figure
from housemath._core.formatting import HOW, how_known
from housemath._core.intervals import Z95
from housemath._core.messages import joined, msg, msg_in
from housemath._games.slots.analysis.figures import SlotFigures
from housemath._games.slots.analysis.sheets import (
    AMOUNT,
    FINE,
    FIRST_ROW,
    SHARE,
    TEXT,
    WHOLE,
    Cell,
    Column,
    Row,
    Sheets,
    reference,
)
from housemath._games.slots.analysis.views import (
    BaseSpin,
    PayRow,
    SlotPrice,
    describe_max_win,
    part_label,
    symbol_roles,
)
from housemath._games.slots.reels import Reels, Strip
from housemath._io.workbook import workbook

_Z90 = NormalDist().inv_cdf(0.95)
_CUTS = [Fraction(cut) for cut in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)]
_LONGEST_CYCLE, _BILLION = 10**300, 10**9  # A spreadsheet holds no number past 1e308.
_SUMMARY, _PAYS, _FREE_PAYS = (
    msg_in("sheet name", "Summary"),
    msg_in("sheet name", "Pays"),
    msg_in("sheet name", "Free pays"),
)
# The first rows of the summary, which the other sheets' formulas read.
_BET, _STAKE, _FREE_SPINS, _SD, _RETURN = (f"$B${FIRST_ROW + row}" for row in range(5))
_KINDS = {
    "line": msg_in("slot", "line"),
    "ways": msg_in("slot", "ways"),
    "anywhere": msg_in("slot", "anywhere"),
    "cluster": msg_in("slot", "cluster"),
    "scatter": msg_in("slot", "scatter"),
    "stack": msg_in("slot", "stack"),
    "hold_and_spin": msg_in("slot", "hold and spin"),
}


def write_par_sheet(price: SlotPrice, figures: SlotFigures, path: Path) -> None:
    machine = price._machine
    reel_sets = list(dict.fromkeys([machine.reels, *(mode.reels for mode in machine.modes)]))
    free_reels = machine.free[0].mode.reels if len(machine.free) == 1 else ()
    titles = [(msg_in("sheet name", "Symbols"), msg_in("sheet name", "Strips"))]
    for number, reels in enumerate(reel_sets[1:], 2):
        free = msg_in("sheet name", "Free symbols"), msg_in("sheet name", "Free strips")
        numbered = joined([titles[0][0], str(number)]), joined([titles[0][1], str(number)])
        titles.append(free if reels == free_reels else numbered)
    with workbook(path) as book:
        sheet = _ParSheet(Sheets(book, machine.name), price)
        sheet.summary()
        for reels, (symbols, strips) in zip(reel_sets, titles, strict=True):
            sheet.symbols(symbols, reels, strips)
        for is_free in sorted({row.free for row in price.pays}):
            sheet.pays(free=is_free)
        sheet.distribution(figures)
        sheet.return_range()
        sheet.lines()
        for reels, (_, strips) in zip(reel_sets, titles, strict=True):
            sheet.strips(strips, reels)


class _ParSheet:
    def __init__(self, sheets: Sheets, price: SlotPrice) -> None:
        self._sheets, self._price, self._machine = sheets, price, price._machine
        machine, feature = self._machine, price.feature
        self._reels = [
            Column(msg("Reel {number}", number=n + 1)) for n in range(len(machine.reels))
        ]
        self._name_width = min(max(14, *(len(name) + 2 for name in machine.symbols)), 40)
        self._free_spins = float(feature.chance * feature.mean_spins) if feature else 0
        # The least multiple of the coins in which the bet and every fixed pay are whole.
        coins = machine.paid[0].mode.coins
        fixed = (row for row in price.pays if not row.prize and row.kind != "hold_and_spin")
        in_coins = (coins, *(Fraction(row.pay) * coins for row in fixed))
        self._credits = coins * math.lcm(*(pay.denominator for pay in in_coins))

    def summary(self) -> None:
        price, machine, feature = self._price, self._machine, self._price.feature
        stake, parts = self._credits * machine.cost, list(self._parts())
        first_part = FIRST_ROW + 5
        total = f"SUM(B{first_part}:B{first_part + len(parts) - 1})" if price.pays else ""
        rows: list[Row] = [
            (msg("Total bet, in credits"), Cell(self._credits, "", WHOLE), ""),
            (msg("Stake, in credits"), Cell(stake, f"{_BET}*{float(machine.cost)}"), ""),
            (msg("Free spins in a round, on average"), Cell(self._free_spins, "", FINE), ""),
            _figure_row(msg("Standard deviation, in stakes"), price.sd),
            _share_row(msg("Return to player"), price.rtp, total),
            *parts,
            _share_row(msg("House edge"), price.edge, f"1-{_RETURN}"),
            (
                msg("Volatility index (90%)"),
                Cell(_Z90 * price.sd.value, f"{_Z90}*{_SD}"),
                msg("{z90:.3f} deviations", z90=_Z90),
            ),
            *_win_rows(price, stake),
        ]
        if feature:
            rows += [
                (),
                _share_row(msg("Feature frequency: free spins start"), feature.chance),
                _once_in(msg("once in so many spins"), feature.chance),
                _figure_row(_indented(msg("mean free spins")), feature.mean_spins),
                _figure_row(_indented(msg("mean win, in stakes")), feature.mean_win),
            ]
        if feature and feature.retrigger:
            rows.append(_share_row(_indented(msg("a free spin wins more")), feature.retrigger))
        if feature and price.base:
            rows += [(), (msg("One spin without its free spins:"), "", "")]
            rows += [_figure_row(msg("Standard deviation, in stakes"), price.base.sd)]
            rows += _win_rows(price.base, stake)
        columns = [Column(msg_in("slot", "Figure"), 46, TEXT), Column(msg("Value"), 24, AMOUNT)]
        columns.append(Column(msg("Known as"), 52, TEXT))
        self._sheets.add(
            _SUMMARY, msg("PAR sheet: {layout}.", layout=machine.layout), columns, rows
        )

    def _parts(self) -> Iterator[Row]:
        """Each adds up its rows of a sheet of pays, which are in the same order."""
        parts, kinds = self._price.parts, [row.kind for row in self._price.pays if not row.free]
        holds, windows = kinds.count("hold_and_spin"), kinds.count("scatter") + kinds.count("stack")
        ends = [0, len(kinds) - holds - windows, len(kinds) - holds, len(kinds)]
        spans = [(_PAYS, *pair) for pair in pairwise(ends)]
        spans.append((_FREE_PAYS, 0, len(self._price.pays) - len(kinds)))
        summed = parts.lines, parts.scatter, parts.hold_and_spin, parts.free_spins
        formulas = {
            id(figure): f"SUM({reference(sheet, f'K{FIRST_ROW + first}:K{FIRST_ROW + end - 1}')})"
            for figure, (sheet, first, end) in zip(summed, spans, strict=True)
            if first < end
        }
        for label, figure in self._price._labelled_parts(all_of_them=True):
            yield _share_row(_indented(label), figure, formulas.get(id(figure), ""))

    def symbols(self, title: str, reels: Reels, strips_title: str) -> None:
        machine, counts = self._machine, [reel.counts() for reel in reels]
        sizes, last = (
            [sum(count.values()) for count in counts],
            FIRST_ROW + len(machine.symbols) - 1,
        )
        letters, on_strips = ascii_uppercase[2:], isinstance(reels[0], Strip)

        def counted(row: int, reel: int) -> str:
            column = ascii_uppercase[1 + reel]
            stops = reference(
                strips_title, f"{column}{FIRST_ROW}:{column}{FIRST_ROW + sizes[reel] - 1}"
            )
            return f"SUMPRODUCT(--EXACT({stops},A{row}))" if on_strips else ""

        rows = []
        for row, (symbol, name) in enumerate(enumerate(machine.symbols), FIRST_ROW):
            found = [count.get(symbol, 0) for count in counts]
            role = joined(symbol_roles(machine, name), ", ") or msg_in("slot", "blank")
            shares = (
                Cell(n / size, f"{letter}{row}/{letter}{last + 1}")
                for n, size, letter in zip(found, sizes, letters, strict=False)
            )
            rows.append(
                [name, role, *(Cell(n, counted(row, at)) for at, n in enumerate(found)), *shares]
            )
        columns = [
            Column(msg("Symbol"), self._name_width, TEXT),
            Column(msg_in("slot", "Role"), 9, TEXT),
        ]
        columns += self._reels
        columns += (Column(msg("{reel} share", reel=it.title), 9, "0.00%") for it in self._reels)
        note = (
            msg("Symbol counts: the stops on each strip.")
            if on_strips
            else msg("Symbol counts: the weights in each cell.")
        )
        sums = zip([*sizes, *[1] * len(sizes)], letters, strict=False)
        total = [msg("Total"), "", *(Cell(n, f"SUM({it}{FIRST_ROW}:{it}{last})") for n, it in sums)]
        self._sheets.add(title, note, columns, rows, total)

    def pays(self, *, free: bool) -> None:
        machine, price = self._machine, self._price
        mode, chosen = (
            (machine.free if free else machine.paid)[0].mode,
            [it for it in price.pays if it.free == free],
        )
        cycle = mode.cycle() if mode.cycle() < _LONGEST_CYCLE else _BILLION
        last, spins = FIRST_ROW + len(chosen) - 1, self._free_spins if free else 1
        scale = f"*{reference(_SUMMARY, _FREE_SPINS)}" * free + f"/{reference(_SUMMARY, _STAKE)}"
        whole = reference(_SUMMARY, _RETURN)

        def cells(at: int, row: PayRow) -> Row:
            # The places in a window where the win can be. A way spans only the reels of its run.
            places = {"line": len(mode.lines) or 1, "ways": mode.rows**row.count}.get(row.kind, 1)
            pay, per_spin, rtp = Fraction(row.pay), row.per_spin.value, row.rtp.value
            unmultiplied = float(pay / machine.cost) * per_spin * spins
            return [
                *(row.symbol, row.count, _kind(row), pay * self._credits, row.free_spins or ""),
                _large(Fraction(row.per_spin.number) * cycle),
                Cell(per_spin / places, f"H{at}/{places}"),
                Cell(per_spin, f"F{at}/$F${last + 1}"),
                _large(1 / Fraction(row.per_spin.number), f"1/H{at}", "#,##0.0"),
                rtp / unmultiplied if unmultiplied else 1,
                Cell(rtp, f"D{at}*H{at}*J{at}{scale}"),
                Cell(rtp / (price.rtp.value or 1), f"IF({whole},K{at}/{whole},0)"),
            ]

        columns = [
            Column(msg("Symbol"), self._name_width, TEXT),
            Column(msg_in("slot", "Count"), 7),
            Column(msg_in("slot", "Kind"), 17, TEXT),
            Column(msg("Pay, in credits"), 12, "#,##0.##"),
            Column(msg("Free spins"), 7),
            Column(msg("Hits in a cycle"), 21),
            Column(msg("Chance on one line, way or window"), 14, FINE),
            Column(msg("Hits per spin"), 14, FINE),
            Column(msg("Spins per hit"), 18),
            Column(msg("Mean further multiplier"), 11, AMOUNT),
            Column(msg("Return"), 11, SHARE),
            Column(msg("Share of the return"), 11, "0.00%"),
        ]
        note = msg(
            "Each pay over all lines or ways, before any cap. The last row has the spins in a "
            "cycle. Hits do not follow a change of pays: price the machine again to confirm one."
        )
        paid = sum(row.rtp.value for row in chosen)
        sums = {"K": paid, "L": paid / (price.rtp.value or 1)}
        totals = (Cell(value, f"SUM({it}{FIRST_ROW}:{it}{last})") for it, value in sums.items())
        total = [msg("Total"), *[""] * 4, _large(Fraction(cycle)), *[""] * 4, *totals]
        rows = (cells(at, row) for at, row in enumerate(chosen, FIRST_ROW))
        self._sheets.add(_FREE_PAYS if free else _PAYS, note, columns, rows, total)

    def distribution(self, figures: SlotFigures) -> None:
        cost, (chances, rounds) = (
            self._machine.cost,
            figures.pay_chances(_CUTS[-1] * self._machine.cost),
        )
        shares, returns = [0.0] * (len(_CUTS) + 2), [0.0] * (len(_CUTS) + 2)
        for pay, chance in chances.items():
            band = bisect_right(_CUTS, pay / cost) + (pay > 0)
            shares[band], returns[band] = shares[band] + chance, returns[band] + chance * pay / cost
        if shares[-1] and not rounds:  # Those pays were counted as one.
            returns[-1] = max(self._price.rtp.value - sum(returns[:-1]), 0)
        names = [msg("Nothing"), msg("under {high}", high=1)]
        names += (msg("{low} to under {high}", low=low, high=high) for low, high in pairwise(_CUTS))
        names.append(msg("{low} or more", low=_CUTS[-1]))
        last = FIRST_ROW + len(names) - 1
        rows = [
            (name, share, Cell(1 / share, f"1/B{at}") if share else "", returns[at - FIRST_ROW])
            for at, (name, share) in enumerate(zip(names, shares, strict=True), FIRST_ROW)
        ]
        columns = [Column(msg("Win, in stakes"), 20, TEXT), Column(msg("Chance"), 16, "0.000000%")]
        columns += Column(msg("Rounds per hit"), 20, "#,##0.0"), Column(msg("Return"), 12, SHARE)
        note = msg("The distribution of what a whole round pays.")
        measured = msg("It is measured on {rounds:,} rounds.", rounds=rounds) if rounds else ""
        total = [msg("Total"), Cell(sum(shares), f"SUM(B{FIRST_ROW}:B{last})"), ""]
        total.append(Cell(sum(returns), f"SUM(D{FIRST_ROW}:D{last})"))
        title = msg_in("sheet name", "Distribution")
        self._sheets.add(title, joined([note, measured]), columns, rows, total)

    def return_range(self) -> None:
        rtp, sd, rows = self._price.rtp.value, self._price.sd.value, []
        for at, spins in enumerate((10**power for power in range(3, 8)), FIRST_ROW):
            spread = f"{reference(_SUMMARY, _SD)}/SQRT(A{at})"
            ends = (
                Cell(
                    max(0.0, rtp + z * sd / math.sqrt(spins)),
                    f"MAX(0,{reference(_SUMMARY, _RETURN)}{z:+}*{spread})",
                )
                for z in (-_Z90, _Z90, -Z95, Z95)
            )
            rows.append([spins, *ends])
        columns = [Column(msg("Spins"), 16)]
        for level in (90, 95):
            titles = msg("Low, {level}%", level=level), msg("High, {level}%", level=level)
            columns += (Column(title, 20, "0.00%") for title in titles)
        note = msg(
            "The return's range, by the normal curve. Short runs are more lopsided than this."
        )
        self._sheets.add(msg_in("sheet name", "Range"), note, columns, rows)

    def lines(self) -> None:
        lines = self._machine.paid[0].mode.lines
        if rows := [(number, *line) for number, line in enumerate(lines, 1)]:
            note, columns = (
                msg("The row on each reel, 0 at the top."),
                [Column(msg_in("slot", "Line"))],
            )
            self._sheets.add(msg_in("sheet name", "Lines"), note, columns + self._reels, rows)

    def strips(self, title: str, reels: Reels) -> None:
        names = self._machine.symbols
        if strips := [[names[s] for s in reel.stops] for reel in reels if isinstance(reel, Strip)]:
            rows = [(stop, *row) for stop, row in enumerate(zip_longest(*strips, fillvalue=""))]
            columns = [Column(msg_in("slot", "Stop"), 7)]
            columns += (Column(reel.title, self._name_width, TEXT) for reel in self._reels)
            self._sheets.add(title, msg("The strips wrap around."), columns, rows)


def _kind(row: PayRow) -> str:
    if row.prize:
        return msg("{kind}, the prize {prize}", kind=_KINDS[row.kind], prize=row.prize)
    return msg("{kind}, with a wild", kind=_KINDS[row.kind]) if row.with_wild else _KINDS[row.kind]


def _indented(label: str) -> str:
    return part_label(label, 3)


def _share_row(label: str, figure: Figure, formula: str = "") -> Row:
    return label, Cell(figure.value, formula, SHARE), how_known(figure, share=True)


def _figure_row(label: str, figure: Figure) -> Row:
    return label, figure.value, how_known(figure)


def _once_in(label: str, chance: Figure) -> Row:
    return _indented(label), _large(1 / Fraction(chance.number), pattern=AMOUNT), HOW[chance.how]


def _win_rows(figures: SlotPrice | BaseSpin, stake: Fraction) -> Sequence[Row]:
    text, remark = describe_max_win(figures)
    most = text if figures.max_win is None else Fraction(figures.max_win) * stake
    rows = [
        _share_row(msg("Hit rate"), figures.hit_rate),
        (msg("Largest win, in credits"), most, remark),
    ]
    if (chance := figures.max_win_chance) and chance.value:
        rows.append(_once_in(msg("once in so many rounds"), chance))
    return rows


def _large(number: Fraction, formula: str = "", pattern: str = WHOLE) -> Cell:
    """A spreadsheet keeps 15 digits."""
    return Cell(
        min(number, _LONGEST_CYCLE), formula, pattern if number < 10**15 else "0.000000E+00"
    )
