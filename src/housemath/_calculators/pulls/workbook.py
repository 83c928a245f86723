"""The result as an Excel workbook. For a binomial batch, its figures are formulas."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from housemath._calculators.pulls.result import Pulls
from housemath._core.figure import Figure
from housemath._core.formatting import percent
from housemath._core.messages import (
    msg,
    msg_in,
    translate,
)
from housemath._io.workbook import workbook

_SUMMARY, _SEARCH = msg("Summary"), msg_in("sheet", "Search")
_RATE_LABEL = msg_in("chance of a hit", "Rate")
_FORMULA_ROWS = 200  # Room in the table of hits for a longer batch than the one asked about.
# The fewest pulls has no closed form for several copies, so a hidden sheet does a binary search.
_SEARCH_BITS = 60


def write_workbook(answer: Pulls, cost: Any, path: Path) -> None:
    with workbook(path) as book:
        writer = _PullsWorkbook(book, answer)
        writer.summary(cost)
        writer.hits()
        writer.sweep()
        if writer.has_formulas:
            writer.search()


def _cell(sheet: str, cell: str) -> str:
    """A reference to a cell on a sheet, by the sheet's translated name."""
    from xlsxwriter.utility import quote_sheetname

    return f"{quote_sheetname(translate(sheet))}!{cell}"


def _write_text(sheet: Any, row: int, *texts: str, style: Any = None) -> None:
    sheet.write_row(row, 0, list(map(translate, texts)), style)


class _PullsWorkbook:
    def __init__(self, book: Any, answer: Pulls) -> None:
        self.book, self.answer = book, answer
        self.has_formulas = answer._rules.is_binomial and not answer.event
        self._goal = (
            msg("Chance of {event}", event=answer.event)
            if answer.event
            else msg("Chance of the copies wanted")
        )
        inputs = (_cell(_SUMMARY, f"$B${row}") for row in range(3, 7))
        self.rate, self.pulls, self.copies, self.cost = inputs
        self.bold = book.add_format({"bold": True})
        self.percent = book.add_format({"num_format": "0.0000%"})

    def summary(self, cost: Any) -> None:
        answer, sheet = self.answer, self._add_sheet(_SUMMARY, [], 34)
        if self.has_formulas:
            _write_text(
                sheet, 0, msg("Change the yellow cells, and every sheet follows."), style=self.bold
            )
            inputs = {_RATE_LABEL: float(answer._rules.rates[0]), msg("Pulls"): answer.pulls}
            inputs |= {msg("Copies wanted"): answer.copies, msg("Cost of a pull"): float(cost or 0)}
            for row, (label, value) in enumerate(inputs.items(), 2):
                yellow = {"bg_color": "#fff2cc", "num_format": "0.0###%" if row == 2 else "General"}
                _write_text(sheet, row, label)
                sheet.write(row, 1, value, self.book.add_format(yellow))
        else:
            _write_text(
                sheet, 0, msg("These are values: only a plain batch has formulas."), style=self.bold
            )
            wrapped = self.book.add_format({"text_wrap": True, "valign": "top"})
            sheet.merge_range(2, 0, 5, 5, translate(answer.reading), wrapped)
        figures = [
            (
                msg("Chance of at least one hit"),
                answer.at_least_one,
                self._at_least("1"),
                self.percent,
            ),
            (self._goal, answer.chance, self._at_least(self.copies), self.percent),
            (msg("Mean hits"), answer.mean, f"{self.pulls}*{self.rate}", None),
            (msg("Variance"), answer.variance, f"{self.pulls}*{self.rate}*(1-{self.rate})", None),
        ]
        for row, (label, figure, formula, style) in enumerate(figures, 7):
            _write_text(sheet, row, label)
            self._write(sheet, row, 1, figure, formula, style)
        header = msg("To get the copies wanted"), msg("Pulls"), msg("Cost")
        _write_text(sheet, 12, *header, style=self.bold)
        waits: list[Any] = [(msg("Mean"), answer.mean_pulls, f"{self.copies}/{self.rate}")]
        for column, needed in zip("BCD", answer.needed, strict=True):
            searched = _cell(_SEARCH, f"{column}{_SEARCH_BITS + 2}") + "+1"
            waits.append(
                (
                    msg("For a {chance} chance", chance=percent(needed.chance)),
                    needed.pulls,
                    searched,
                )
            )
        for row, (label, pulls, formula) in enumerate(waits, 13):
            _write_text(sheet, row, label)
            self._write(sheet, row, 1, pulls, f'IF({self.rate}=0,"",{formula})')
            price = float(pulls) * float(cost) if pulls and cost else None
            self._write(
                sheet, row, 2, price, f'IF({self.rate}*{self.cost}=0,"",B{row + 1}*{self.cost})'
            )
        self._fixed_figures(sheet, 18)

    def _fixed_figures(self, sheet: Any, first: int) -> None:
        """Figures that belong to the question as it was asked, and so stay as they are."""
        answer = self.answer
        rows: list[tuple[str, Figure | None]] = [(msg("Solved"), answer.solved)]
        rows.append((msg("p-value of the playtest"), answer.p_value))
        if sample := answer.simulated:
            rows.append((msg("Simulated: at least one hit"), sample.at_least_one))
            rows.append((msg("Simulated: mean hits"), sample.mean))
        for name, tier in (answer.tiers or {}).items():
            rows += [
                (msg("{name}: at least one", name=name), tier.at_least_one),
                (msg("{name}: mean", name=name), tier.mean),
            ]
        if known := [(translate(label), figure.value) for label, figure in rows if figure]:
            _write_text(sheet, first, msg("As first asked"), style=self.bold)
            for row, cells in enumerate(known, first + 1):
                sheet.write_row(row, 0, cells)

    def hits(self) -> None:
        answer, sheet = (
            self.answer,
            self._add_sheet(msg("Hits"), [msg("Hits"), msg("Exactly"), msg("At least")]),
        )
        listed = len(answer.exactly)
        for hits in range(max(listed, _FORMULA_ROWS + 1) if self.has_formulas else listed):
            cell = f"A{hits + 2}"
            formulas = f"BINOMDIST({cell},{self.pulls},{self.rate},FALSE)", self._at_least(cell)
            sheet.write(hits + 1, 0, hits)
            for column, figures in enumerate((answer.exactly, answer.at_least)):
                value = figures[hits] if hits < listed else 0 if hits <= answer.pulls else None
                formula = f'IF({cell}>{self.pulls},"",{formulas[column]})'
                self._write(sheet, hits + 1, column + 1, value, formula, self.percent)

    def sweep(self) -> None:
        if not self.answer.sweep:
            return
        header = [
            _RATE_LABEL,
            msg("Chance of at least one hit"),
            self._goal,
            msg("Mean hits"),
            msg("Mean pulls"),
        ]
        sheet = self._add_sheet(msg_in("sheet", "Rates"), header)
        for row, line in enumerate(self.answer.sweep, 1):
            rate = f"A{row + 1}"
            sheet.write(row, 0, line.rate, self.percent)
            self._write(
                sheet, row, 1, line.at_least_one, self._at_least("1", rate=rate), self.percent
            )
            self._write(
                sheet, row, 2, line.chance, self._at_least(self.copies, rate=rate), self.percent
            )
            self._write(sheet, row, 3, line.mean, f"{self.pulls}*{rate}")
            self._write(sheet, row, 4, line.mean_pulls, f'IF({rate}=0,"",{self.copies}/{rate})')

    def search(self) -> None:
        """Builds the most pulls that fall short of a chance, one bit a row from the highest."""
        sheet = self._add_sheet(_SEARCH, [msg("Stride")])
        sheet.hide()
        for column, needed in enumerate(self.answer.needed, 1):
            letter, too_few = "ABCD"[column], (needed.pulls or 1) - 1
            sheet.write_column(0, column, [needed.chance, 0])
            for row in range(2, _SEARCH_BITS + 2):
                power, before = _SEARCH_BITS + 1 - row, f"{letter}{row}"
                sheet.write(row, 0, 2.0**power)
                ahead = f"({before}+A{row + 1})"
                falls_short = f"{self._at_least(self.copies, ahead)}<{letter}$1-1E-13"
                # Strides far past the answer are skipped, as they would strain BETADIST.
                near = f"A{row + 1}*{self.rate}<=5*{self.copies}"
                formula = f"{before}+IF(AND({self.rate}>0,{near}),IF({falls_short},A{row + 1},0),0)"
                self._write(sheet, row, column, too_few >> power << power, formula)

    def _at_least(self, hits: str, pulls: str = "", rate: str = "") -> str:
        """The binomial tail, as the incomplete beta function: it keeps a small chance's digits."""
        pulls, rate = pulls or self.pulls, rate or self.rate
        return f"IF({hits}>{pulls},0,IF({hits}=0,1,BETADIST({rate},{hits},{pulls}-{hits}+1)))"

    def _add_sheet(self, name: str, header: Sequence[str], width: int = 16) -> Any:
        sheet = self.book.add_worksheet(translate(name))
        sheet.set_column(0, 0, width)
        sheet.set_column(1, 5, 26)
        _write_text(sheet, 0, *header, style=self.bold)
        return sheet

    def _write(
        self, sheet: Any, row: int, column: int, value: Any, formula: str, style: Any = None
    ) -> None:
        """A formula carries its value too, for viewers that do not calculate."""
        shown = "" if value is None else float(value)
        if self.has_formulas:
            sheet.write_formula(row, column, f"={formula}", style, shown)
        else:
            sheet.write(row, column, shown, style)
