"""A rough guess at the work in a round, so that a sample of rounds takes a few seconds."""

from fractions import Fraction

from housemath._games.slots.machine import Machine, Variant

_STEPS = 10**9  # Of compiled code.
_LONGEST = 1000  # The most free spins assumed for each one that is won.


def affordable_rounds(machine: Machine) -> int:
    """As a multiple of 2000."""
    steps = max(
        mode.rows * len(mode.reels) * len(machine.symbols) + 5 * len(mode.lines)
        for mode in machine.modes
    )
    won = machine.bought_spins or max(variant.mode.mean_award() for variant in machine.paid)
    spins = 1 + won * max(map(_spins_for_each, machine.free), default=0)
    return max(int(_STEPS / (steps * spins)) // 2000, 1) * 2000


def _spins_for_each(variant: Variant) -> Fraction:
    """Retriggers make a geometric series."""
    return 1 / max(1 - variant.mode.mean_award(), Fraction(1, variant.limit or _LONGEST))
