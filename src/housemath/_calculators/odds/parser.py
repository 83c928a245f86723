"""Odds as people write them, in English or Spanish.

The text is normalised and loses its trailing filler ("or so"). Then each form in `any_form` is
tried on the whole of it, and leading filler ("about") is removed a phrase at a time until one fits.
Nothing is guessed: text with two common readings is refused, with how to write each.
"""

import re
import unicodedata
from fractions import Fraction

from housemath._calculators.odds import phrases
from housemath._calculators.odds.formats import FORMATS, ParsedOdds, read_as, read_pair
from housemath._calculators.odds.numerals import spelled_fraction, spelled_number
from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._core.numbers import normalise_text, read_number

_DIGITS = re.compile(r"[+-]?[.,]?\d(?:[\d.,_]| (?=\d{3}))*(?:e[+-]?\d+)?", re.ASCII)
_DECIMALS = re.compile(r"\.\d|,(?!\d{3}\b)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*", re.ASCII)
_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u200b-\u200f\ufeff]")
_DASHES = re.compile("[\u2010-\u2014]")
_INNER_HYPHEN = re.compile(r"(?<=[a-z\d])-(?=[a-z])|(?<=in|to|of)-(?=\d)")
_PAIR_FORMATS = ("favour", "against", "fractional")


def _normalise(text: str) -> str:
    text = text.casefold()
    if not text.isascii():
        text = _DASHES.sub("-", _ACCENTS_AND_INVISIBLES.sub("", unicodedata.normalize("NFD", text)))
        text = text.replace("’", "'")
    if "-" in text:
        text = _INNER_HYPHEN.sub(" ", text)
    return normalise_text(text).lstrip("¿¡\"'“«").rstrip(".!?\"'”»").strip()


class OddsParser:
    """Each form's method returns the odds, or None if the text has another form, or raises."""

    def __init__(self, typed: str, as_: str | None, is_price: bool) -> None:
        self.typed, self.as_, self.is_price = typed, as_, is_price
        self.says_chance = False

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{quoted(self.typed)} {cause}")

    def parse(self) -> ParsedOdds:
        text = _normalise(self.typed)
        if _DIGITS.fullmatch(text) and (parsed := self.lone_number(text)):
            return parsed
        if not text:
            raise self.refusal(msg("is empty. {examples}", examples=phrases.EXAMPLES))
        if phrases.TIME_OR_DATE.fullmatch(text):
            raise self.refusal(phrases.LOOKS_LIKE_A_DATE)
        self.says_chance = bool(phrases.CHANCE_WORD.search(text))
        text = phrases.ONCE.sub(lambda match: "1" if match[1] == "once" else "2", text)
        text = phrases.TRAILING_FILLER.sub("", text)
        # Filler is removed only when needed, since "a" and "un" may be filler or the number one.
        while not (parsed := self.any_form(text)):
            if not (filler := phrases.LEADING_FILLER.match(text)):
                raise self.refusal(
                    msg(
                        "cannot be read as odds or as a chance. {examples}",
                        examples=phrases.EXAMPLES,
                    )
                )
            text = text[filler.end() :]
        return parsed

    def any_form(self, text: str) -> ParsedOdds | None:
        if phrases.EVENS.fullmatch(text):
            return ParsedOdds(Fraction(1, 2), "fractional")
        if match := phrases.SIDE_LAST.fullmatch(text) or phrases.SIDE_FIRST.fullmatch(text):
            pair = phrases.TRAILING_FILLER.sub("", match["odds"])
            return self.pair_with_side(pair, match["side"])
        if match := phrases.PERCENT.fullmatch(text):
            return self.marked_number(match[1], "percent")
        if match := phrases.MULTIPLIER.fullmatch(text):
            return self.marked_number(match[1] or match[2], "decimal")
        if (part := spelled_fraction(text)) is not None:
            return read_as(part, "probability", self.typed)
        return (
            self.lone_number(text)
            or self.ratio(text)
            or self.fraction(text)
            or self.frequency(text)
            or self.casino_price(text)
            or self.dashed_pair(text)
        )

    def number(self, text: str) -> Fraction | None:
        if not _DIGITS.fullmatch(text):
            return spelled_number(text)
        whole, _, decimals = text.partition(".")
        if (whole + decimals).isdigit():  # A fast path for the usual cell of a long table.
            return Fraction(int(whole + decimals), 10 ** len(decimals))
        return read_number(text, msg("the number"))

    def pair_part(self, text: str, joiner: str) -> Fraction | None:
        """One side of a pair. The joining word's language tells what 1,000 and 1.000 mean."""
        if joiner[:1].isalpha() and (match := _THOUSANDS.fullmatch(text)):
            mark, digits = match[1], text.replace(match[1], "")
            english = phrases.ENGLISH_JOINER.search(joiner)
            if text.count(mark) > 1 or text.endswith("000") or (english and mark == ","):
                return Fraction(digits)
            if not english:
                as_decimal = f"{text.replace(',', '.')}0"
                raise self.refusal(
                    msg(
                        "reads two ways. For {text}, write {digits} or {as_decimal}.",
                        text=text,
                        digits=digits,
                        as_decimal=as_decimal,
                    )
                )
        return self.number(text)

    def pair(self, text: str, joiner: re.Pattern[str]) -> tuple[Fraction, Fraction] | None:
        for match in joiner.finditer(text):
            word = match[0].strip()
            a = self.pair_part(text[: match.start()], word)
            if a is not None and (b := self.pair_part(text[match.end() :], word)) is not None:
                return a, b
        return None

    def marked_number(self, text: str, name: str) -> ParsedOdds | None:
        """A number whose format is known from a sign such as % or x."""
        if parts := self.pair(text, phrases.SLASH):
            return read_as(self.quotient(*parts), name, self.typed)
        number = self.number(text)
        return None if number is None else read_as(number, name, self.typed)

    def quotient(self, a: Fraction, b: Fraction) -> Fraction:
        if b <= 0:
            raise self.refusal(msg("divides by zero or less. Make its second number above 0."))
        return a / b

    def lone_number(self, text: str) -> ParsedOdds | None:
        if text.count(",") == 1 and _THOUSANDS.fullmatch(text):
            # A comma marks thousands or decimals, and the format may allow only one of them.
            name = self.as_ or ("american" if text[0] in "+-" else None)
            candidates = [Fraction(text.replace(",", mark)) for mark in ("", ".")]
            if name and len(allowed := list(filter(FORMATS[name].allows, candidates))) == 1:
                return read_as(allowed[0], name, self.typed)
            if not name:
                raise self.refusal(
                    msg(
                        "reads two ways, as its comma may mark thousands or decimals. Write "
                        "it like x{value} or {value2}%, or add [--as].",
                        value=text.replace(",", ""),
                        value2=text.replace(",", "."),
                    )
                )
        number = self.number(text)
        return None if number is None else self.unmarked_number(text, number)

    def unmarked_number(self, text: str, number: Fraction) -> ParsedOdds:
        """A number whose format must come from `as_`, or else from its sign and its size."""
        signed = text[0] in "+-"
        if signed and abs(number) >= 100 and self.as_ in (None, "american", "decimal"):
            return read_as(number, "american", self.typed)
        if self.as_:
            return read_as(number, self.as_, self.typed)
        if signed:
            raise self.refusal(
                msg(
                    "is too small for American odds, which start at +100 and -100. Say what "
                    "it is with [--as], such as [--as] malay or [--as] indonesian."
                )
            )
        if self.is_price and not self.says_chance:
            return read_as(number, "decimal", self.typed)
        if number < 1 or self.says_chance:
            return read_as(number, "probability", self.typed)
        if number > 1 and (number.denominator > 1 or _DECIMALS.search(text)):
            return read_as(number, "decimal", self.typed)
        if number == 1:
            spellings = msg("100% for a certainty, 1% for a percentage or evens for 1 to 1")
        elif number < 100:
            spellings = msg(
                "{number}% for a percentage or x{number} for decimal odds", number=number
            )
        else:
            spellings = msg(
                "+{number} for American odds or x{number} for decimal odds", number=number
            )
        raise self.refusal(
            msg(
                "has several readings. Write {spellings}, or say which with [--as].",
                spellings=spellings,
            )
        )

    def pair_with_side(self, text: str, side: str) -> ParsedOdds | None:
        if not (parts := self.pair(text, phrases.ANY_PAIR)):
            return None
        if side == "on" and 0 <= parts[0] < parts[1]:
            a, b = parts
            raise self.refusal(
                msg(
                    "reads two ways. Write {b}/{a} on for the favourite, or {b}/{a} for the "
                    "outsider.",
                    b=b,
                    a=a,
                )
            )
        return read_pair(*parts, "against" if side in phrases.AGAINST else "favour", self.typed)

    def ratio(self, text: str) -> ParsedOdds | None:
        if not (parts := self.pair(text, phrases.RATIO)):
            return None
        if self.as_ in _PAIR_FORMATS:
            return read_pair(*parts, self.as_, self.typed)
        return read_pair(*parts, "favour", self.typed)._replace(side_assumed=True)

    def fraction(self, text: str) -> ParsedOdds | None:
        if not (parts := self.pair(text, phrases.SLASH)):
            return None
        a, b = parts
        if self.as_ in _PAIR_FORMATS:
            return read_pair(a, b, self.as_, self.typed)
        if self.as_ not in (None, "percent") or (text[0] in "+-" and abs(a) >= 100 * b > 0):
            return self.unmarked_number(text, self.quotient(a, b))
        parsed = read_pair(a, b, "fractional", self.typed)
        if (chance := self.quotient(a, b)) <= 1 and self.says_chance:
            return ParsedOdds(chance, "probability")
        if a > b or self.is_price:
            return parsed
        raise self.refusal(
            msg(
                "reads two ways. Write '{a} in {b}' for the probability or '{a} to {b} "
                "against' for a bookmaker's price, or add [--as] probability or [--as] "
                "fractional.",
                a=a,
                b=b,
            )
        )

    def frequency(self, text: str) -> ParsedOdds | None:
        if not (parts := self.pair(text, phrases.OUT_OF)):
            return None
        if parts[0] > parts[1]:
            raise self.refusal(
                msg("counts more successes than tries. Put the smaller number first.")
            )
        return read_as(self.quotient(*parts), "probability", self.typed)

    def casino_price(self, text: str) -> ParsedOdds | None:
        """A pay table's "5 for 1" includes the stake."""
        parts = self.pair(text, phrases.FOR)
        return read_as(self.quotient(*parts), "decimal", self.typed) if parts else None

    def dashed_pair(self, text: str) -> ParsedOdds | None:
        if not (parts := self.pair(text, phrases.DASH)):
            return None
        if self.as_ in _PAIR_FORMATS:
            return read_pair(*parts, self.as_, self.typed)
        a, b = parts
        raise self.refusal(
            msg(
                "may be odds or a range. Write '{a} to {b} against' or '{a} to {b} in "
                "favour', or give one number.",
                a=a,
                b=b,
            )
        )
