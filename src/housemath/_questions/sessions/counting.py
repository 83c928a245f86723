"""A session counted over the states that it can reach."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from housemath._core.figure import Figure
from housemath._core.limits import Limit
from housemath._core.progress import progress
from housemath._engine.compiled.jit import compiled
from housemath._engine.laws import Uncountable
from housemath._questions.sessions import graph as graphs, lattice as lattices
from housemath._questions.sessions.fates import SHARES, Ends, Fan, Fate, marks, spread
from housemath._questions.sessions.graph import ALIVE, LOST, PLAYED, SIDE, WAGERED, WORK, Flow
from housemath._questions.sessions.plans import PLAYING, SHORT, TIME, end_at
from housemath._questions.sessions.terms import Terms, ratios

STATES = Limit("states of a session that are counted (more are simulated)", 4_000_000)
STEPS = Limit("steps in counting a session (more are simulated)", 2_000_000_000)
_FEW, _BRIEF = 60_000, 1_000_000  # Most sessions have no more states, and take no more steps.
_BETWEEN_LOOKS = 1_000_000  # Steps in one compiled call, so that Ctrl-C is prompt.
# Without a last round: the most entries in the equations, and in their factors.
_EQUATIONS, _BAND = 4_000_000, 20_000_000
_HOPELESS = 3  # A count that looks like taking so many times its steps is given up at once.
_HALVINGS = 50
_TOO_MANY = "This session can reach too many states to count"


class _NoRoom(Exception):
    """The states did not fit."""


def count(terms: Terms, pays: Mapping[Fraction, Fraction], steps: int = STEPS.most) -> Fate:
    """The fate of a session, from the chance of each pay. Raises `Uncountable`."""
    room = steps // 100 if terms.rounds else _EQUATIONS // max(len(pays), 8)
    small, large = (partial(_OnGraph, most=min(most, room)) for most in (_FEW, STATES.most))
    with suppress(_NoRoom, Uncountable):
        return small(terms, pays).fate(min(steps, _BRIEF))
    try:
        return _OnLattice(terms, pays).fate(steps)
    except _NoRoom:
        pass
    except Uncountable:
        steps //= 10  # A graph does better only if the balances lie far apart, and then by far.
    with suppress(_NoRoom):
        return large(terms, pays).fate(steps)
    raise Uncountable(_TOO_MANY)


def warm(terms: Terms) -> None:
    """Import and compile what counting these terms needs."""
    losing = {Fraction(0): Fraction(1)}
    counter = _OnGraph(terms, losing, 1)
    if terms.rounds is None:
        import scipy.sparse.linalg  # noqa: F401

        compiled(graphs.explore)(counter.rules, counter.graph)
    counter.advance(0)
    with suppress(_NoRoom):
        _OnLattice(replace(terms, bankroll=terms.base), losing).advance(0)


class _Counter(ABC):
    counters: Any
    sums: Any

    def __init__(self, terms: Terms, pays: Mapping[Fraction, Fraction]) -> None:
        self.scale, self.whole = terms.scale(math.lcm(*(pay.denominator for pay in pays)))
        self.rules, self.rounds = terms.rules(self.scale), terms.rounds or 0
        self.pays, self.chances = ratios(pays), np.array(list(map(float, pays.values())))

    @abstractmethod
    def advance(self, rounds: int) -> int:
        """Play some of these rounds. Returns how many; -1 without room."""

    @abstractmethod
    def _standing(self) -> tuple[Any, Any]:
        """The balances in rising order, and the chance of each end there if time ran out now."""

    def fate(self, steps: int) -> Fate:
        fan, played = [], 0
        with progress("Counting every state", self.rounds) as show:
            for mark in marks(self.rounds):
                while played < mark:
                    work, before = self.counters[WORK], self.sums[PLAYED]
                    if (done := self.advance(mark - played)) < 0:
                        raise _NoRoom
                    played += done
                    left = self._rounds_left(played, (self.sums[PLAYED] - before) / done)
                    ahead = (self.counters[WORK] - work) / done * left
                    if self.counters[WORK] > steps or ahead > _HOPELESS * steps:
                        raise Uncountable(_TOO_MANY)
                    show(done)
                fan.append((mark, self._quantiles()))
        return self._fate(tuple(fan))

    def _rounds_left(self, played: int, alive: float) -> float:
        """Until the last round, or until a share that dwindles at this pace is negligible."""
        halvings = -math.log2(alive) if alive > 0 else math.inf
        return min(self.rounds - played, played * _HALVINGS / max(halvings, 1e-9))

    def _quantiles(self) -> tuple[float, ...]:
        ticks, ended = self._standing()
        places = np.searchsorted(np.cumsum(sum(ended.T)), SHARES)
        return tuple((ticks[places] / self.scale).tolist())

    def _fate(self, fan: Fan) -> Fate:
        ticks, ended = self._standing()
        chances, sums, bankroll = ended.sum(axis=1), self.sums, self.rules.bankroll
        ticks, chances = ticks[chances > 0], chances[chances > 0]

        def figure(value: float) -> Figure:
            return Figure.of(float(value), lost=float(sums[LOST]))

        def share(value: float) -> Figure:
            return figure(min(value, 1.0))

        return Fate(
            ends=Ends(*map(share, ended.sum(axis=0))),
            ahead=share(chances[ticks > bankroll].sum()),
            mean_balance=figure(chances @ ticks / self.scale),
            mean_loss=figure(chances @ (bankroll - ticks) / self.scale),
            mean_wagered=figure(sums[WAGERED] / self.scale),
            mean_rounds=figure(sums[PLAYED]),
            **spread(ticks.tolist(), chances.tolist(), self.scale, Figure.of),
            _fan=fan,
            _tick=None if self.whole else Fraction(1, self.scale),
        )


class _OnLattice(_Counter):
    def __init__(self, terms: Terms, pays: Mapping[Fraction, Fraction]) -> None:
        super().__init__(terms, pays)
        playing = self.rounds and end_at(self.rules, self.rules.bankroll) == PLAYING
        if not (playing and (lattice := lattices.new_lattice(self.rules, self.pays, self.chances))):
            raise _NoRoom
        self.lattice, self.counters, self.sums = lattice, lattice.counters, lattice.sums

    def advance(self, rounds: int) -> int:
        return compiled(lattices.advance)(self.rules, self.lattice, rounds, _BETWEEN_LOOKS)

    def _standing(self) -> tuple[Any, Any]:
        lattice, side = self.lattice, self.counters[SIDE]
        ended = lattice.ended[: self.counters[lattices.REACH]].copy()
        for row, (low, high) in enumerate(lattice.span[side]):
            stored = lattice.mass[lattices.place(lattice, side, row, low) :][: high - low]
            ended[low:high, TIME] += lattice.factor[side, row] * stored
        return lattice.first + lattice.gap * np.arange(len(ended)), ended


class _OnGraph(_Counter):
    def __init__(self, terms: Terms, pays: Mapping[Fraction, Fraction], most: int) -> None:
        super().__init__(terms, pays)
        longest = len(terms.line) + self.rounds if terms.line else 1
        self.graph = graphs.new_graph(self.pays, self.chances, most, longest)
        self.flow: Flow = graphs.new_flow(self.graph)
        self.counters, self.sums = self.flow.counters, self.flow.sums
        if (first := compiled(graphs.enter)(self.rules, self.graph)) == graphs.FULL:
            raise _NoRoom
        if first < 0:
            self.flow.ended[~first] = 1
        else:
            self.flow.alive[0, 0], self.flow.mass[0, first] = first, 1
            self.flow.counters[ALIVE] = 1

    def advance(self, rounds: int) -> int:
        return compiled(graphs.advance)(self.rules, self.graph, self.flow, rounds, _BETWEEN_LOOKS)

    def fate(self, steps: int) -> Fate:
        return super().fate(steps) if self.rounds else self._endless()

    def _endless(self) -> Fate:
        """Solve for the mean number of visits to each state."""
        from scipy.sparse import coo_array, eye_array
        from scipy.sparse.linalg import splu

        graph, flow = self.graph, self.flow
        if not compiled(graphs.explore)(self.rules, graph):
            raise _NoRoom
        size = int(graph.states.size[0])
        playing, stuck = (np.flatnonzero(graph.known[:size] == side) for side in (True, False))
        moves = graph.moves[playing].ravel()
        origins = np.repeat(playing, len(graph.chances))
        chances, inside = np.tile(graph.chances, len(playing)), moves >= 0
        # In order of balance the equations lie in a band, which bounds the work.
        rank = np.argsort(np.argsort(graph.levels.words[graph.level[:size]]))
        rows, columns = rank[moves[inside]], rank[origins[inside]]
        if size * int(np.ptp(np.append(rows - columns, 0))) > _BAND:
            raise Uncountable(_TOO_MANY)
        matrix = eye_array(size) - coo_array((chances[inside], (rows, columns)), (size, size))
        factors = splu(matrix.tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0)
        visits = factors.solve(1.0 * (np.arange(size) == rank[0]))[rank]
        np.add.at(flow.ended, ~moves[~inside], (visits[origins] * chances)[~inside])
        flow.ended[4 * graph.level[stuck] + SHORT] = visits[stuck]
        flow.sums[WAGERED] = visits @ graph.stake[:size]
        flow.sums[PLAYED], flow.counters[ALIVE] = visits[playing].sum(), 0
        return self._fate(())

    def _standing(self) -> tuple[Any, Any]:
        graph, flow, side = self.graph, self.flow, self.flow.counters[SIDE]
        size, alive = graph.levels.size[0], flow.alive[side, : flow.counters[ALIVE]]
        ended = flow.ended[: 4 * size].reshape(size, 4).copy()
        ended[:, TIME] = np.bincount(graph.level[alive], flow.mass[side, alive], size)
        order = np.argsort(graph.levels.words[:size])
        return graph.levels.words[order], ended[order]
