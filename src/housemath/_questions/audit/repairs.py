"""What a seed may have been before a spreadsheet or an editor saved it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from unicodedata import normalize

_AS_TEXT = re.compile(r"""\s*(?:=?"(.*)"|'(.*?)'?)\s*""", re.DOTALL)
_AS_NUMBER = re.compile(r"(\d+)[.,]0+|[1-9]\d{0,2}(?:[,. ]\d{3})+|\d(?:\.\d+)?[eE]\+\d\d?")
# Numbers with decimals, dates, times, truth values, errors, lost letters and shortened text.
_ALTERED = re.compile(
    r"(?i)^[-+]?\d[\d.,]*[.,%e][+\d]*%?$|^\d{15,}$|^\d+[-/:]\w+(?:[-/: ]\d+)*$|^[a-z]{3}-\d\d$"
    r"|^(?:true|false|inf|nan)$|^#|[?*…ÃÂ√]|\.\.\."
)
_MISREAD_AS = ("cp1252", "latin-1", "mac-roman", "cp850")
_MOST_ZEROS = 12


def unwrapped(cell: str) -> str:
    """A cell without the marks that tell a spreadsheet to keep it as text.

    >>> unwrapped('="00123"'), unwrapped("'00123"), unwrapped("it's")
    ('00123', '00123', "it's")
    """
    found = _AS_TEXT.fullmatch(cell)
    return found[1] or found[2] or "" if found else cell


def may_be_altered(cell: str) -> bool:
    """Whether a cell looks like what spreadsheets make of text, which may be past repair."""
    return bool(_ALTERED.search(cell[:200])) or bool(restored(cell))


def restored(cell: str) -> list[str]:
    """The seeds that the cell itself points to, as saving it lost nothing.

    >>> restored("12345.0"), restored("niÃ±o")[0], restored("plain")
    (['12345'], 'niño', [])
    """
    seeds = [text := unwrapped(cell)]
    if number := _AS_NUMBER.fullmatch(text[:40]):
        is_float = "+" in text
        seeds.append(f"{Decimal(text):f}" if is_float else number[1] or re.sub(r"\D", "", text))
    if not text.isascii():
        once = list(_without_mojibake(text))
        seeds += [*once, *(twice for seed in once for twice in _without_mojibake(seed))]
        seeds.append(normalize("NFC", text))
    return [seed for seed in dict.fromkeys(seeds) if seed and seed != cell]


def guessed(cell: str) -> list[str]:
    """Other seeds that would have been saved like this: with spaces, capitals or leading zeros."""
    known = [cell, *restored(cell)]
    seeds = [form for seed in known for form in (seed.strip(), seed.lower(), seed.upper())]
    for number in filter(str.isdigit, map(str.strip, known)):
        seeds += ("0" * zeros + number for zeros in range(1, _MOST_ZEROS + 1))
    return [seed for seed in dict.fromkeys(seeds) if seed and seed not in known]


def _without_mojibake(text: str) -> Iterator[str]:
    """The UTF-8 text whose bytes were read in an older encoding."""
    for encoding in _MISREAD_AS:
        with suppress(UnicodeError):
            yield text.encode(encoding).decode()
