"""One line as an automaton that reads a symbol from each reel, and its paths as patterns."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from housemath._games.slots.machine import Machine


class Win(NamedTuple):
    pay: Fraction  # Times the total bet.
    symbol: int
    run: int
    helped: bool  # The wild's multiplier applies.


class Running(NamedTuple):
    """A line that is still open. `floor` is the win that its leading wilds made by themselves."""

    symbol: int
    helped: bool
    floor: Win


class Pattern(NamedTuple):
    """The symbols that each reel may show, up to the one that settles the line."""

    win: Win
    fits: tuple[frozenset[int], ...]


LOST = Win(Fraction(0), 0, 0, False)
State: TypeAlias = Running | Win


def start(machine: Machine) -> Running:
    return Running(machine.wild, False, LOST)


def step(machine: Machine, state: Running, reel: int, face: int) -> State:
    """What a line becomes when `reel` shows `face`. After the last reel it is a `Win`."""
    wild, multiplies = machine.wild, machine.wild_multiplier != 1
    symbol, helped, floor = state
    if symbol == wild and face != wild:
        floor = _of_wilds(machine, reel, but=face)
        if not machine.pays[face][-1]:
            return floor
        symbol, helped = face, multiplies and reel > 0
    elif face not in (symbol, wild):
        return _better(floor, _win(machine, symbol, reel, helped))
    elif face == wild != symbol:
        helped = multiplies
    run = reel + 1
    if run < machine.reels:
        return Running(symbol, helped, floor)
    if symbol == wild:
        return _of_wilds(machine, run, but=None)
    return _better(floor, _win(machine, symbol, run, helped))


def patterns(machine: Machine) -> list[Pattern]:
    """Every way in which a line wins. No two of them hold at once."""
    faces = range(len(machine.symbols))

    def follow(state: Running, fits: tuple[frozenset[int], ...]) -> Iterator[Pattern]:
        ahead: dict[State, set[int]] = defaultdict(set)
        for face in faces:
            ahead[step(machine, state, len(fits), face)].add(face)
        for after, group in ahead.items():
            if isinstance(after, Running):
                yield from follow(after, (*fits, frozenset(group)))
            elif after.pay:
                yield Pattern(after, (*fits, frozenset(group)))

    return list(follow(start(machine), ()))


def _win(machine: Machine, symbol: int, run: int, helped: bool) -> Win:
    if not machine.pays[symbol][run]:
        return LOST
    return Win(machine.pay(symbol, run, helped), symbol, run, helped and symbol != machine.wild)


def _better(first: Win, second: Win) -> Win:
    return max(first, second, key=lambda win: (win.pay, -win.symbol))


def _of_wilds(machine: Machine, run: int, but: int | None) -> Win:
    """The best that a run of wilds can stand for."""
    best = LOST
    for symbol in range(len(machine.symbols)):
        if symbol != but:
            best = _better(best, _win(machine, symbol, run, machine.wild_multiplier != 1))
    return best
