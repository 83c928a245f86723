"""The textbook plans, each written as a user's own would be."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from housemath._questions.sessions.plan import LastRound, Plan

USUAL_LINE = tuple(map(Fraction, (1, 2, 3, 4)))


def flat(last: LastRound, memory: Any) -> float:
    return last.base


def martingale(last: LastRound, memory: Any) -> float:
    return 2 * last.stake if last.lost else last.base


def dalembert(last: LastRound, memory: Any) -> float:
    return last.stake + last.base if last.lost else max(last.stake - last.base, last.base)


def fibonacci(last: LastRound, memory: Any) -> float:
    """The memory holds the place in 1, 1, 2, 3, ..., which stops at the table maximum."""
    if last.won:
        memory[0] = max(memory[0] - 2, 0)
    elif _fibonacci_term(memory[0]) * last.base < last.table_max * (1 - 1e-14):
        memory[0] += 1
    return _fibonacci_term(memory[0]) * last.base


def _fibonacci_term(place: int) -> float:
    before, term = 0.0, 1.0
    for _ in range(place):
        before, term = term, before + term
    return term


def paroli(last: LastRound, memory: Any) -> float:
    """The memory counts the wins in a row, and the third starts again."""
    memory[0] = (memory[0] + 1) % 3 if last.won else 0
    return float(last.base * (1 << memory[0]))


def labouchere(last: LastRound, memory: Any) -> float:
    """The memory holds the line, in units. It is empty for the first line, which is `settings`."""
    size = len(memory) - len(last.settings) - 1
    if size == 0:
        size = _write_first_line(last, memory)
    if last.lost:
        memory[size] = round(last.placed / last.unit)
        return float((memory[0] + memory[size]) * last.unit)
    for place in range(size):  # Strike out both ends.
        memory[place] = memory[place + 1] if place < size - 2 else 0
    if size <= 2:
        line = last.settings
        return float(last.base * (line[0] + (line[len(line) - 1] if len(line) > 1 else 0)))
    return float((memory[0] + (memory[size - 3] if size > 3 else 0)) * last.unit)


def _write_first_line(last: LastRound, memory: Any) -> int:
    for place in range(len(last.settings)):
        memory[place] = round(last.settings[place] * last.base / last.unit)
    return len(last.settings)


def labouchere_with(line: Sequence[Fraction]) -> Plan:
    """`line` is in base stakes. Each stake is the sum of its ends, or its lone entry."""
    first, settings = line[0] + line[-1] * (len(line) > 1), tuple(map(float, line))
    room = len(line) + 1  # For the first line, and one more entry.
    return Plan(
        name="labouchere", rule=labouchere, memory=0, first=first, settings=settings, grows=room
    )


PLANS = {
    plan.name: plan
    for plan in (
        Plan(name="flat", rule=flat, memory=0),
        Plan(name="martingale", rule=martingale, memory=0),
        Plan(name="dalembert", rule=dalembert, memory=0),
        Plan(name="fibonacci", rule=fibonacci, memory=1),
        Plan(name="paroli", rule=paroli, memory=1),
        labouchere_with(USUAL_LINE),
    )
}
