"""A strategy chart as a table that a spreadsheet can edit."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._games.blackjack.charts import (
    CODES,
    ROWS,
    UP_CARDS,
    ChartRow,
    StrategyChart,
    row_name,
    value_name,
)
from housemath._games.blackjack.hands import ACE, TEN

CHART_FILE = Limit(msg("bytes in a strategy chart"), 1_000_000)
_COLUMNS = {"hand": ["hand", "mano"], **{value_name(up): [value_name(up)] for up in UP_CARDS}}
_COLUMNS["T"].append("10")
_TYPED_ROWS = {row_name(row).lower().replace(" ", ""): row for row in ROWS}
_TYPED_ROWS["pair10"] = ("pair", TEN)
_TYPED_CODES = {code.lower(): code for code in CODES} | {"d": "Dh", "r": "Rh"}


def chart_rows(chart: StrategyChart) -> Iterator[Sequence[str]]:
    yield list(_COLUMNS)
    for row in ROWS:
        yield [row_name(row), *(chart.cells[row, up] for up in UP_CARDS)]
    yield ["insurance", *[""] * 9, "yes" if chart.insure else "no"]


def read_chart(path: Path) -> StrategyChart:
    from housemath._io.tables import read_table

    remedy = msg("Start from: {command}", command="housemath strategy --csv")
    table = read_table(path, _COLUMNS, required=_COLUMNS, most=CHART_FILE, remedy=remedy)
    cells: dict[tuple[ChartRow, int], str] = {}
    insure = False
    for line in table:
        where = msg("{path}, line {line}", path=path, line=line.line)
        if line.problem:
            raise InputError(joined([where, line.problem], ": "))
        hand, *codes = (line.cells[table.columns[key]].strip() for key in _COLUMNS)
        name = re.sub(r"\s", "", hand).lower()
        if name.startswith("insur"):
            answers = {code.lower() for code in codes} - {""}
            if answers not in ({"yes"}, {"no"}):
                raise InputError(
                    msg(
                        "{where}: insurance needs one answer, yes or no, under the ace.",
                        where=where,
                    )
                )
            insure = "yes" in answers
        elif row := _TYPED_ROWS.get(name):
            if (row, ACE) in cells:
                raise InputError(
                    msg(
                        "{where}: {hand} has a row already. Keep one of them.",
                        where=where,
                        hand=hand,
                    )
                )
            for up, code in zip(UP_CARDS, codes, strict=True):
                cells[row, up] = _read_code(code, row, up, where)
        elif any(code.lower() in _TYPED_CODES for code in codes):  # Any other line is a note.
            raise InputError(
                msg(
                    "{where}: {hand} is no hand. Rows are hard 4 to hard 20, soft 12 to soft "
                    "20, and pair 2 to pair A.",
                    where=where,
                    hand=quoted(hand),
                )
            )
    if missing := [row_name(row) for row in ROWS if (row, ACE) not in cells]:
        raise InputError(
            msg(
                "{path} has a hole: no row for {missing}. {remedy}",
                path=path,
                missing=", ".join(missing),
                remedy=remedy,
            )
        )
    return StrategyChart(cells, insure)


def _read_code(text: str, row: ChartRow, up: int, where: str) -> str:
    allowed = [code for code in CODES if row[0] == "pair" or "p" not in code.lower()]
    if (code := _TYPED_CODES.get(text.lower(), "")) not in allowed:
        cell = {"where": where, "row": str(row_name(row)), "up": value_name(up)}
        fault = (
            msg("{where}: {row} against {up} is {code}.", **cell, code=quoted(text))
            if text
            else msg("{where}: {row} against {up} is a hole in the chart.", **cell)
        )
        raise InputError(joined([fault, msg("Write one of {codes}.", codes=", ".join(allowed))]))
    return code
