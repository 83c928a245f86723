"""Patterns for the English and Spanish around a number, in lower case and without accents."""

import re

from housemath._core.errors import quoted
from housemath._core.messages import msg

EXAMPLES = msg("Write it like 1 in 4, 25%, 3 to 1 against, 5/2, +150 or x2.5.")

_HEDGE = (
    "about|around|approximately|approx|roughly|maybe|perhaps|probably|i think|i guess|"
    "mas o menos|aproximadamente|aprox|quizas?|tal vez|creo|diria"
)
_CHANCE = "probability|chances?|likelihood|probabilidad(?:es)?|posibilidad(?:es)?"

# Words that bound a number (under, at least, menos de) change its meaning, so they are not here.
LEADING_FILLER = re.compile(
    rf"[~≈] ?|(?:{_HEDGE}|{_CHANCE}|exactly|nearly|almost|like|something like|close to|"
    r"i'd say|i would say|it's|it is|there's|there is|the|an?|is|are|at|"
    r"odds|price|of|"
    r"(?:alrededor|cerca|cuotas?|momios?|probabilidad(?:es)?|posibilidad(?:es)?) del?|"
    r"cuotas?|momios?|en torno al?|casi|como|yo|que|hay|(?:es|son)(?: del?)?|"
    r"el|las?|un[oa]s|una?)(?:[.,:]+ ?| ?= ?| )(?!del? )"
)
TRAILING_FILLER = re.compile(
    rf"(?:,? (?:(?:de )?(?:{_CHANCE})|{_HEDGE}|odds|or so|more or less|ish|likely|"
    r"of winning|of the time|de ganar|de las veces|times|veces|tries|intentos|cases|casos))+$"
)
# "Once" is also eleven in Spanish.
ONCE = re.compile(r"\b(once|twice)(?= (?:in|out of|every) )")
CHANCE_WORD = re.compile(rf"\b(?:{_CHANCE})\b")

EVENS = re.compile(
    r"evens?|evs?|even money|a la par|50 ?[/-] ?50|fifty[ /]fifty|cincuenta (?:y )?cincuenta|"
    r"mitad y mitad"
)
AGAINST = ("against", "en contra")
_SIDES = "against|en contra|in favou?r|a favor"
SIDE_LAST = re.compile(rf"(?P<odds>.+?),? (?P<side>{_SIDES}|on|for)")
SIDE_FIRST = re.compile(rf"(?P<side>{_SIDES})(?::|,| of| are| de)? (?P<odds>.+)")
PERCENT = re.compile(r"(.+?) ?(?:[%％]|per ?cent|pct|por ?cien(?:to)?)")
MULTIPLIER = re.compile(r"[x×@] ?(.+)|(.*\d) ?[x×]")

RATIO = re.compile(r" ?: ?| (?:to|a|contra) ")
SLASH = re.compile(r" ?[/⁄] ?")
DASH = re.compile(r"(?<=\d) ?- ?")
ANY_PAIR = re.compile(f"{RATIO.pattern}|{SLASH.pattern}|{DASH.pattern}")
OUT_OF = re.compile(
    rf" (?:(?:times?|vez|veces|{_CHANCE}) )?"
    r"(?:(?:in|out of|of)(?: every)?|every|(?:de|en|entre|por) cada|cada|de|en|entre|sobre) "
)
FOR = re.compile(" for ")
ENGLISH_JOINER = re.compile(r"\b(?:in|of|every|to|for)\b")

_MONTH = "(?:jan|ene|feb|mar|apr|abr|may|jun|jul|aug|ago|sep|oct|nov|dec|dic)[a-z]*"
# 1:4 comes back from a spreadsheet as 1:04 or 01:04:00, and 5/2 as 05/02, 5/2/2026 or 2-May.
TIME_OR_DATE = re.compile(
    r"\d+:\d\d:\d\d.*|\d+:\d\d ?[ap]\.? ?m|\d\d?[:/]0\d|0\d[:/]\d\d?|"
    rf"\d+([/.-])\d\d?\1\d+(?:[ t].*)?|\d+[ /]{_MONTH}(?:[ /-]\d+)?|{_MONTH}[ /-]\d+"
)


def looks_like_a_date(text: str) -> str:
    return msg(
        "{text} looks like a time or a date, which is what a spreadsheet makes of 1:4 or 5/2. "
        "Format the column as text and type the odds again.",
        text=quoted(text),
    )
