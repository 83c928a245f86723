"""Reading the event whose chance is asked for."""

import re
from typing import Any

from housemath._calculators.dice.grammar import normalise
from housemath._calculators.dice.notation import read_value, sign_and_number
from housemath._calculators.dice.syntax import Condition, JoinedTests, NumberTest
from housemath._core.errors import InputError, quoted
from housemath._core.limits import Limit
from housemath._core.messages import msg

EVENT_LENGTH = Limit(msg("characters in a roll's [--event]"), 100, msg("Use a range, as in 8..12."))

_EVENT_WORDS = {
    r"at least": ">=",
    r"at most": "<=",
    r"more than|over|above": ">",
    r"less than|fewer than|under|below": "<",
    r"exactly": "==",
    r", ?(?=[<>!])": " and ",
    r"^(\S+?)(?:\+| or more)$": r">=\1",
    r"^(\S+) or (?:less|fewer)$": r"<=\1",
    r"(-?[\d.]+?) ?(?:\.\.|-| to ) ?(-?[\d.]+)": r">=\1 and <=\2",
}


def read_event(text: str) -> Condition:
    """An event such as `>=15`, `10`, `8..12` or `7 or 11`. `>` and `<` are always strict."""
    EVENT_LENGTH.check(len(text))
    event = normalise(text)
    for words, sign in _EVENT_WORDS.items():
        event = re.sub(words, sign, event)

    def test(part: str) -> NumberTest:
        sign, number = sign_and_number(part.strip())
        if not re.fullmatch(r"[+-]?[0-9]+([./][0-9]+)?", number):
            raise InputError(
                msg(
                    "Cannot read the event {text}. Write it like >=15, ==10, !=1, 8..12 or "
                    "'7 or 11'.",
                    text=quoted(text),
                )
            )
        return NumberTest(sign, read_value(number))

    def joined(word: Any, parts: list[Condition]) -> Condition:
        return JoinedTests(word, tuple(parts)) if len(parts) > 1 else parts[0]

    alternatives = event.split(" or ")
    return joined("or", [joined("and", [*map(test, part.split(" and "))]) for part in alternatives])
