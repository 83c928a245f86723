"""Three ways to follow a machine through many pulls, each giving the chance of each count.

`exact_walk` counts in integers. `Leaps` doubles its stride, so a banner without pity goes any
distance. `array_walk` takes pity's many states a pull at a time, and alone needs NumPy.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache, partial
from itertools import count
from typing import Any, TypeAlias, TypeVar

from housemath._calculators.pulls.machine import ENOUGH, NEGLIGIBLE, Machine, Place, State

Weight = TypeVar("Weight", int, Decimal)
Spread: TypeAlias = dict[Place, Decimal]

_WIDE = 200  # A spread with more places than this sheds the negligible ones.


def many_digits() -> AbstractContextManager[Context]:
    """Decimals for long runs: in doubles, 1 - rate would lose the digits of a rare drop."""
    return localcontext(Context(prec=57, Emin=-(10**8), Emax=10**8))


def to_decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def advance(
    spread: Mapping[Place, Weight], moves: Callable[[State], Mapping[Place, Weight]], cap: int
) -> dict[Place, Weight]:
    """The weight of each place after one move from each place of a spread."""
    after: dict[Place, Any] = defaultdict(int)
    enough = ENOUGH, cap
    for (state, got), weight in spread.items():
        for (end, gain), chance in moves(state).items():
            after[(end, got + gain) if got + gain < cap else enough] += weight * chance
    return after


def by_count(spread: Mapping[Place, Weight], cap: int) -> list[Weight]:
    weights: list[Any] = [0] * (cap + 1)
    for (_, got), weight in spread.items():
        weights[got] += weight
    return weights


def exact_walk(machine: Machine) -> Iterator[tuple[list[int], int]]:
    """After 0, 1, 2, ... pulls: the ways to each count, and all the ways."""
    spread, total = {(machine.start, 0): 1}, 1
    for pulls in count():
        yield by_count(spread, machine.cap), total
        slot = machine.slot(pulls)
        rows = {state: machine.moves(state, slot) for state in {state for state, _ in spread}}
        scale = math.lcm(*{chance.denominator for row in rows.values() for chance in row.values()})
        ways = {
            state: {end: p.numerator * (scale // p.denominator) for end, p in row.items()}
            for state, row in rows.items()
        }
        spread, total = advance(spread, ways.__getitem__, machine.cap), total * scale
        if machine.banner.box:  # Its factorials cancel, which keeps the numbers short.
            common = math.gcd(*spread.values())
            spread = {place: weight // common for place, weight in spread.items()}
            total //= common


class Leaps:
    """Leaps of 1, 2, 4, ... cycles of slots. Use it within `many_digits`."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._period = machine.rough(), machine.banner.period
        self._start: Spread = {(machine.start, 0): Decimal(1)}
        self._pull, self._leap = cache(self._one_pull), cache(self._one_leap)

    def after(self, pulls: int) -> list[Decimal]:
        """The chance of each count after so many pulls."""
        cycles, rest = divmod(pulls, self._period)
        spread = self._start
        for level in range(cycles.bit_length()):
            if cycles >> level & 1:
                spread = self._advance(spread, partial(self._leap, level))
        return by_count(self._step(spread, rest), self._machine.cap)

    def fewest(self, want: Fraction) -> int:
        """The fewest pulls that reach the cap with this chance, which must be within reach."""
        # The allowance, far below any digit shown, keeps an exact tie from rounding either way.
        goal = to_decimal(want) - Decimal("1e-32")

        def short(spread: Spread) -> bool:
            return spread.get((ENOUGH, self._machine.cap), 0) < goal

        spread, pulls = self._start, 0
        top = next(level for level in count() if not short(self._leap(level, self._machine.start)))
        for level in reversed(range(top)):
            if short(ahead := self._advance(spread, partial(self._leap, level))):
                spread, pulls = ahead, pulls + (self._period << level)
        while short(spread):
            spread = self._advance(spread, partial(self._pull, self._machine.slot(pulls)))
            pulls += 1
        return pulls

    def _one_pull(self, slot: int, state: State) -> Spread:
        return {end: to_decimal(p) for end, p in self._machine.moves(state, slot).items()}

    def _one_leap(self, level: int, state: State) -> Spread:
        if level == 0:
            return self._step({(state, 0): Decimal(1)}, self._period)
        return self._advance(self._leap(level - 1, state), partial(self._leap, level - 1))

    def _step(self, spread: Spread, pulls: int) -> Spread:
        for slot in self._machine.slots[:pulls]:
            spread = self._advance(spread, partial(self._pull, slot))
        return spread

    def _advance(self, spread: Spread, moves: Callable[[State], Spread]) -> Spread:
        after = advance(spread, moves, self._machine.cap)
        least = Decimal(NEGLIGIBLE if len(after) > _WIDE else 0)
        return {place: chance for place, chance in after.items() if chance > least}


def array_walk(machine: Machine) -> Iterator[Any]:
    """After 0, 1, 2, ... pulls: the chances in doubles, a row a count and a column a state.

    The last row, for the cap, holds its chance in the first column.
    """
    import numpy as np

    machine = machine.rough()
    index, slots, cap = {machine.start: 0}, set(machine.slots), machine.cap
    edges: dict[int, list[tuple[int, int, int, float]]] = {slot: [] for slot in slots}
    states = [machine.start]
    for state in states:
        for slot in slots:
            for (end, gain), chance in machine.moves(state, slot).items():
                if end != ENOUGH and end not in index:
                    index[end] = len(states)
                    states.append(end)
                edges[slot].append((index[state], index.get(end, 0), gain, float(chance)))
    width, got = len(states), np.arange(cap)[:, None]
    enough = cap * width
    flat = {}
    for slot, found in edges.items():
        sources, ends, gains, chances = map(np.array, zip(*found, strict=True))
        ends = np.minimum((got + gains) * width + ends, enough)
        flat[slot] = (got * width + sources).ravel(), ends.ravel(), np.tile(chances, cap)
    spread: Any = np.zeros(enough + width)
    spread[0] = 1
    for pulls in count():
        yield spread.reshape(cap + 1, width)
        sources, ends, chances = flat[machine.slot(pulls)]
        after = np.bincount(ends, spread.take(sources) * chances, len(spread))
        after[enough] += spread[enough]
        spread = after
