"""Text for a terminal whose encoding lacks some of its characters."""

import unicodedata
from contextlib import suppress

# Each sign, and what stands for it. A part of a block counts from a half.
_SIGNS = {
    **dict.fromkeys("█▉▊▋▌", "#"),
    **dict.fromkeys("▍▎▏¿¡", ""),
    **dict.fromkeys("─━–—−", "-"),
    **dict.fromkeys("«»“”", '"'),
    **dict(zip("♠♥♦♣♤♡♢♧×÷⁄·≈‘’ºª\u00a0", "shdcshdcx//.~''oa ", strict=True)),
    "±": "+/-",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "²": "^2",
    "…": "...",
    "→": "->",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "₿": "BTC",
}
_DRAWING = "─█▉▊▋▌▍▎▏"


def degraded(text: str, encoding: str, *, drop_accents: bool = True) -> str:
    """The text, with ASCII in place of what the encoding lacks.

    Where a letter must not pass for another, as in a seed, it is written as an escape.

    >>> print(degraded("¿±2 más? █▌", "ascii"), degraded("más", "ascii", drop_accents=False))
    +/-2 mas? ## m\\xe1s
    """
    if _holds(encoding, text + _DRAWING):
        return text
    can_draw = _holds(encoding, _DRAWING)
    return "".join(
        character
        if _holds(encoding, character) and (can_draw or character not in _DRAWING)
        else _stand_in(character, drop_accents)
        for character in text
    )


def _holds(encoding: str, text: str) -> bool:
    with suppress(UnicodeEncodeError):
        text.encode(encoding)
        return True
    return False


def _stand_in(character: str, drop_accents: bool) -> str:
    if character in _SIGNS:
        return _SIGNS[character]
    base = unicodedata.normalize("NFD", character)[0]
    return base if drop_accents and base.isascii() else ascii(character)[1:-1]
