"""How one line pays, as a finite automaton that reads the line's symbol on each reel in turn."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from housemath._games.slots.machine import Machine, Strip


class Win(NamedTuple):
    """What a line or a way pays. It is the automaton's final state."""

    pay: Fraction  # Times the total bet.
    symbol: int
    run: int
    with_wild: bool  # The wild's multiplier applies.


NO_WIN = Win(Fraction(0), 0, 0, False)


class OpenLine(NamedTuple):
    """The state of a line whose run goes on. It starts as `OpenLine(machine.wild)`."""

    symbol: int  # The wild, until another symbol is read.
    with_wild: bool = False
    wilds_win: Win = NO_WIN  # What the line's leading wilds pay by themselves.


# A path through the automaton: its win, and the symbols allowed on each reel that it reads.
Pattern: TypeAlias = tuple[Win, tuple[frozenset[int], ...]]


def next_state(machine: Machine, state: OpenLine, reel: int, shown: int) -> OpenLine | Win:
    """The state after `reel` shows a symbol. After the last reel it is always a `Win`."""
    wild, multiplies = machine.wild, machine.wild_multiplier != 1
    symbol, with_wild, wilds_win = state
    if symbol == wild and shown != wild:
        wilds_win = _wilds_win(machine, reel, excluding=shown)
        if not machine.pays[shown][-1]:  # A blank or the scatter starts no run.
            return wilds_win
        symbol, with_wild = shown, multiplies and reel > 0
    elif shown not in (symbol, wild):
        return _best(wilds_win, _win(machine, symbol, reel, with_wild))
    elif shown == wild != symbol:
        with_wild = multiplies
    run = reel + 1
    if run < machine.reels:
        return OpenLine(symbol, with_wild, wilds_win)
    if symbol == wild:
        return _wilds_win(machine, run, excluding=None)
    return _best(wilds_win, _win(machine, symbol, run, with_wild))


def winning_patterns(machine: Machine) -> list[Pattern]:
    """Every path to a win. The patterns are mutually exclusive."""
    # They do not depend on what the reels hold, so all the reels that tuning tries share them.
    return _patterns(machine._replace(base=(Strip(()),) * machine.reels, free=()))


@lru_cache(maxsize=4)
def _patterns(machine: Machine) -> list[Pattern]:
    def follow(state: OpenLine, allowed: tuple[frozenset[int], ...]) -> Iterator[Pattern]:
        transitions: dict[OpenLine | Win, set[int]] = defaultdict(set)
        for symbol in range(len(machine.symbols)):
            transitions[next_state(machine, state, len(allowed), symbol)].add(symbol)
        for after, symbols in transitions.items():
            if isinstance(after, OpenLine):
                yield from follow(after, (*allowed, frozenset(symbols)))
            elif after.pay:
                yield after, (*allowed, frozenset(symbols))

    return list(follow(OpenLine(machine.wild), ()))


def _win(machine: Machine, symbol: int, run: int, with_wild: bool) -> Win:
    if not machine.pays[symbol][run]:
        return NO_WIN
    with_wild = with_wild and symbol != machine.wild
    return Win(machine.pay(symbol, run, with_wild), symbol, run, with_wild)


def _best(*wins: Win) -> Win:
    """The symbol with the lower number wins a tie, as in the rule."""
    return max(wins, key=lambda win: (win.pay, -win.symbol))


def _wilds_win(machine: Machine, run: int, excluding: int | None) -> Win:
    """The best pay of leading wilds as any symbol but `excluding`, whose run has not ended."""
    symbols = (symbol for symbol in range(len(machine.symbols)) if symbol != excluding)
    return _best(NO_WIN, *(_win(machine, s, run, machine.wild_multiplier != 1) for s in symbols))
