"""The answer about a roll. It is also a distribution, which adds, compares and maps."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

from housemath._calculators.dice import reading, views
from housemath._calculators.dice.arithmetic import bounded
from housemath._calculators.dice.distribution import Distribution, Value
from housemath._calculators.dice.evaluate import decide, distribution, evaluate
from housemath._calculators.dice.events import read_event
from housemath._calculators.dice.grammar import OPERATIONS
from housemath._calculators.dice.notation import number_of
from housemath._calculators.dice.outcomes import Outcome, Outcomes
from housemath._calculators.dice.syntax import (
    Comparison,
    Condition,
    Constant,
    Counted,
    Group,
    Mapped,
    Node,
    Operation,
    Pool,
    Test,
)
from housemath._calculators.dice.work import metered
from housemath._core.chart import Chart
from housemath._core.errors import InputError, quoted
from housemath._core.figure import Figure
from housemath._core.numbers import Number
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block

Operand: TypeAlias = "Dice | int | float | Decimal | Fraction"
# Past this size, the chance over many tries is worked in doubles.
_EXACT_BITS = 100_000


@dataclass(frozen=True)
class Roll:
    """An expression as typed and as read. `links` counts Python's operations on endless rolls."""

    text: str
    node: Node
    notes: tuple[str, ...] = ()
    links: int = 0


@dataclass(frozen=True)
class Versus:
    """How the total compares with that of another roll."""

    expression: str
    reading: str
    win: Figure
    tie: Figure
    lose: Figure


@dataclass(frozen=True)
class Unlisted:
    """The rolls that were cut off: their chance, and their range where it has an end."""

    chance: Figure
    low: int | float | None
    high: int | float | None


def _operator(name: str, *, flipped: bool = False) -> Callable[[Any, Operand], "Dice"]:
    def method(self: "Dice", other: Operand) -> "Dice":
        if not isinstance(other, Dice | int | float | Decimal | Fraction):
            return NotImplemented
        return _combined(name, other, self) if flipped else _combined(name, self, other)

    return method


@dataclass(frozen=True, eq=False)
class Dice(Result):
    """A roll's distribution. In arithmetic, each use of it is a new, independent roll.

    >>> from housemath import dice
    >>> (dice("2d6") + 1 > dice("1d12")).chance.exact
    Fraction(7, 12)
    """

    expression: str
    reading: str
    notes: tuple[str, ...]
    mean: Figure
    sd: Figure
    median: int | float
    min: int | float | None
    max: int | float | None
    event: str | None
    chance: Figure | None
    times: int | None
    at_least_once: Figure | None
    versus: Versus | None
    distribution: Sequence[Outcome]
    unlisted: Unlisted | None
    _roll: Roll = field(repr=False)
    _table: Distribution = field(repr=False)
    # With several expressions: the answer for each, of which the fields above repeat the first.
    expressions: tuple["Dice", ...] = ()
    seconds: float = 0

    __add__, __radd__ = _operator("+"), _operator("+", flipped=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", flipped=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", flipped=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", flipped=True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", flipped=True)
    __mod__, __rmod__ = _operator("%"), _operator("%", flipped=True)
    __lt__, __le__, __gt__, __ge__ = map(_operator, ("<", "<=", ">", ">="))

    def __neg__(self) -> "Dice":
        return _derived("-({})", lambda node: Operation("-", (node,)), self)

    def __abs__(self) -> "Dice":
        return _derived("abs({})", lambda node: Operation("abs", (node,)), self)

    def __eq__(self, other: object) -> bool:
        """Whether two results have the same distribution. For a tie, see `equals`."""
        if isinstance(other, int | float | Decimal | Fraction):
            raise TypeError(f"A roll is no single number. For the chance, use .equals({other}).")
        return isinstance(other, Dice) and self._table == other._table

    def __hash__(self) -> int:
        return hash(self._table)

    def __bool__(self) -> bool:
        raise TypeError("A roll is neither true nor false. Read a comparison's .chance instead.")

    def equals(self, other: Operand) -> "Dice":
        """The comparison that holds when the two come to the same."""
        return _combined("==", self, other)

    def map(self, function: Callable[[Any], Number | bool]) -> "Dice":
        """The distribution of a function of the total, which must return a number or a bool."""

        def exact(value: Value) -> Value:
            found = function(value)
            return number_of(int(found) if isinstance(found, bool) else found)

        return _derived("f({})", lambda node: Mapped(exact, node), self)

    def chance_of(self, event: str | int) -> Figure:
        """The chance of an event, such as `">=15"`."""
        chance = answer(_operand(self), read_event(str(event))).chance
        assert chance
        return chance

    def _view(self) -> list[Block]:
        return views.blocks(self.expressions or (self,))

    def _rows(self) -> Rows:
        return views.rows(self.expressions or (self,))

    def _chart(self) -> Chart:
        return views.plot(self.expressions or (self,))


def answer(
    roll: Roll, event: Condition | None = None, times: int | None = None, rival: Roll | None = None
) -> Dice:
    start = time.perf_counter()
    asked = reading.condition(event) if event else None
    with metered():
        table, digits = distribution(roll.node)
        bounded(table)
        versus = _versus(_settled(roll, table).node, rival) if rival else None
        if event is None and _yes_or_no(roll.node, table):
            event, asked = Test("==", 1), "success"
        chance = _chance(roll.node, table, event, digits) if event else None
    if times is not None and chance is None:
        raise InputError(
            f"--times needs something to happen, and {quoted(roll.text)} has no event. "
            + " ".join(roll.notes or ['Add one, such as --event ">=15".'])
        )
    mean, square = table.moments or table.known_moments
    lost = None if table.moments else table.lost / table.total
    variance = max(Fraction(0), square - mean * mean)
    low, high = table.span  # Where a tail sets an end, that is only a bound.
    return Dice(
        expression=roll.text,
        reading=reading.sentence(roll.node),
        notes=(*roll.notes, *(rival.notes if rival else ())),
        mean=Figure.of(mean if table.moments else float(mean), lost=lost),
        sd=Figure.root(variance) if table.moments else Figure.of(math.sqrt(variance), lost=lost),
        median=_median(table),
        min=_shown(low) if low in table.ways else None,
        max=_shown(high) if high in table.ways else None,
        event=asked,
        chance=chance,
        times=times,
        at_least_once=_at_least_once(chance, times) if chance and times is not None else None,
        versus=versus,
        distribution=Outcomes(table),
        unlisted=_unlisted(table),
        _roll=roll,
        _table=table,
        seconds=time.perf_counter() - start,
    )


def _yes_or_no(node: Node, table: Distribution) -> bool:
    """Whether a roll is its own event: a comparison, or a count that is 0 or 1."""
    counts = isinstance(node, Pool | Group) and node.count is not None
    single = counts and table.span[0] >= 0 and table.span[1] == 1
    return single or isinstance(node, Comparison)


def _chance(node: Node, table: Distribution, event: Condition, digits: int) -> Figure:
    verdict = decide(table, lambda more: evaluate(node, more), event, digits)
    chance = verdict.share(verdict.ways.get(1, 0))
    return Figure.of(float(chance) if verdict.lost else chance, lost=verdict.lost / verdict.total)


def _versus(node: Node, rival: Roll) -> Versus:
    lead = Operation("-", (node, rival.node))
    table, digits = distribution(lead)
    chances = (_chance(lead, table, Test(sign, 0), digits) for sign in (">", "==", "<"))
    return Versus(rival.text, reading.sentence(rival.node), *chances)


def _at_least_once(chance: Figure, times: int) -> Figure:
    exact = chance.exact
    if exact is not None and (
        exact in (0, 1) or exact.denominator.bit_length() * times < _EXACT_BITS
    ):
        return Figure.of(1 - (1 - exact) ** times)
    value = -math.expm1(times * math.log1p(-chance.value)) if chance.value < 1 else 1.0
    return Figure.of(value, lost=chance.lost and min(1, chance.lost * times))


def _median(table: Distribution) -> int | float:
    below = table.lost if table.tail and table.tail[1] < math.inf else 0
    rising = zip(table.ways, accumulate(table.ways.values()), strict=True)
    value = next(value for value, ways in rising if 2 * (below + ways) >= table.total)
    return value if isinstance(value, int) else float(value)


def _shown(bound: Value | float) -> int | float | None:
    if isinstance(bound, float):
        return None
    return int(bound) if bound.denominator == 1 else float(bound)


def _unlisted(table: Distribution) -> Unlisted | None:
    if not table.tail:
        return None
    return Unlisted(Figure.of(table.share(table.lost)), *map(_shown, table.tail))


def _settled(roll: Roll, table: Distribution) -> Roll:
    """A roll that need not be counted again, unless its explosions must be followed further."""
    return roll if table.tail else Roll(roll.text, Counted(table, roll.text))


def _operand(value: Operand) -> Roll:
    if not isinstance(value, Dice):
        return Roll(str(number := number_of(value)), Constant(number))
    if value.expressions:
        raise InputError("This result holds several rolls. Pick one, as in result.expressions[0].")
    return _settled(value._roll, value._table)


def _derived(form: str, build: Callable[..., Node], *operands: Operand) -> Dice:
    rolls = [_operand(operand) for operand in operands]
    links = 1 + max(roll.links for roll in rolls)
    OPERATIONS.check(links)
    texts = (roll.text if len(roll.text) < 200 else "..." for roll in rolls)
    if form[0] == "{":
        texts = (text if text.isalnum() else f"({text})" for text in texts)
    return answer(Roll(form.format(*texts), build(*(roll.node for roll in rolls)), links=links))


def _combined(name: str, left: Operand, right: Operand) -> Dice:
    if name[0] in "<>=":
        return _derived(f"({{}}){name}({{}})", lambda a, b: Comparison(name, a, b), left, right)
    return _derived(f"{{}}{name}{{}}", lambda a, b: Operation(name, (a, b)), left, right)
