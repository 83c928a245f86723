"""A spin as steps that each settle some wins: for the chance of every pay, and for the largest.

Pays are in the machine's units, before the free spins' multiplier.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import add, getitem
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis import line
from housemath._games.slots.analysis.effort import Effort
from housemath._games.slots.machine import Cells, Machine, Reel, Reels

State: TypeAlias = tuple[Any, ...]

_SCATTERS = 128  # More than a window holds, so that a pay and a count share one integer.


class Option(NamedTuple):
    """One way in which a step can go."""

    move: Any
    scatters: int
    ways: int


class _Pass:
    start: State
    steps: list[list[Option]]
    cost: int  # Of one `advance`.

    def advance(self, state: State, step: int, move: Any) -> tuple[State, int]:
        """The state after a move, and what the move settled."""
        raise NotImplementedError

    def hopes(self, state: State, step: int) -> NDArray[np.int64]:
        """For each option of a step, no less than can be won from it on."""
        raise NotImplementedError


class _LinePass(_Pass):
    """The state has a number for each line: its place in the automaton, or 0 once it is settled."""

    def __init__(self, machine: Machine, reels: Reels, effort: Effort) -> None:
        self._machine, self.cost = machine, 10 + len(machine.lines)
        self.start = (1,) * len(machine.lines)
        self._tabulate(reels, effort)
        self.steps = []
        for number, reel in enumerate(reels):
            if isinstance(reel, Cells):
                steps = [
                    [({row: f}, n) for f, n in reel.weights.items()] for row in range(machine.rows)
                ]
            else:
                codes = reel.tally(machine.rows, lambda row, face: face << 8 * row).items()
                steps = [
                    [(dict(enumerate(c.to_bytes(machine.rows, "little"))), n) for c, n in codes]
                ]
            effort.spend(4 * self.cost * sum(map(len, steps)))
            self.steps += [[self._option(number, *each) for each in step] for step in steps]
        self._read = [np.array([move[2] for move, _, _ in options]) for options in self.steps]
        self._gains = np.array(self._pays) + np.array(self._best)[np.array(self._next)]

    def _tabulate(self, reels: Reels, effort: Effort) -> None:
        machine = self._machine
        faces, unit = range(len(machine.symbols)), machine.unit()
        # The last of these tables is for a line that does not cross the cell in hand.
        self._next: list[list[int]] = [[0] for _ in faces]
        self._pays: list[list[int]] = [[0] for _ in faces]
        places = [(0, line.start(machine))]
        numbers = {places[0]: 1}
        for reel, state in places:
            effort.spend(100 * len(faces))
            for face in faces:
                after, number = line.step(machine, state, reel, face), 0
                if isinstance(after, line.Running):
                    number = numbers.setdefault((reel + 1, after), len(places) + 1)
                    places += [(reel + 1, after)] * (number > len(places))
                self._next[face].append(number)
                self._pays[face].append(int(after.pay * unit) if isinstance(after, line.Win) else 0)
        self._best, shown = [0] * (len(places) + 1), [reel.counts() for reel in reels]
        for (reel, _), number in reversed(numbers.items()):
            self._best[number] = max(
                self._pays[face][number] + self._best[self._next[face][number]]
                for face in shown[reel]
            )
        self._next.append(list(range(len(self._best))))
        self._pays.append([0] * len(self._best))

    def _option(self, reel: int, faces: dict[int, int], ways: int) -> Option:
        read = [faces.get(path[reel], -1) for path in self._machine.lines]
        move = [self._next[face] for face in read], [self._pays[face] for face in read], read
        return Option(move, list(faces.values()).count(self._machine.scatter), ways)

    def advance(self, state: State, step: int, move: Any) -> tuple[State, int]:
        return tuple(map(getitem, move[0], state)), sum(map(getitem, move[1], state))

    def hopes(self, state: State, step: int) -> NDArray[np.int64]:
        return np.asarray(self._gains[self._read[step], state].sum(axis=1))


class _WayPass(_Pass):
    """The state lists each symbol that still runs, with its ways and those without a wild."""

    def __init__(self, machine: Machine, reels: Reels, effort: Effort) -> None:
        self._machine, self.cost, unit = machine, 25, machine.unit()
        self._pays = [
            [
                (int(machine.pay(symbol, run) * unit), int(machine.pay(symbol, run, True) * unit))
                for run in range(machine.reels + 1)
            ]
            for symbol in range(len(machine.symbols))
        ]
        self.start = tuple((symbol, 1, 1) for symbol in machine.paying)
        self.steps = [list(self._options(reel, effort)) for reel in reels]
        self._fitting = [
            np.array([[count + wilds for count in own] for (own, wilds), _, _ in options])
            for options in self.steps
        ]
        # What one way that has come so far can still grow to.
        self._best = [[max(pays[-1]) for pays in self._pays]]
        for run, fitting in reversed(list(enumerate(self._fitting))):
            tallest = fitting.max(axis=0).tolist()[:-1]
            grown = zip(self._pays, tallest, self._best[0], strict=True)
            self._best.insert(0, [max(*pays[run], cells * best) for pays, cells, best in grown])

    def _options(self, reel: Reel, effort: Effort) -> Iterator[Option]:
        machine, size = self._machine, len(self._machine.symbols)
        if isinstance(reel, Cells):
            effort.spend(100 * math.comb(len(reel.weights) + machine.rows - 1, machine.rows))
        for code, ways in reel.tally(machine.rows, lambda _, face: 1 << 8 * face).items():
            own = code.to_bytes(
                size + 1, "little"
            )  # The last is 0, for a symbol that is not there.
            yield Option((own, own[machine.wild]), own[machine.scatter], ways)

    def advance(self, state: State, step: int, move: Any) -> tuple[State, int]:
        (own, wilds), running, paid = move, [], 0
        multiplies = self._machine.wild_multiplier != 1
        for symbol, ways, unhelped in state:
            if fitting := own[symbol] + wilds:
                running.append((symbol, ways * fitting, multiplies * unhelped * own[symbol]))
            else:
                paid += self._pay(step, symbol, ways, unhelped)
        if step + 1 == len(self.steps):
            return (), paid + sum(self._pay(step + 1, *run) for run in running)
        return tuple(running), paid

    def _pay(self, run: int, symbol: int, ways: int, unhelped: int) -> int:
        plain, helped = self._pays[symbol][run]
        return unhelped * plain + (ways - unhelped) * helped

    def hopes(self, state: State, step: int) -> NDArray[np.int64]:
        fitting = self._fitting[step][:, [symbol for symbol, _, _ in state]]
        going = np.array([ways * self._best[step + 1][s] for s, ways, _ in state], np.int64)
        ended = np.array([self._pay(step, *run) for run in state], np.int64)
        return np.asarray(np.where(fitting, fitting * going, ended).sum(axis=1))


def _pass(machine: Machine, reels: Reels, effort: Effort) -> _Pass:
    return (_LinePass if machine.lines else _WayPass)(machine, reels, effort)


def every_pay(machine: Machine, reels: Reels, effort: Effort) -> Counter[tuple[int, int]]:
    """The grids that give each pay, the scatter's included, and each award of free spins."""
    spin = _pass(machine, reels, effort)
    states: dict[State, dict[int, int]] = {spin.start: {0: 1}}
    for step, options in enumerate(spin.steps):
        effort.spend(len(states) * len(options) * spin.cost / 2)
        ahead: dict[State, dict[int, int]] = defaultdict(dict)
        for state, banked in effort.through(states.items()):
            endings: dict[tuple[State, int], int] = defaultdict(int)
            for move, scatters, ways in options:
                after, pay = spin.advance(state, step, move)
                endings[after, pay * _SCATTERS + scatters] += ways
            before = len(ahead)
            effort.spend(5 * len(endings) * len(banked))
            for (after, gain), ways in endings.items():
                sums = ahead[after]
                for total, count in banked.items():
                    sums[total + gain] = sums.get(total + gain, 0) + count * ways
            effort.spend((len(ahead) - before) * (spin.cost / 2 + 20))
        states = ahead
    unit = machine.unit()
    bonus = [int(pay * unit) for pay in machine.scatter_pays]
    grids: Counter[tuple[int, int]] = Counter()
    for total, count in (item for banked in states.values() for item in banked.items()):
        pay, scatters = divmod(total, _SCATTERS)
        grids[pay + bonus[scatters], machine.free_spins[scatters]] += count
    return grids


class Largest(NamedTuple):
    pay: Fraction  # Times the bet.
    proven: bool  # Otherwise the search was cut short, and there may be a larger one.


def largest(machine: Machine, reels: Reels, bonus: Sequence[Fraction], effort: Effort) -> Largest:
    """The most that one spin pays, with a `bonus` for its scatters, by branch and bound."""
    unit = machine.unit()
    search = _Search([pay * unit for pay in bonus], effort)
    try:
        search.run(_pass(machine, _contenders(machine, reels), effort))
    except Uncountable:
        return Largest(Fraction(search.best, unit), False)
    return Largest(Fraction(search.best, unit), True)


class _Search:
    def __init__(self, bonus: Sequence[Fraction], effort: Effort) -> None:
        self._bonus = [int(pay) if pay.denominator == 1 else pay for pay in bonus]
        self._effort = effort
        self._seen: dict[tuple[int, State, int], int] = {}
        self.best: int | Fraction = 0

    def run(self, spin: _Pass) -> None:
        self._scatters = [[option.scatters for option in options] for options in spin.steps]
        tallest = list(map(max, self._scatters))
        self._reach = [
            [max(self._bonus[k : k + sum(tallest[step:]) + 1]) for k in range(len(self._bonus))]
            for step in range(len(tallest) + 1)
        ]
        self._descend(spin, 0, spin.start, 0, 0)

    def _descend(self, spin: _Pass, step: int, state: State, banked: int, scatters: int) -> None:
        if step == len(spin.steps):
            self.best = max(self.best, banked + self._bonus[scatters])
            return
        self._effort.spend(spin.cost)
        if self._seen.get((step, state, scatters), -1) >= banked:
            return
        self._seen[step, state, scatters] = banked
        options, reach = spin.steps[step], self._reach[step + 1][scatters:]
        self._effort.spend(150 + 2 * spin.cost + len(options) * (1 + spin.cost / 20))
        hopes = spin.hopes(state, step).tolist()
        bounds = list(map(add, hopes, map(reach.__getitem__, self._scatters[step])))
        needed = self.best - banked
        worthy = [at for at, bound in enumerate(bounds) if bound > needed]
        for at in sorted(worthy, key=bounds.__getitem__, reverse=True):
            if banked + bounds[at] <= self.best:
                break
            after, pay = spin.advance(state, step, options[at].move)
            self._descend(spin, step + 1, after, banked + pay, scatters + options[at].scatters)


def _contenders(machine: Machine, reels: Reels) -> Reels:
    """The reels without the symbols that the largest win can do without."""
    rising = all(list(pays) == sorted(pays) for pays in machine.pays)
    if not (isinstance(reels[0], Cells) and rising and machine.wild_multiplier >= 1):
        return reels
    shown = [reel.counts().keys() for reel in reels]
    plain = sorted(set(range(len(machine.symbols))) - {machine.wild, machine.scatter})

    def outdone(symbol: int, rival: int) -> bool:
        mine, theirs = machine.pays[symbol], machine.pays[rival]
        return (
            (mine, symbol) < (theirs, rival)
            and all(a <= b for a, b in zip(mine, theirs, strict=True))
            and all(rival in faces for faces in shown if symbol in faces)
        )

    # With ways, two symbols can both pay through the same wilds, so neither is spare.
    spare = {s for s in plain if machine.lines and any(outdone(s, rival) for rival in plain)}
    return tuple(
        Cells(dict.fromkeys(faces - (set(plain) if machine.wild in faces else spare), 1))
        for faces in shown
    )
