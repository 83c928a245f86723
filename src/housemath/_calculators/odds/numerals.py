"""Numbers in English and Spanish words, in lower case and without accents."""

import re
from fractions import Fraction


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    """Each word with its value, counting from `start`. A slash joins spellings of one value."""
    return {
        word: start + step * place
        for place, spellings in enumerate(words.split())
        for word in spellings.split("/")
    }


_SMALL = _numbered(
    "zero/nought one two three four five six seven eight nine ten eleven twelve thirteen "
    "fourteen fifteen sixteen seventeen eighteen nineteen",
    0,
) | _numbered(
    "cero uno/una/un dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce "
    "quince dieciseis diecisiete dieciocho diecinueve veinte veintiuno/veintiuna/veintiun "
    "veintidos veintitres veinticuatro veinticinco veintiseis veintisiete veintiocho veintinueve",
    0,
)
_TENS = _numbered(
    "twenty/veinte thirty/treinta forty/cuarenta fifty/cincuenta sixty/sesenta seventy/setenta "
    "eighty/ochenta ninety/noventa",
    20,
    10,
)
_HUNDREDS = _numbered(
    "cien/ciento doscientos/doscientas trescientos/trescientas cuatrocientos/cuatrocientas "
    "quinientos/quinientas seiscientos/seiscientas setecientos/setecientas "
    "ochocientos/ochocientas novecientos/novecientas",
    100,
    100,
)
# The largest first. A Spanish billón is an English trillion.
_SCALES = {
    **dict.fromkeys(["trillion", "billon", "billones"], 10**12),
    "billion": 10**9,
    **dict.fromkeys(["million", "millon", "millones"], 10**6),
    **dict.fromkeys(["thousand", "mil"], 1000),
    "hundred": 100,
}
_DENOMINATORS = _numbered(
    "half/mitad third/tercio/tercera quarter/fourth/cuarto/cuarta fifth/quinto/quinta "
    "sixth/sexto/sexta seventh/septimo/septima eighth/octavo/octava ninth/noveno/novena "
    "tenth/decimo/decima",
    2,
)
_FRACTION = re.compile(rf"(?:(\w+) )?({'|'.join(_DENOMINATORS)})s?(?: partes?)?")
_POINT = re.compile(r"(?:(.+) )?(?:point|punto|coma) (.+)")
_AND_A_HALF = re.compile(r"(.+) (?:and a half|y medi[oa])")
_SHORT_DECIMAL = re.compile(r"\d+(?:[.,]\d\d?)?", re.ASCII)


def spelled_number(text: str) -> Fraction | None:
    """The number that the whole text spells, if it spells one.

    >>> [str(spelled_number(t)) for t in ("treinta y cinco", "two point five", "two three")]
    ['35', '5/2', 'None']
    """
    if match := _AND_A_HALF.fullmatch(text):
        whole = _cardinal(match[1].split())
        # "Un millón y medio" is not a million and one half.
        return whole + Fraction(1, 2) if whole and whole < 100 else None
    if match := _POINT.fullmatch(text):
        whole, digits = _cardinal((match[1] or "zero").split()), _decimals(match[2].split())
        return None if whole is None or not digits else whole + Fraction(f"0.{digits}")
    return _cardinal(text.split())


def spelled_fraction(text: str) -> Fraction | None:
    """A part of the whole, as in "two thirds" or "la mitad"."""
    if not (match := _FRACTION.fullmatch(text)):
        return None
    count = 1 if match[1] in (None, "a", "la") else _SMALL.get(match[1])
    return None if count is None else Fraction(count, _DENOMINATORS[match[2]])


def _decimals(words: list[str]) -> str:
    """The digits after the point, said one by one or as a number."""
    if all(word in _SMALL for word in words):
        return "".join(str(_SMALL[word]) for word in words)
    number = _cardinal(words)
    return str(number) if number and number.denominator == 1 else ""


def _cardinal(words: list[str]) -> Fraction | None:
    """Split at the largest scale word, and read each side recursively."""
    if not words:
        return None
    if name := next((name for name in _SCALES if name in words), None):
        place = words.index(name)
        count = _multiplier(words[:place])
        if not count or (count >= _SCALES[name] and name != "hundred"):
            return None
        return _plus_remainder(count * _SCALES[name], words[place + 1 :], _SCALES[name])
    first, *rest = words
    if first in _HUNDREDS:
        return _plus_remainder(Fraction(_HUNDREDS[first]), rest, 100)
    if first in _TENS:
        return _plus_remainder(Fraction(_TENS[first]), rest, 10)
    return Fraction(_SMALL[first]) if first in _SMALL and not rest else None


def _multiplier(words: list[str]) -> Fraction | None:
    """What stands before a word such as million: nothing, "a", "2.5" or "three hundred"."""
    if words in ([], ["a"]):
        return Fraction(1)
    if _SHORT_DECIMAL.fullmatch(text := " ".join(words)):
        return Fraction(text.replace(",", "."))
    return _cardinal(words)


def _plus_remainder(number: Fraction, words: list[str], below: int) -> Fraction | None:
    if not words:
        return number
    rest = _cardinal(words[1:] if words[0] in ("and", "y") else words)
    return number + rest if rest and rest < below else None
