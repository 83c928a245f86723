"""Three ways to carry a `PullChain`'s distribution through many pulls.

- `exact_steps` goes pull by pull, with integer weights over a common denominator.
- `ChainPowers` uses exponentiation by squaring, in decimals. It reaches any number of pulls, but
  suits only a chain with few states, which means one without pity.
- `float_steps` goes pull by pull, as a sparse matrix product in doubles. Only it needs NumPy.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, partial
from itertools import count
from typing import Any, TypeAlias, TypeVar

from housemath._calculators.pulls.markov_chain import (
    CAP_REACHED,
    NEGLIGIBLE,
    Position,
    PullChain,
    PullState,
)

Weight = TypeVar("Weight", int, Decimal)
_Weights: TypeAlias = Mapping[Position, Weight]
_Chances: TypeAlias = _Weights[Decimal]

# In doubles, 1 - rate would lose the digits of a rare drop, and a long run would show it.
HIGH_PRECISION = Context(prec=57, Emin=-(10**8), Emax=10**8)
_PRUNE_ABOVE = 200  # A distribution with more positions than this drops the negligible ones.


def to_decimal(number: Fraction) -> Decimal:
    return Decimal(number.numerator) / number.denominator


def _multiply(
    weights: _Weights[Weight], transitions: Callable[[PullState], _Weights[Weight]], cap: int
) -> _Weights[Weight]:
    """A distribution times a transition matrix, whose rows are given by a function."""
    after: dict[Position, Any] = defaultdict(int)
    capped = CAP_REACHED, cap
    for (state, copies), weight in weights.items():
        for (end, gain), chance in transitions(state).items():
            after[(end, copies + gain) if copies + gain < cap else capped] += weight * chance
    return after


def _sum_by_copies(weights: _Weights[Weight], cap: int) -> list[Weight]:
    sums: list[Any] = [0] * (cap + 1)
    for (_, copies), weight in weights.items():
        sums[copies] += weight
    return sums


def exact_steps(chain: PullChain) -> Iterator[tuple[list[int], int]]:
    """After 0, 1, 2, ... pulls: the weight of each number of copies, and the total weight."""
    weights: _Weights[int] = {(chain.start, 0): 1}
    total = 1
    for pulls in count():
        yield _sum_by_copies(weights, chain.cap), total
        slot = chain.slot_after(pulls)
        rows = {state: chain.transitions(state, slot) for state in {state for state, _ in weights}}
        scale = math.lcm(*{chance.denominator for row in rows.values() for chance in row.values()})
        whole_rows = {
            state: {end: p.numerator * (scale // p.denominator) for end, p in row.items()}
            for state, row in rows.items()
        }
        weights, total = _multiply(weights, whole_rows.__getitem__, chain.cap), total * scale
        if chain.banner.box:  # A box's factorials cancel, which keeps the numbers short.
            common = math.gcd(*weights.values())
            weights = {position: weight // common for position, weight in weights.items()}
            total //= common


class ChainPowers:
    """The transitions over 1, 2, 4, ... whole cycles of slots. Use it under `HIGH_PRECISION`."""

    def __init__(self, chain: PullChain) -> None:
        self._chain, self._period = chain.approximate(), chain.banner.period
        self._start: _Chances = {(chain.start, 0): Decimal(1)}
        self._pull, self._power = cache(self._pull_row), cache(self._power_row)

    def after(self, pulls: int) -> list[Decimal]:
        """The chance of each number of copies after this many pulls."""
        cycles, rest = divmod(pulls, self._period)
        chances = self._start
        for level in range(cycles.bit_length()):
            if cycles >> level & 1:
                chances = self._apply(chances, partial(self._power, level))
        return _sum_by_copies(self._apply_pulls(chances, rest), self._chain.cap)

    def fewest_pulls(self, want: Fraction) -> int:
        """The fewest pulls that reach the cap with this chance, found by binary lifting."""
        # The tolerance, far below any digit shown, keeps an exact tie from rounding either way.
        goal = to_decimal(want) - Decimal("1e-32")

        def too_few(chances: _Chances) -> bool:
            return chances.get((CAP_REACHED, self._chain.cap), 0) < goal

        chances, pulls = self._start, 0
        top = next(level for level in count() if not too_few(self._power(level, self._chain.start)))
        for level in reversed(range(top)):
            if too_few(ahead := self._apply(chances, partial(self._power, level))):
                chances, pulls = ahead, pulls + (self._period << level)
        while too_few(chances):
            chances = self._apply(chances, partial(self._pull, self._chain.slot_after(pulls)))
            pulls += 1
        return pulls

    def _pull_row(self, slot: int, state: PullState) -> _Chances:
        return {end: to_decimal(p) for end, p in self._chain.transitions(state, slot).items()}

    def _power_row(self, level: int, state: PullState) -> _Chances:
        """The transitions from a state over 2**level cycles."""
        if level == 0:
            return self._apply_pulls({(state, 0): Decimal(1)}, self._period)
        return self._apply(self._power(level - 1, state), partial(self._power, level - 1))

    def _apply_pulls(self, chances: _Chances, pulls: int) -> _Chances:
        for slot in self._chain.slots[:pulls]:
            chances = self._apply(chances, partial(self._pull, slot))
        return chances

    def _apply(self, chances: _Chances, transitions: Callable[[PullState], _Chances]) -> _Chances:
        after = _multiply(chances, transitions, self._chain.cap)
        threshold = Decimal(NEGLIGIBLE if len(after) > _PRUNE_ABOVE else 0)
        return {position: chance for position, chance in after.items() if chance > threshold}


def float_steps(chain: PullChain) -> Iterator[Any]:
    """After 0, 1, 2, ... pulls: the chances as an array indexed by [copies, state]."""
    import numpy as np

    chain = chain.approximate()
    states, column_of, cap = [chain.start], {chain.start: 0}, chain.cap
    edges: dict[int, list[tuple[int, int, int, float]]] = {slot: [] for slot in set(chain.slots)}
    for state in states:  # A breadth-first search: the list grows as states are found.
        for slot, slot_edges in edges.items():
            for (end, gain), chance in chain.transitions(state, slot).items():
                if end != CAP_REACHED and end not in column_of:
                    column_of[end] = len(states)
                    states.append(end)
                slot_edges.append((column_of[state], column_of.get(end, 0), gain, float(chance)))
    # Each slot's matrix is in coordinate form, over the flat index copies * width + column.
    width, copies = len(states), np.arange(cap)[:, None]
    capped = cap * width  # The flat index of `CAP_REACHED`: the first column of the last row.
    matrices = {}
    for slot, slot_edges in edges.items():
        sources, ends, gains, chances = map(np.array, zip(*slot_edges, strict=True))
        ends = np.minimum((copies + gains) * width + ends, capped)
        matrices[slot] = (copies * width + sources).ravel(), ends.ravel(), np.tile(chances, cap)
    vector: Any = np.zeros(capped + width)
    vector[0] = 1
    for pulls in count():
        yield vector.reshape(cap + 1, width)
        sources, ends, chances = matrices[chain.slot_after(pulls)]
        after = np.bincount(ends, vector.take(sources) * chances, len(vector))
        after[capped] += vector[capped]
        vector = after
