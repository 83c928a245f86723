"""What a round pays up to a cap, from the chance of every pay of one spin."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from housemath._games.slots.analysis.effort import Effort
from housemath._games.slots.analysis.moments import Array
from housemath._games.slots.machine import Machine

Grids: TypeAlias = Counter[tuple[int, int]]  # As `every_pay` counts them.

_SETTLED = 1e-14


def capped_spin(machine: Machine, grids: Grids) -> tuple[Fraction, Fraction]:
    """For one spin without its free spins, exactly."""
    unit, total = machine.unit(), grids.total()
    cap = int((machine.cap or 0) * unit)
    mean, square = (
        Fraction(
            sum(min(pay, cap) ** power * n for (pay, _), n in grids.items()), total * unit**power
        )
        for power in (1, 2)
    )
    return mean, square


def capped_round(machine: Machine, base: Grids, free: Grids, effort: Effort) -> tuple[float, float]:
    """With free spins, in doubles. Only totals under the cap need their own chance."""
    unit = machine.unit()
    cap = int((machine.cap or 0) * unit)
    step, chances = totals_under(cap, machine, base, free, effort)
    totals = np.arange(len(chances)) * (step / unit)
    top, over = cap / unit, max(0.0, 1 - float(chances.sum()))
    return float(chances @ totals) + over * top, float(chances @ totals**2) + over * top**2


def totals_under(
    top: int, machine: Machine, base: Grids, free: Grids, effort: Effort
) -> tuple[int, Array]:
    """A step, and the chance that a round pays each multiple of it under `top`, all in units.

    A free spin with all that it sets off has the law T = sum of P(pay, award) z^pay T^award.
    Each pass takes in one more generation of retriggers, until nothing moves.
    """
    scale = machine.multiplier
    richer = Counter({(int(pay * scale), award): n for (pay, award), n in free.items()})
    step = math.gcd(*(pay for pay, _ in (*base, *richer) if pay < top)) or top
    size = -(-top // step)
    effort.spend(20 * size * len({award for _, award in (*base, *richer)}))
    paid, won = _by_award(base, step, size), _by_award(richer, step, size)
    tree = np.zeros(size)
    while True:
        before, tree = tree, _with_awards(won, tree, effort)
        if won.keys() == {0} or abs(tree.sum() - before.sum()) < _SETTLED:
            return step, _with_awards(paid, tree, effort)


def _by_award(grids: Grids, step: int, size: int) -> dict[int, Array]:
    laws: dict[int, Array] = defaultdict(lambda: np.zeros(size))
    total = grids.total()
    for (pay, award), count in grids.items():
        if pay <= step * (size - 1):
            laws[award][pay // step] += count / total
    return laws


def _with_awards(laws: Mapping[int, Array], tree: Array, effort: Effort) -> Array:
    """The law of a spin's pay and of its free spins, each of which has the law `tree`."""
    total, squares = np.zeros(len(tree)), [tree]
    for award, law in laws.items():
        for place in range(award.bit_length()):
            if place == len(squares):
                squares.append(_times(squares[-1], squares[-1], effort))
            if award >> place & 1:
                law = _times(law, squares[place], effort)
        total += law
    return total


def _times(left: Array, right: Array, effort: Effort) -> Array:
    length = 1 << (2 * len(left) - 1).bit_length()
    effort.spend(500 + length / 4)
    return np.fft.irfft(np.fft.rfft(left, length) * np.fft.rfft(right, length), length)[: len(left)]
