"""Every win that a mode can make, and the unit in which all of a machine's pays are whole."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from housemath._games.slots.machine import (
    Evaluation,
    Machine,
    Mode,
    Pay,
    PayEntry,
    Prize,
    Scatter,
    Stack,
)
from housemath._games.slots.tiles import wild_scale

WinKind: TypeAlias = Evaluation | Literal["scatter", "stack", "hold_and_spin"]


class Win(NamedTuple):
    """One entry of the pay table. Its `pay` is times the total bet, and 0 if it wins a prize."""

    kind: WinKind
    name: str
    size: int  # The length of the run, or the count.
    pay: Fraction
    prize: Prize | None = None
    with_wild: bool = False  # A wild's multiplier is in the pay.
    free_spins: int = 0

    @property
    def is_win(self) -> bool:
        return bool(self.pay or self.prize or self.free_spins)

    def mean(self) -> Fraction:
        return self.prize.mean() if self.prize else self.pay


def win_of(kind: WinKind, name: str, size: int, pay: Pay, multiplier: Fraction | int = 1) -> Win:
    """`multiplier` is that of the wilds in the win, which never changes a prize."""
    if isinstance(pay, Prize):
        return Win(kind, name, size, Fraction(0), pay)
    return Win(kind, name, size, pay * multiplier, with_wild=multiplier != 1)


def scatter_wins(scatter: Scatter) -> list[Win]:
    """By count."""
    return [
        win_of("scatter", scatter.name, count, pay)._replace(free_spins=scatter.free_spins[count])
        for count, pay in enumerate(scatter.pays)
    ]


def stack_wins(stack: Stack, names: tuple[str, ...]) -> list[Win]:
    """By count."""
    return [win_of("stack", names[stack.symbol], n, pay) for n, pay in enumerate(stack.pays)]


def prizes_of(mode: Mode) -> list[Prize]:
    """In the order in which they are drawn. One name comes twice if it is won in two units."""
    return list(dict.fromkeys(pay for pay in _pays(mode) if isinstance(pay, Prize)))


def unit_of(machine: Machine) -> int:
    """The number of *units* in the total bet. Any pay, however multiplied, is whole in them."""
    return math.lcm((machine.cap or Fraction(1)).denominator, *map(_unit_of_mode, machine.modes))


def _pays(mode: Mode) -> Iterator[Pay]:
    tables: list[PayEntry | Stack | Scatter] = [*mode.entries, *mode.stacks, *mode.scatters]
    return (pay for table in tables for pay in table.pays)


def _unit_of_mode(mode: Mode) -> int:
    scales = [wild_scale(mode), mode.multiplier.denominator]
    scales += (each.value.denominator for each in mode.multiplier_symbols)
    if mode.cascade:
        scales.append(math.lcm(*(each.denominator for each in mode.cascade.multipliers)))
    multiplied = math.lcm(*(pay.denominator for pay in _pays(mode) if isinstance(pay, Fraction)))
    fixed = [prize.value.denominator for prize in prizes_of(mode)]
    if mode.hold:
        fixed += mode.hold.value.denominator, mode.hold.full.denominator
    return math.lcm(multiplied * math.prod(scales), *fixed)
