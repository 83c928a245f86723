"""Numbers as spreadsheets save them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from functools import cached_property
from itertools import islice

from housemath._core.errors import InputError, quoted
from housemath._core.numbers import NUMBER_LENGTH, tidy
from housemath._engine.scheme import read_nonce
from housemath._questions.audit.entries import Source

MARKS = {"point": ".", "comma": ","}

_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_PLAIN = re.compile(r"0[.,][0-9]{1,12}+|[0-9]{1,12}+(?:[.,](?:[0-9]{4,8}+|[0-9]{1,2}+))?", re.ASCII)
_MARKED = {mark: re.compile(rf"\d{{1,12}}(?:[{mark}]\d{{1,8}})?", re.ASCII) for mark in ".,"}
_LONG = re.compile(r"\d{1,12}\.\d{9,20}|\d(?:\.\d{1,20})?e-\d\d?", re.ASCII)  # As doubles print.
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_DECIMAL = re.compile(r"\+?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_LABELLED = re.compile(r"([A-Z]{0,2}[$€£¥₿]|[A-Z]{3,5} )? ?(.*?) ?([$€£¥₿]|[A-Z]{3,5})?")
_SHOWS_MARK = re.compile(r"(?<![\d.,])(?:0([.,])\d+|\d[\d.,]*([.,])(?:\d\d?|\d{4,}))(?![\d.,])")
_FOURTEEN = Context(prec=14)
_SAMPLE = 10_000  # Rows that are searched for the decimal mark.


class TwoWays(InputError):
    """A number can be read in two ways, which stops the whole audit."""


def with_point(text: str) -> str:
    """A number that is known to have a decimal point, in a form that has one reading.

    >>> with_point("1.018"), with_point("1.5")
    ('1.0180', '1.5')
    """
    return f"{text}0" if _TWO_WAYS.fullmatch(text) else text


def without_noise(number: Decimal) -> Decimal:
    """The number that a double stood for.

    >>> without_noise(Decimal("0.7900396774999999"))
    Decimal('0.7900396775')
    """
    short = number.normalize(_FOURTEEN)
    noisy = len(number.as_tuple().digits) > 15 and len(short.as_tuple().digits) < 12
    return short if noisy else number


def each_fits(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    """Whether every cell fits, in one search."""
    return _fitted(pattern, cells) is not None


def plain_numbers(pattern: re.Pattern[str], cells: Sequence[str]) -> Sequence[str] | None:
    """The cells with decimal points and no x, if every one fits."""
    if (text := _fitted(pattern, cells)) is None:
        return None
    return text.replace(",", ".").replace("x", "").split() if "," in text or "x" in text else cells


def _fitted(pattern: re.Pattern[str], cells: Sequence[str]) -> str | None:
    text = "\n".join(cells) + "\n"
    lines = re.fullmatch(f"(?:(?:{pattern.pattern})\n)*+", text, pattern.flags)
    return text if lines and text.count("\n") == len(cells) else None


def currency_of(cell: str, stake: str) -> str:
    """The currency that its own cell names, or else the one written beside the stake."""
    if cell or stake.replace(".", "").isdigit():
        return cell
    found = _LABELLED.fullmatch(tidy(stake[: NUMBER_LENGTH.most]))
    return (found[1] or found[3] or "").strip() if found else ""


def whole_number(text: str) -> int:
    """A nonce. It has no decimals, so a mark before three digits parts thousands."""
    if text.isascii() and text.isdigit() and len(text) < 19:
        return int(text)
    if not (text := tidy(text)):
        raise InputError("The nonce is empty. Fill it in.")
    if "E+" in text:
        raise InputError(f"A spreadsheet rounded the nonce to {quoted(text)}. Export it again.")
    grouped = _GROUPED.fullmatch(text)
    return read_nonce(text.replace(grouped[1], "") if grouped else text)


class Numerals:
    """The numbers of one file. Its other numbers settle one like 1,250, or else `mark` does."""

    def __init__(self, source: Source, mark: str | None) -> None:
        self._source, self._given = source, mark

    def amount(self, text: str) -> Decimal:
        if _PLAIN.fullmatch(text):
            return Decimal(text.replace(",", "."))
        if _LONG.fullmatch(text):
            return without_noise(Decimal(text))
        if not text.strip():
            raise InputError("The stake or the payout is empty. Fill it in, with 0 for a loss.")
        NUMBER_LENGTH.check(len(text))
        labelled = _LABELLED.fullmatch(tidy(text))
        digits = self.digits(labelled[2]) if labelled else None
        if digits is None or not (number := Decimal(digits)) < 10**18:
            raise InputError(f"{quoted(text)} is not an amount of money. Write it like 12.50.")
        return without_noise(number)

    def bare_amounts(self, cells: Sequence[str]) -> Sequence[str] | None:
        """A column with decimal points, if it holds only bare numbers with one reading."""
        if (numbers := plain_numbers(_PLAIN, cells)) is not None:
            return numbers
        marks = {self._given} if self._given else self._marks
        return plain_numbers(_MARKED[min(marks)], cells) if len(marks) == 1 else None

    def digits(self, text: str) -> str | None:
        """A number with a decimal point and nothing between its thousands, if it is one."""
        if _TWO_WAYS.fullmatch(text):
            mark = self._given or self._mark(text)
            return text.replace(",", ".") if mark in text else re.sub("[.,]", "", text)
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        return text.replace(",", ".") if _DECIMAL.fullmatch(text) else None

    def _mark(self, text: str) -> str:
        if len(self._marks) == 1:
            return next(iter(self._marks))
        if "." in text and not self._marks and not self._source.semicolons:
            return "."
        raise TwoWays(
            f"{quoted(text)} reads two ways: {re.sub('[.,]', '', text)} or "
            f"{text.replace(',', '.')}. Add --decimal-mark comma or --decimal-mark point."
        )

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks of the money, or failing that of the bets and outcomes."""
        sample = list(islice(self._source.entries(), _SAMPLE))
        money = {mark for entry in sample for mark in _shown(entry.stake, entry.payout)}
        return money or {mark for entry in sample for mark in _shown(entry.bet, entry.outcome)}


def _shown(*cells: str) -> Iterator[str]:
    for cell in cells:
        if len(cell) < 30 and "[" not in cell and (found := _SHOWS_MARK.search(cell)):
            yield found[1] or found[2]
