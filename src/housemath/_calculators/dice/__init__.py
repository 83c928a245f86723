"""Exact odds of dice, from the notation that players type."""

import time
from dataclasses import replace
from importlib import import_module

from housemath._calculators.dice.answer import Dice, Roll, answer
from housemath._calculators.dice.events import read_event
from housemath._calculators.dice.grammar import DIALECTS, OURS, parser
from housemath._calculators.dice.notation import DEPTH, Reader
from housemath._calculators.dice.work import metered
from housemath._core.errors import InputError, one_of, quoted
from housemath._core.limits import Limit
from housemath._core.numbers import Number, read_count

__all__ = ["Dice", "dice"]

EXPRESSIONS = Limit("rolls side by side", 20, "Compare fewer at a time.")
TRIES = Limit("tries in --times", 10**15, "Give a smaller --times.")


def dice(
    expr: str | int,
    /,
    *more: str | int,
    event: str | int | None = None,
    times: Number | None = None,
    versus: str | int | None = None,
    dialect: str | None = None,
    depth: Number | None = None,
) -> Dice:
    """The distribution of a roll, or of several side by side.

    `event` asks for a chance, `times` for the chance of it at least once in so many tries, and
    `versus` for the chance to beat another roll. `depth` ends explosions after so many rounds.

    >>> dice("4d6kh3", event="==18").chance.exact
    Fraction(7, 432)
    """
    EXPRESSIONS.check(1 + len(more))
    if any(part in ("+", "-", "*", "/") for part in more if isinstance(part, str)):
        raise InputError("A roll was given in pieces. Put it in quotes, as in '2d6 + 3'.")
    spelling = OURS if dialect is None else DIALECTS[one_of(dialect, "dialect", DIALECTS)]
    tries = None if times is None else read_count(times, "the number of tries", least=1, most=TRIES)
    rounds = None if depth is None else read_count(depth, "the depth", most=DEPTH)
    test = None if event is None else read_event(_text(event, "An event"))
    parser(spelling)
    import_module("flint")
    start = time.perf_counter()

    def read(text: object) -> Roll:
        typed = _text(text, "A dice expression")
        reader = Reader(typed, spelling, rounds)
        node = reader.read()
        return Roll(" ".join(typed.split()), node, tuple(dict.fromkeys(reader.notes)))

    with metered():
        rolls = [read(text) for text in (expr, *more)]
        rival = None if versus is None else read(versus)
    results = tuple(answer(roll, test, tries, rival) for roll in rolls)
    seconds = time.perf_counter() - start
    return replace(results[0], expressions=results if more else (), seconds=seconds)


def _text(value: object, name: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, int) and abs(value) < 10**30:
        return str(value)
    raise InputError(f"{name} must be text, and {quoted(value)} is not. Write it in quotes.")
