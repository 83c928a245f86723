"""CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TextIO, TypeAlias

from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text

Rows: TypeAlias = Iterable[Sequence[object]]

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NEGATIVE = re.compile(r"-\d+(\.\d+)?", re.ASCII)


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> escape_formula("=1+1"), escape_formula("-2.5"), unescape_formula(escape_formula("'=1+1"))
    ("'=1+1", '-2.5', "'=1+1")
    """
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE.fullmatch(text) else text


def unescape_formula(text: str) -> str:
    """The text that `escape_formula` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(rows: Rows, file: TextIO) -> None:
    """Write rows as they come. A figure is written as its value."""
    csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return escape_formula(value)
    if isinstance(value, Fraction):
        return decimal_text(value)
    return value.value if isinstance(value, Figure) else value
