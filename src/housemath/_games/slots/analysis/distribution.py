"""The chance of every pay, which a cap and the bands of `outcomes` need. Pays are in units."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.moments import Array
from housemath._games.slots.analysis.spin_steps import State, spin_steps
from housemath._games.slots.machine import Machine, Reels

SpinWeights: TypeAlias = Counter[tuple[int, int]]  # By (pay, free spins awarded).

_SCATTER_BASE = 128  # More than any count of scatters, so `pay * base + scatters` holds both.
_CONVERGED = 1e-14


def spin_distribution(machine: Machine, reels: Reels, budget: WorkBudget) -> SpinWeights:
    """One spin's exact weights, with the scatter's pay, by a dynamic programme over its steps.

    Each state keeps the weight of every total so far, which packs a pay and a count of scatters.
    """
    spin = spin_steps(machine, reels, budget)
    states: dict[State, dict[int, int]] = {spin.start: {0: 1}}
    for step, moves in enumerate(spin.steps):
        budget.spend(len(states) * len(moves) * spin.cost / 2)
        next_states: dict[State, dict[int, int]] = defaultdict(dict)
        for state, totals in budget.iterate(states.items()):
            successors: dict[tuple[State, int], int] = defaultdict(int)
            for effect, scatters, weight in moves:
                after, pay = spin.advance(state, step, effect)
                successors[after, pay * _SCATTER_BASE + scatters] += weight
            size_before = len(next_states)
            budget.spend(5 * len(successors) * len(totals))
            for (after, gain), move_weight in successors.items():
                sums = next_states[after]
                for total, weight in totals.items():
                    sums[total + gain] = sums.get(total + gain, 0) + weight * move_weight
            budget.spend((len(next_states) - size_before) * (spin.cost / 2 + 20))
        states = next_states
    unit = machine.unit()
    scatter_pays = [int(pay * unit) for pay in machine.scatter_pays]
    weights: SpinWeights = Counter()
    for total, weight in (item for totals in states.values() for item in totals.items()):
        pay, scatters = divmod(total, _SCATTER_BASE)
        weights[pay + scatter_pays[scatters], machine.free_spins[scatters]] += weight
    return weights


def round_distribution(
    top: int, machine: Machine, base: SpinWeights, free: SpinWeights, budget: WorkBudget
) -> tuple[int, Array]:
    """A spacing, and the chance that a round pays each multiple of it under `top`, in doubles.

    Free spins are a branching process. The pay of one with all its retriggers has the generating
    function T(z) = sum of P(pay, award) z^pay T(z)^award. Fixed-point iteration from T = 0 adds
    one generation of retriggers at a time. An array holds the coefficients under `top`.
    """
    free = Counter({(int(pay * machine.multiplier), award): n for (pay, award), n in free.items()})
    spacing = math.gcd(*(pay for pay, _ in (*base, *free) if pay < top)) or top
    size = -(-top // spacing)  # Rounded up.
    budget.spend(20 * size * len({award for _, award in (*base, *free)}))
    base_pays, free_pays = _by_award(base, spacing, size), _by_award(free, spacing, size)
    one_spin = np.zeros(size)
    while True:
        previous, one_spin = one_spin, _with_free_spins(free_pays, one_spin, budget)
        if free_pays.keys() == {0} or abs(one_spin.sum() - previous.sum()) < _CONVERGED:
            return spacing, _with_free_spins(base_pays, one_spin, budget)


def _by_award(weights: SpinWeights, spacing: int, size: int) -> dict[int, Array]:
    chances: dict[int, Array] = defaultdict(lambda: np.zeros(size))
    cycle = weights.total()
    for (pay, award), weight in weights.items():
        if pay <= spacing * (size - 1):
            chances[award][pay // spacing] += weight / cycle
    return chances


def _with_free_spins(by_award: Mapping[int, Array], one_spin: Array, budget: WorkBudget) -> Array:
    """The sum of each award's polynomial times `one_spin ** award`, by repeated squaring."""
    total, squares = np.zeros(len(one_spin)), [one_spin]
    for award, chances in by_award.items():
        for bit in range(award.bit_length()):
            if bit == len(squares):
                squares.append(_multiply(squares[-1], squares[-1], budget))
            if award >> bit & 1:
                chances = _multiply(chances, squares[bit], budget)
        total += chances
    return total


def _multiply(left: Array, right: Array, budget: WorkBudget) -> Array:
    """The product of two polynomials by the fast Fourier transform, cut to their length."""
    length = 1 << (2 * len(left) - 1).bit_length()
    budget.spend(500 + length / 4)
    return np.fft.irfft(np.fft.rfft(left, length) * np.fft.rfft(right, length), length)[: len(left)]
