"""Odds as people write them. The whole text must match, and in one way only."""

import re
import unicodedata
from fractions import Fraction

from housemath._calculators.odds import phrases
from housemath._calculators.odds.formats import FORMATS
from housemath._calculators.odds.numerals import share, spelled
from housemath._calculators.odds.values import Reading, read_as, read_pair
from housemath._core.errors import InputError, quoted
from housemath._core.numbers import read_number, tidy

_DIGITS = re.compile(r"[+-]?[.,]?\d(?:[\d.,_]| (?=\d{3}))*(?:e[+-]?\d+)?", re.ASCII)
_DECIMALS = re.compile(r"\.\d|,(?!\d{3}\b)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*", re.ASCII)
_NOISE = re.compile("[\u0300-\u036f\u200b-\u200f\ufeff]")
_DASHES = re.compile("[\u2010-\u2014]")
_INNER_HYPHEN = re.compile(r"(?<=[a-z\d])-(?=[a-z])|(?<=in|to|of)-(?=\d)")
_PAIRED = ("favour", "against", "fractional")


def _normal(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _DASHES.sub("-", _NOISE.sub("", unicodedata.normalize("NFD", text)))
        text = text.replace("’", "'")
    if "-" in text:
        text = _INNER_HYPHEN.sub(" ", text)
    return tidy(text).lstrip("¿¡\"'“«").rstrip(".!?\"'”»").strip()


class Reader:
    """Each form's method gives a reading, gives None if the text has another form, or refuses."""

    def __init__(self, typed: str, as_: str | None, price: bool) -> None:
        self.typed, self.as_, self.price = typed, as_, price
        self.called_chance = False

    def refusal(self, why: str) -> InputError:
        return InputError(f"{quoted(self.typed)} {why}")

    def read(self) -> Reading:
        text = _normal(self.typed)
        if _DIGITS.fullmatch(text) and (reading := self.lone_number(text)):
            return reading
        if not text:
            raise self.refusal(f"is empty. {phrases.EXAMPLES}")
        if phrases.CLOCK_OR_CALENDAR.fullmatch(text):
            raise self.refusal(phrases.MANGLED)
        self.called_chance = bool(phrases.CHANCE_WORD.search(text))
        text = phrases.ONCE.sub(lambda found: "1" if found[1] == "once" else "2", text)
        text = phrases.TRAILING.sub("", text)
        # One word at a time, since "a" and "un" may be filler or the number one.
        while not (reading := self.any_form(text)):
            if not (lead := phrases.LEADING.match(text)):
                raise self.refusal(f"cannot be read as odds or as a chance. {phrases.EXAMPLES}")
            text = text[lead.end() :]
        return reading

    def any_form(self, text: str) -> Reading | None:
        if phrases.EVENS.fullmatch(text):
            return Reading(Fraction(1, 2), "fractional")
        if found := phrases.SIDE_LAST.fullmatch(text) or phrases.SIDE_FIRST.fullmatch(text):
            return self.sided(phrases.TRAILING.sub("", found["odds"]), found["side"])
        if found := phrases.PERCENT.fullmatch(text):
            return self.marked(found[1], "percent")
        if found := phrases.MULTIPLIER.fullmatch(text):
            return self.marked(found[1] or found[2], "decimal")
        if (part := share(text)) is not None:
            return read_as(part, "probability", self.typed)
        return (
            self.lone_number(text)
            or self.ratio(text)
            or self.fraction(text)
            or self.frequency(text)
            or self.casino_price(text)
            or self.dashed(text)
        )

    def number(self, text: str) -> Fraction | None:
        if not _DIGITS.fullmatch(text):
            return spelled(text)
        whole, _, decimals = text.partition(".")
        if (whole + decimals).isdigit():  # The usual cell of a long table, read the short way.
            return Fraction(int(whole + decimals), 10 ** len(decimals))
        return read_number(text, "the number")

    def count(self, text: str, joiner: str) -> Fraction | None:
        """One side of a pair, where the words tell whether 1,000 and 1.000 are a thousand."""
        if joiner[:1].isalpha() and (found := _THOUSANDS.fullmatch(text)):
            mark, digits = found[1], text.replace(found[1], "")
            english = phrases.ENGLISH_JOINER.search(joiner)
            if text.count(mark) > 1 or text.endswith("000") or (english and mark == ","):
                return Fraction(digits)
            if not english:
                short = f"{text.replace(',', '.')}0"
                raise self.refusal(f"reads two ways. For {text}, write {digits} or {short}.")
        return self.number(text)

    def pair(self, text: str, joiner: re.Pattern[str]) -> tuple[Fraction, Fraction] | None:
        for found in joiner.finditer(text):
            word = found[0].strip()
            a = self.count(text[: found.start()], word)
            if a is not None and (b := self.count(text[found.end() :], word)) is not None:
                return a, b
        return None

    def marked(self, text: str, name: str) -> Reading | None:
        if parts := self.pair(text, phrases.SLASH):
            return read_as(self.quotient(*parts), name, self.typed)
        number = self.number(text)
        return None if number is None else read_as(number, name, self.typed)

    def quotient(self, a: Fraction, b: Fraction) -> Fraction:
        if b <= 0:
            raise self.refusal("divides by zero or less. Make its second number above 0.")
        return a / b

    def lone_number(self, text: str) -> Reading | None:
        if text.count(",") == 1 and _THOUSANDS.fullmatch(text):
            # A comma marks thousands or decimals, and the format may allow only one of them.
            name = self.as_ or ("american" if text[0] in "+-" else None)
            both = [Fraction(text.replace(",", mark)) for mark in ("", ".")]
            if name and len(fits := list(filter(FORMATS[name].allows, both))) == 1:
                return read_as(fits[0], name, self.typed)
            if not name:
                raise self.refusal(
                    "reads two ways, as its comma may mark thousands or decimals. Write it like "
                    f"x{text.replace(',', '')} or {text.replace(',', '.')}%, or add --as."
                )
        number = self.number(text)
        return None if number is None else self.bare(text, number)

    def bare(self, text: str, number: Fraction) -> Reading:
        signed = text[0] in "+-"
        if signed and abs(number) >= 100 and self.as_ in (None, "american", "decimal"):
            return read_as(number, "american", self.typed)
        if self.as_:
            return read_as(number, self.as_, self.typed)
        if signed:
            raise self.refusal(
                "is too small for American odds, which start at +100 and -100. "
                "Say what it is with --as, such as --as malay or --as indonesian."
            )
        if self.price and not self.called_chance:
            return read_as(number, "decimal", self.typed)
        if number < 1 or self.called_chance:
            return read_as(number, "probability", self.typed)
        if number > 1 and (number.denominator > 1 or _DECIMALS.search(text)):
            return read_as(number, "decimal", self.typed)
        if number == 1:
            ways = "100% for a certainty, 1% for a percentage or evens for 1 to 1"
        elif number < 100:
            ways = f"{number}% for a percentage or x{number} for decimal odds"
        else:
            ways = f"+{number} for American odds or x{number} for decimal odds"
        raise self.refusal(f"has several readings. Write {ways}, or say which with --as.")

    def sided(self, text: str, side: str) -> Reading | None:
        if not (parts := self.pair(text, phrases.ANY_PAIR)):
            return None
        if side == "on" and 0 <= parts[0] < parts[1]:
            a, b = parts
            raise self.refusal(
                f"reads two ways. Write {b}/{a} on for the favourite, or {b}/{a} for the outsider."
            )
        return read_pair(*parts, "against" if side in phrases.AGAINST else "favour", self.typed)

    def ratio(self, text: str) -> Reading | None:
        if not (parts := self.pair(text, phrases.RATIO)):
            return None
        if self.as_ in _PAIRED:
            return read_pair(*parts, self.as_, self.typed)
        return read_pair(*parts, "favour", self.typed)._replace(sideless=True)

    def fraction(self, text: str) -> Reading | None:
        if not (parts := self.pair(text, phrases.SLASH)):
            return None
        a, b = parts
        if self.as_ in _PAIRED:
            return read_pair(a, b, self.as_, self.typed)
        if self.as_ not in (None, "percent") or (text[0] in "+-" and abs(a) >= 100 * b > 0):
            return self.bare(text, self.quotient(a, b))
        reading = read_pair(a, b, "fractional", self.typed)
        if (chance := self.quotient(a, b)) <= 1 and self.called_chance:
            return Reading(chance, "probability")
        if a > b or self.price:
            return reading
        raise self.refusal(
            f"reads two ways. Write '{a} in {b}' for the probability or '{a} to {b} against' for "
            "a bookmaker's price, or add --as probability or --as fractional."
        )

    def frequency(self, text: str) -> Reading | None:
        if not (parts := self.pair(text, phrases.OUT_OF)):
            return None
        if parts[0] > parts[1]:
            raise self.refusal("counts more successes than tries. Put the smaller number first.")
        return read_as(self.quotient(*parts), "probability", self.typed)

    def casino_price(self, text: str) -> Reading | None:
        """A pay table's "5 for 1" includes the stake."""
        parts = self.pair(text, phrases.FOR)
        return read_as(self.quotient(*parts), "decimal", self.typed) if parts else None

    def dashed(self, text: str) -> Reading | None:
        if not (parts := self.pair(text, phrases.DASH)):
            return None
        if self.as_ in _PAIRED:
            return read_pair(*parts, self.as_, self.typed)
        a, b = parts
        raise self.refusal(
            f"may be odds or a range. Write '{a} to {b} against' or '{a} to {b} in favour', "
            "or give one number."
        )
