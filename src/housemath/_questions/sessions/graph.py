"""The states that a session can reach, found as they are needed, and the flow of chance.

A state is the plan's memory followed by the balance. A level is a balance alone. A move leads to a
state, or as `~(4 * level + end)` to an end.
"""

from typing import Any, NamedTuple

import numpy as np

from housemath._questions.sessions.index import Index, new_index, number
from housemath._questions.sessions.plans import (
    CEILING,
    PLAYING,
    SHORT,
    SessionRules,
    end_at,
    next_stake,
    payout,
    start_plan,
    update_plan,
)

FULL = -(2**31)
ALIVE, WORK, SIDE = range(3)  # The counters of a flow,
WAGERED, PLAYED, LOST = range(3)  # and its sums.
# A state is left out when its chance, and its share of the mean balance, are below this.
_NEGLIGIBLE = 1e-24
_WORDS, _MOVES, _LEVELS = 28_000_000, 24_000_000, 1_000_000
_FINDING = 25  # Finding a move is as much work as following so many.


class Graph(NamedTuple):
    states: Index
    levels: Index
    level: Any  # Of each state.
    stake: Any  # Of each state; 0 where it ends short.
    known: Any  # Whether a state's moves have been found.
    moves: Any  # For each state and each pay.
    pays: Any
    chances: Any
    plan_state: Any


class Flow(NamedTuple):
    """`alive` lists the states that hold some `mass`. Each has two sides: this round, and next."""

    alive: Any
    mass: Any
    ended: Any  # For each level and end.
    counters: Any
    sums: Any


def new_graph(pays: Any, chances: Any, most: int, longest: int) -> Graph:
    """Room for at `most` so many states, whose memory is no more than `longest`."""
    most = min(most, _MOVES // len(pays))
    levels = min(most, _LEVELS)
    return Graph(
        states=new_index(most, min(_WORDS, most * (longest + 1))),
        levels=new_index(levels, levels),
        level=np.empty(most, np.int32),
        stake=np.empty(most, np.int64),
        known=np.zeros(most, np.bool_),
        moves=np.empty((most, len(pays)), np.int32),
        pays=pays,
        chances=chances,
        plan_state=np.empty(longest + 2, np.int64),
    )


def new_flow(graph: Graph) -> Flow:
    most = len(graph.level)
    return Flow(
        np.empty((2, most + 1), np.int32),
        np.zeros((2, most)),
        np.zeros(4 * len(graph.levels.words)),
        np.zeros(3, np.int64),
        np.zeros(3),
    )


def enter(rules: SessionRules, graph: Graph) -> int:
    """The move into the first state."""
    head, tail = start_plan(rules, graph.plan_state)
    return _move_to(rules, graph, head, tail, rules.bankroll)


def _move_to(rules: SessionRules, graph: Graph, head: int, tail: int, balance: int) -> int:
    graph.plan_state[tail] = balance
    level, end = number(graph.levels, graph.plan_state, tail, tail + 1), end_at(rules, balance)
    if level < 0 or balance >= CEILING:
        return FULL
    if end != PLAYING:
        return ~(4 * level + end)
    state = number(graph.states, graph.plan_state, head, tail + 1)
    if state < 0:
        return FULL
    graph.level[state] = level
    graph.stake[state] = next_stake(rules, graph.plan_state, head, tail, balance)
    return state


def _find_moves(rules: SessionRules, graph: Graph, state: int) -> bool:
    """False if there is no room for the states that they lead to."""
    start, stake = graph.states.starts[state], graph.stake[state]
    length = graph.states.starts[state + 1] - start - 1
    for row in range(len(graph.pays)):
        for place in range(length):
            graph.plan_state[place] = graph.states.words[start + place]
        left = graph.states.words[start + length] - stake
        paid = payout(rules, stake, graph.pays, row)
        head, tail = update_plan(rules, graph.plan_state, 0, length, stake, paid - stake)
        graph.moves[state, row] = _move_to(rules, graph, head, tail, left + paid)
        if graph.moves[state, row] == FULL:
            return False
    graph.known[state] = True
    return True


def explore(rules: SessionRules, graph: Graph) -> bool:
    """Find every state. False if there is no room."""
    state = 0
    while state < graph.states.size[0]:
        if graph.stake[state] and not _find_moves(rules, graph, state):
            return False
        state += 1
    return True


def advance(rules: SessionRules, graph: Graph, flow: Flow, rounds: int, work: int) -> int:
    """Play some rounds, or fewer once the `work` is done. Returns how many; -1 without room."""
    until = flow.counters[WORK] + work
    for played in range(rounds):
        if flow.counters[WORK] >= until:
            return played
        if not _round(rules, graph, flow):
            return -1
    return rounds


def negligible(rules: SessionRules, mass: float, balance: int, least: float) -> bool:
    return mass * max(balance, rules.bankroll) < least * rules.bankroll


def _round(rules: SessionRules, graph: Graph, flow: Flow) -> bool:
    now, rows = flow.counters[SIDE], len(graph.chances)
    after, reached, wagered, played = 1 - now, 0, 0.0, 0.0
    for place in range(flow.counters[ALIVE]):
        state = flow.alive[now, place]
        mass, stake = flow.mass[now, state], graph.stake[state]
        flow.mass[now, state] = 0.0
        if stake == 0:
            flow.ended[4 * graph.level[state] + SHORT] += mass
            continue
        if mass < _NEGLIGIBLE and negligible(
            rules, mass, graph.levels.words[graph.level[state]], _NEGLIGIBLE
        ):
            flow.sums[LOST] += mass
            continue
        if not graph.known[state]:
            flow.counters[WORK] += _FINDING * rows
            if not _find_moves(rules, graph, state):
                return False
        wagered, played = wagered + mass * stake, played + mass
        for row in range(rows):
            move, share = graph.moves[state, row], mass * graph.chances[row]
            if move < 0:
                flow.ended[~move] += share
            else:
                flow.alive[after, reached] = move
                reached += flow.mass[after, move] == 0.0 and share > 0.0
                flow.mass[after, move] += share
    flow.sums[WAGERED] += wagered
    flow.sums[PLAYED] += played
    flow.counters[WORK] += rows * flow.counters[ALIVE]
    flow.counters[ALIVE], flow.counters[SIDE] = reached, after
    return True
