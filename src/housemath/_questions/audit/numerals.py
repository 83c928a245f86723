"""Reads numbers as spreadsheets save them, with a decimal point or a decimal comma.

Only a number like 1,250 or 1.250 is ambiguous. It is read by the file's decimal mark, which the
user gives or the file's other numbers show.
"""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.messages import NumberText, msg
from housemath._core.numbers import NUMBER_LENGTH, normalise_text
from housemath._engine.scheme import read_nonce
from housemath._questions.audit.rows import BetSource, rows_of

MARKS = {"point": ".", "comma": ","}

_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
# Bare numbers: `_PLAIN` ones are never ambiguous; `_MARKED` ones need the decimal mark known.
_PLAIN = re.compile(r"0[.,][0-9]{1,12}+|[0-9]{1,12}+(?:[.,](?:[0-9]{4,8}+|[0-9]{1,2}+))?", re.ASCII)
_MARKED = {mark: re.compile(rf"\d{{1,12}}(?:[{mark}]\d{{1,8}})?", re.ASCII) for mark in ".,"}
_FLOAT_REPR = re.compile(r"\d{1,12}\.\d{9,20}|\d(?:\.\d{1,20})?e-\d\d?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?", re.ASCII)
_DECIMAL = re.compile(r"\+?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)
_LAKHS = re.compile(r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?", re.ASCII)  # India's 1,00,000.00
# A currency is a sign, or a word that is no suffix of a number such as the x of 2x or the k of 2k.
_SIGN = r"[$¢-¥฿₠-⃀]"
_CURRENCY = rf"[A-Za-z]{{0,3}}{_SIGN}[A-Za-z]{{0,3}}|(?:[^\W\d_]{{2,8}}|[^\W\d_a-zA-QT-Z])[./]?"
_WITH_CURRENCY = re.compile(rf"({_CURRENCY})?? ?([-–—]|[+.,]?\d.*?) ?({_CURRENCY})?")
_NO_AMOUNT = ("", "-", "–", "—", "--")
_SHOWS_MARK = re.compile(r"(?<![\d.,])(?:0([.,])\d+|\d[\d.,]*([.,])(?:\d\d?|\d{4,}))(?![\d.,])")
_14_DIGITS = Context(prec=14)
_SAMPLE_ROWS = 10_000  # Rows that are searched for the decimal mark.


class AmbiguousNumber(InputError):
    """A number can be read in two ways, which stops the whole audit."""

    text = ""


class Amount(NamedTuple):
    number: Decimal
    currency: str = ""
    is_blank: bool = False  # The cell is empty or a dash, as many files write a loss.


def unambiguous(text: str) -> str:
    """Pad a number that is known to have a decimal point, so that it cannot be misread.

    >>> unambiguous("1.018"), unambiguous("1.5")
    ('1.0180', '1.5')
    """
    return f"{text}0" if _AMBIGUOUS.fullmatch(text) else text


def without_noise(number: Decimal) -> Decimal:
    """The short number that a float stood for, without its rounding error.

    >>> without_noise(Decimal("0.7900396774999999"))
    Decimal('0.7900396775')
    """
    short = number.normalize(_14_DIGITS)
    noisy = 15 < len(number.as_tuple().digits) < 18 and len(short.as_tuple().digits) < 12
    return short if noisy else number


def join_if_all_match(pattern: re.Pattern[str], cells: Sequence[str]) -> str:
    """The cells as lines if each matches, or else "". One search beats one for each cell."""
    text = "\n".join(cells) + "\n"
    match = re.fullmatch(f"(?:(?:{pattern.pattern})\n)*+", text, pattern.flags)
    return text if match and text.count("\n") == len(cells) else ""


def _plain_numbers(pattern: re.Pattern[str], cells: Sequence[str]) -> Sequence[str] | None:
    """The cells with decimal points, or None unless each matches."""
    if not (text := join_if_all_match(pattern, cells)):
        return None
    return text.replace(",", ".").split() if "," in text else cells


def looks_like_money(cell: str) -> bool:
    found = _WITH_CURRENCY.fullmatch(normalise_text(cell[:60]))
    return bool(found and re.fullmatch(r"[\d.,' ]+(?:[eE]-\d+)?", found[2]))


def rough_amount(cell: str) -> float:
    """An amount whose last mark is taken for the decimal one, or 0. It never raises."""
    found = re.search(r"(\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?(?![\d.,])", cell[:60], re.ASCII)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else 0.0


def decimals_in(cell: str) -> int:
    """
    >>> decimals_in("5,5x"), decimals_in("12"), decimals_in("3.17E-04")
    (1, 0, 6)
    """
    found = re.search(r"\d(?:[.,](\d+))?(?:[eE]([+-]\d\d?))?\D*$", cell[:60])
    return len(found[1] or "") - int(found[2] or 0) if found else 0


def parse_nonce(text: str) -> int:
    """A nonce has no decimals, so a mark before three digits separates thousands."""
    if text.isascii() and text.isdigit() and len(text) < 19:
        return int(text)
    if not (text := normalise_text(text).strip("=\"'#")):
        raise InputError(msg("The nonce is empty. Fill it in."))
    if "E+" in text:
        raise InputError(
            msg("A spreadsheet rounded the nonce to {text}. Export it again.", text=quoted(text))
        )
    grouped = _GROUPED.fullmatch(text)
    return read_nonce(text.replace(grouped[1], "") if grouped else text)


class Numerals:
    """Reads the numbers of one source. `mark` is its decimal mark, if the user gave one."""

    def __init__(self, source: BetSource, mark: str | None) -> None:
        self._source, self._given_mark = source, "." if source.is_archive else mark

    def amount(self, text: str) -> Amount:
        if _PLAIN.fullmatch(text):
            return Amount(Decimal(text.replace(",", ".")))
        if _FLOAT_REPR.fullmatch(text):
            return Amount(without_noise(Decimal(text)))
        NUMBER_LENGTH.check(len(text))
        labelled = _WITH_CURRENCY.fullmatch(plain := normalise_text(text))
        if (labelled[2] if labelled else plain) in _NO_AMOUNT:
            return Amount(Decimal(0), is_blank=True)
        digits = self._digits(labelled[2]) if labelled else None
        if not labelled or digits is None or not (number := Decimal(digits)) < 10**18:
            raise InputError(
                msg("{text} is not an amount of money. Write it like 12.50.", text=quoted(text))
            )
        return Amount(without_noise(number), labelled[1] or labelled[3] or "")

    def bare_amounts(self, cells: Sequence[str]) -> Sequence[str] | None:
        """A whole column with decimal points, or None unless it holds only clear, bare numbers."""
        if (numbers := _plain_numbers(_PLAIN, cells)) is not None:
            return numbers
        marks = {self._given_mark} if self._given_mark else self._marks
        return _plain_numbers(_MARKED[min(marks)], cells) if len(marks) == 1 else None

    def normalise(self, cell: str) -> str:
        """A number such as 1,5x in the form that games read. Any other cell is left as it is."""
        if not (digits := self._digits(normalise_text(cell[:300]).strip("xX× "))):
            return cell
        return f"{without_noise(Decimal(digits)):f}" if len(digits) > 16 else digits

    def _digits(self, text: str) -> str | None:
        """The number with a decimal point and no thousands separator, or None for other text."""
        if _AMBIGUOUS.fullmatch(text):
            mark = self._given_mark or self._infer_mark(text)
            return text.replace(",", ".") if mark in text else re.sub("[.,]", "", text)
        if grouped := _GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        elif _LAKHS.fullmatch(text):
            text = text.replace(",", "")
        return text.replace(",", ".") if _DECIMAL.fullmatch(text) else None

    def _infer_mark(self, text: str) -> str:
        if len(self._marks) == 1:
            return next(iter(self._marks))
        if "." in text and not self._marks and not self._source.semicolons:
            return "."
        error = AmbiguousNumber(
            msg(
                "{text} reads two ways: {whole} or {decimal}. "
                "Add [--decimal-mark comma] or [--decimal-mark point].",
                text=quoted(text),
                whole=re.sub("[.,]", "", text),
                decimal=NumberText(text.replace(",", ".")),
            )
        )
        error.text = text
        raise error

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks seen in the money, or failing that in the bets and outcomes."""
        rows = list(islice(chain.from_iterable(map(rows_of, self._source.batches())), _SAMPLE_ROWS))
        in_money = _marks_in([cell for row in rows for cell in (row.stake, row.payout)])
        return in_money or _marks_in([cell for row in rows for cell in (row.bet, row.outcome)])


def _marks_in(cells: Sequence[str]) -> set[str]:
    matches = (_SHOWS_MARK.search(cell) for cell in cells if len(cell) < 30 and "[" not in cell)
    return {match[1] or match[2] for match in matches if match}
