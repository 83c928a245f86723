"""One spin as a state machine, for `distribution.py` to sum over and `largest_win.py` to search.

Each *step* reveals a reel, or one cell where weighted cells pay by lines. A *move* is one thing
that a step can show. The *state* holds the runs that go on, and a run is paid when it ends. Pays
are in units, without the scatter's pay and the free spins' multiplier.
"""

import math
from collections.abc import Iterator
from operator import getitem
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.line_automaton import OpenLine, Win, next_state
from housemath._games.slots.machine import Cells, Machine, Reel, Reels

State: TypeAlias = tuple[Any, ...]


class Move(NamedTuple):
    effect: Any  # What `advance` needs to know of the symbols shown.
    scatters: int
    weight: int


class SpinSteps(Protocol):
    start: State
    steps: list[list[Move]]
    cost: int  # What one `advance` takes of the work budget.

    def advance(self, state: State, step: int, effect: Any) -> tuple[State, int]:
        """The state after a move, and the pay of the runs that it ends."""

    def upper_bounds(self, state: State, step: int) -> NDArray[np.int64]:
        """For each move of a step, a bound on what it and all later steps can pay."""


def spin_steps(machine: Machine, reels: Reels, budget: WorkBudget) -> SpinSteps:
    return (_LineSteps if machine.lines else _WaySteps)(machine, reels, budget)


class _LineSteps:
    """The state has a number for each line: its state in the automaton, or 0 once it is paid."""

    def __init__(self, machine: Machine, reels: Reels, budget: WorkBudget) -> None:
        self._machine, self.cost = machine, 10 + len(machine.lines)
        self.start: State = (1,) * len(machine.lines)
        self._tabulate_automaton(reels, budget)
        self.steps: list[list[Move]] = []
        for number, reel in enumerate(reels):
            if isinstance(reel, Cells):
                weights = reel.weights.items()
                steps = [[({row: s}, n) for s, n in weights] for row in range(machine.rows)]
            else:
                steps = [[(dict(enumerate(w)), n) for w, n in reel.windows(machine.rows).items()]]
            budget.spend(4 * self.cost * sum(map(len, steps)))
            self.steps += [[self._move(number, *shown) for shown in step] for step in steps]
        self._symbols_read = [np.array([move.effect[2] for move in step]) for step in self.steps]

    def _tabulate_automaton(self, reels: Reels, budget: WorkBudget) -> None:
        """Number the automaton's states breadth first, and fill tables by [symbol][state]."""
        machine = self._machine
        symbols, unit = range(len(machine.symbols)), machine.unit()
        self._next: list[list[int]] = [[0] for _ in symbols]
        self._pays: list[list[int]] = [[0] for _ in symbols]
        queue = [(0, OpenLine(machine.wild))]
        numbers = {queue[0]: 1}
        for reel, state in queue:
            budget.spend(100 * len(symbols))
            for symbol in symbols:
                after, number = next_state(machine, state, reel, symbol), 0
                if isinstance(after, OpenLine):
                    number = numbers.setdefault((reel + 1, after), len(queue) + 1)
                    if number > len(queue):
                        queue.append((reel + 1, after))
                self._next[symbol].append(number)
                self._pays[symbol].append(int(after.pay * unit) if isinstance(after, Win) else 0)
        # The most that one line can still win from each state, from the last reel backwards.
        best, on_reel = [0] * (len(queue) + 1), [reel.counts() for reel in reels]
        for (reel, _), at in reversed(numbers.items()):
            best[at] = max(self._pays[s][at] + best[self._next[s][at]] for s in on_reel[reel])
        # Symbol -1 changes nothing. A line reads it when the step reveals none of its cells.
        self._next.append(list(range(len(best))))
        self._pays.append([0] * len(best))
        self._bounds = np.array(self._pays) + np.array(best)[np.array(self._next)]

    def _move(self, reel: int, by_row: dict[int, int], weight: int) -> Move:
        """The effect has each line's row of `_next`, its row of `_pays`, and its symbol."""
        read = [by_row.get(line[reel], -1) for line in self._machine.lines]
        effect = [self._next[s] for s in read], [self._pays[s] for s in read], read
        return Move(effect, list(by_row.values()).count(self._machine.scatter), weight)

    def advance(self, state: State, step: int, effect: Any) -> tuple[State, int]:
        return tuple(map(getitem, effect[0], state)), sum(map(getitem, effect[1], state))

    def upper_bounds(self, state: State, step: int) -> NDArray[np.int64]:
        return np.asarray(self._bounds[self._symbols_read[step], state].sum(axis=1))


class _WaySteps:
    """The state lists (symbol, ways, ways without a wild) for each symbol whose run goes on."""

    def __init__(self, machine: Machine, reels: Reels, budget: WorkBudget) -> None:
        self._machine, self.cost, unit = machine, 25, machine.unit()
        pays = np.array([int(pay * unit) for pay in machine.all_pays()])
        self._pays: list[list[list[int]]] = pays.reshape(-1, machine.reels + 1, 2).tolist()
        self.start: State = tuple((symbol, 1, 1) for symbol in machine.paying)
        self.steps = [list(self._moves(reel, budget)) for reel in reels]
        # By [reel][move, symbol], the cells that show the symbol or a wild.
        self._matching = [
            np.array([[count + wilds for count in counts] for (counts, wilds), _, _ in moves])
            for moves in self.steps
        ]
        # By [run][symbol], the most that one way of that length can pay, if later reels extend it.
        self._best = [[max(pays[-1]) for pays in self._pays]]
        for run, matching in reversed(list(enumerate(self._matching))):
            by_symbol = zip(self._pays, matching.max(axis=0).tolist(), self._best[0], strict=False)
            self._best.insert(0, [max(*pays[run], cells * best) for pays, cells, best in by_symbol])

    def _moves(self, reel: Reel, budget: WorkBudget) -> Iterator[Move]:
        """The effect has the count of each symbol on the reel, and that of wilds."""
        machine = self._machine
        if isinstance(reel, Cells):
            budget.spend(100 * math.comb(len(reel.weights) + machine.rows - 1, machine.rows))
        # Each symbol is counted in its own byte. `NO_SYMBOL` indexes a spare last byte of 0.
        for packed, weight in reel.tally(machine.rows, lambda _, symbol: 1 << 8 * symbol).items():
            counts = packed.to_bytes(len(machine.symbols) + 1, "little")
            yield Move((counts, counts[machine.wild]), counts[machine.scatter], weight)

    def advance(self, state: State, step: int, effect: Any) -> tuple[State, int]:
        (counts, wilds), running, paid = effect, [], 0
        multiplies = self._machine.wild_multiplier != 1
        for symbol, ways, plain_ways in state:
            if matching := counts[symbol] + wilds:
                # Where a wild changes no pay, leaving out the plain ways merges states.
                plain_ways = plain_ways * counts[symbol] if multiplies else 0
                running.append((symbol, ways * matching, plain_ways))
            else:
                paid += self._pay(step, symbol, ways, plain_ways)
        if step + 1 == len(self.steps):
            return (), paid + sum(self._pay(step + 1, *run) for run in running)
        return tuple(running), paid

    def _pay(self, run: int, symbol: int, ways: int, plain_ways: int) -> int:
        plain_pay, wild_pay = self._pays[symbol][run]
        return plain_ways * plain_pay + (ways - plain_ways) * wild_pay

    def upper_bounds(self, state: State, step: int) -> NDArray[np.int64]:
        matching = self._matching[step][:, [symbol for symbol, _, _ in state]]
        if_extended = np.array([ways * self._best[step + 1][s] for s, ways, _ in state], np.int64)
        if_ended = np.array([self._pay(step, *run) for run in state], np.int64)
        return np.asarray(np.where(matching, matching * if_extended, if_ended).sum(axis=1))
