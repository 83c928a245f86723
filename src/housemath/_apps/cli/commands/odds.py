from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.output import WORDS, Output
from housemath._calculators.odds import odds

Pair = Annotated[tuple[str, str] | None, Parameter(metavar="A B")]


def command(
    *text: str,
    as_: Annotated[str | None, Parameter(name="--as", metavar="FORMAT")] = None,
    favour: Annotated[Pair, Parameter(alias="--favor")] = None,
    against: Pair = None,
    probability: str | None = None,
    percent: str | None = None,
    file: Path | None = None,
    column: str | None = None,
    sheet: str | None = None,
    target: Annotated[Path | None, Parameter(name="--out")] = None,
    out: Output = WORDS,
) -> int:
    """Convert odds, a probability or a bookmaker's price to every other form.

    Example: `housemath odds "3 to 1 against"`

    Args:
        text: Odds in English or Spanish, such as 1:4, 1 in 4, 20%, 5/2, +150 or x2.5.
        as_: The format, where the text leaves it open: probability, percent, favour, against,
            fractional, decimal, american, hongkong, malay or indonesian.
        favour: The ways to win and the ways to lose.
        against: The ways to lose and the ways to win.
        probability: A probability from 0 to 1.
        percent: A percentage from 0 to 100.
        file: A table (CSV, TSV or xlsx) with a column of odds to convert.
        column: The name of that column.
        sheet: The workbook's sheet; by default, one that has the column.
        target: Write the table with the answers added, as .csv, .tsv or .xlsx.
    """
    result = odds(
        " ".join(text) if text else None,
        as_=as_,
        favour=favour,
        against=against,
        probability=probability,
        percent=percent,
        file=file,
        column=column,
        sheet=sheet,
        out=target,
    )
    return out.show(result)
