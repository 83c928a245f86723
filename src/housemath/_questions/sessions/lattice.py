"""Many states at once: a row of evenly spaced balances for each memory of the plan.

Along a row the stake is the same, so a pay shifts the whole row, which a processor does quickly.
A row that one pay alone leads to is not even copied: it takes over the cells of the row before.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from housemath._questions.sessions.graph import ALIVE, LOST, PLAYED, SIDE, WAGERED, WORK, negligible
from housemath._questions.sessions.plans import (
    CEILING,
    LABOUCHERE,
    PLAYING,
    SHORT,
    SessionRules,
    end_at,
    next_stake,
    payout,
    start_plan,
    update_plan,
)

REACH = ALIVE  # This counter holds the number of cells up to the highest that was reached.
_MEMORIES, _MOVES, _CELLS, _WIDEST = 128, 5000, 12_000_000, 1_000_000
_BLOCK = 1024  # So many cells stay in the nearest cache while every pay moves them.
_NEGLIGIBLE = 1e-17  # More than on a graph, since these counts are the long ones.
_PER_STEP = 4  # Shifting so many cells counts as one step.


class Lattice(NamedTuple):
    """Cell i of a row is the balance `first + i * gap`. There are two sides, as in a flow.

    Its mass is the row's `factor` times `mass[home + offset + i]`.
    """

    first: int
    gap: int
    stake: Any  # Of each row.
    moves: Any  # For each row and each pay: the next row, and the shift in cells.
    heir: Any  # Of each row: a pay that alone leads to the next row, or -1.
    chances: Any
    mass: Any
    home: Any
    offset: Any
    factor: Any
    span: Any  # The cells of each row that may hold some mass, from and before.
    total: Any  # The mass of each row.
    ended: Any  # For each cell and end.
    counters: Any
    sums: Any


def new_lattice(rules: SessionRules, pays: Any, chances: Any) -> Lattice | None:
    """None where a stake depends on the balance, or the plan has too many memories."""
    if rules.all_in or rules.plan == LABOUCHERE:
        return None
    plan_state = [0]
    start_plan(rules, plan_state)
    memories, stakes, moves = plan_state.copy(), [], []
    for memory in memories:
        if len(memories) > min(_MEMORIES, _MOVES // len(pays)):
            return None
        stakes.append(stake := int(next_stake(rules, [memory], 0, 1, CEILING)))
        # Doubling must stop somewhere. Whoever can place a larger stake leaves the lattice.
        if stake > min(_WIDEST * rules.base + rules.bankroll, CEILING // _WIDEST):
            moves.append([(-1, 0)] * len(pays))
            continue
        moves.append([])
        for row in range(len(pays)):
            plan_state, gain = [memory], int(payout(rules, stake, pays, row)) - stake
            update_plan(rules, plan_state, 0, 1, stake, gain)
            memories += plan_state * (plan_state[0] not in memories)
            moves[-1].append((memories.index(plan_state[0]), gain))
    gap = math.gcd(*(gain for row in moves for _, gain in row)) or 1
    (start, first), rows = divmod(rules.bankroll, gap), len(memories)
    width = min(_CELLS // rows, _WIDEST, (CEILING - first) // gap)
    if start >= width:
        return None
    mass, span = np.zeros(2 * rows * width), np.zeros((2, rows, 2), np.int64)
    total, ways_in = np.zeros((2, rows)), Counter(to for row in moves for to, _ in row)
    mass[start], span[0, 0], total[0, 0] = 1, (start, start + 1), 1
    alone = ([pay for pay, (to, _) in enumerate(row) if ways_in[to] == 1] for row in moves)
    return Lattice(
        first=first,
        gap=gap,
        stake=np.array(stakes),
        moves=np.array(moves) // (1, gap),
        heir=np.array([max(pays, default=-1) for pays in alone]),
        chances=chances,
        mass=mass,
        home=width * np.arange(2 * rows).reshape(2, rows),
        offset=np.zeros((2, rows), np.int64),
        factor=np.ones((2, rows)),
        span=span,
        total=total,
        ended=np.zeros((width, 4)),
        counters=np.array([start + 1, 0, 0]),
        sums=np.zeros(3),
    )


def advance(rules: SessionRules, lattice: Lattice, rounds: int, work: int) -> int:
    """Play some rounds, or fewer once the `work` is done. Returns how many; -1 without room."""
    until = lattice.counters[WORK] + work
    for played in range(rounds):
        if lattice.counters[WORK] >= until:
            return played
        now = lattice.counters[SIDE]
        for row in range(len(lattice.stake)):
            _trim(rules, lattice, now, row)
            if not _shift(lattice, now, row):
                return -1
        for row in range(len(lattice.stake)):
            _settle(rules, lattice, 1 - now, row)
        lattice.counters[SIDE] = 1 - now
    return rounds


def place(lattice: Lattice, side: int, row: int, cell: int) -> int:
    """Where a cell of a row is stored in `mass`."""
    return int(lattice.home[side, row] + lattice.offset[side, row] + cell)


def _take(lattice: Lattice, side: int, row: int, top: int) -> float:
    """Remove the lowest cell of a row, or with `top` the highest, and return its mass."""
    at = place(lattice, side, row, lattice.span[side, row, top] - top)
    mass: float = lattice.mass[at] * lattice.factor[side, row]
    lattice.mass[at] = 0.0
    lattice.total[side, row] -= mass
    lattice.span[side, row, top] += 1 - 2 * top
    return mass


def _trim(rules: SessionRules, lattice: Lattice, side: int, row: int) -> None:
    """Take out those who are short of the stake, and the negligible at both ends."""
    for top in range(2):
        while lattice.span[side, row, 0] < lattice.span[side, row, 1]:
            cell = lattice.span[side, row, top] - top
            balance = lattice.first + cell * lattice.gap
            mass = lattice.mass[place(lattice, side, row, cell)] * lattice.factor[side, row]
            if balance < lattice.stake[row]:
                lattice.ended[cell, SHORT] += _take(lattice, side, row, top)
            elif negligible(rules, mass, balance, _NEGLIGIBLE):
                lattice.sums[LOST] += _take(lattice, side, row, top)
            else:
                break


def _settle(rules: SessionRules, lattice: Lattice, side: int, row: int) -> None:
    """Take out those who are broke, or at the goal."""
    for top in range(2):
        while lattice.span[side, row, 0] < lattice.span[side, row, 1]:
            cell = lattice.span[side, row, top] - top
            end = end_at(rules, lattice.first + cell * lattice.gap)
            if end == PLAYING:
                break
            lattice.ended[cell, end] += _take(lattice, side, row, top)


def _shift(lattice: Lattice, now: int, row: int) -> bool:
    """Play a round from every cell of a row. False if that leaves the lattice."""
    low, high, after = lattice.span[now, row, 0], lattice.span[now, row, 1], 1 - now
    total, pays = max(lattice.total[now, row], 0.0), len(lattice.chances)
    lattice.span[now, row, 0] = lattice.span[now, row, 1] = lattice.total[now, row] = 0
    copies = pays - (lattice.heir[row] >= 0)
    lattice.counters[WORK] += 1 + copies * (high - low) // _PER_STEP
    if low == high:
        return True
    lattice.sums[WAGERED] += total * lattice.stake[row]
    lattice.sums[PLAYED] += total
    for pay in range(pays):
        to, by = lattice.moves[row, pay, 0], lattice.moves[row, pay, 1]
        if to < 0 or high + by > len(lattice.ended):
            return False
        span = lattice.span[after, to]
        span[0] = min(span[0], low + by) if span[1] else low + by
        span[1] = max(span[1], high + by)
        lattice.counters[REACH] = max(lattice.counters[REACH], span[1])
        lattice.total[after, to] += total * lattice.chances[pay]
    _pass_on(lattice, now, row, low, high)
    return True


def _pass_on(lattice: Lattice, now: int, row: int, low: int, high: int) -> None:
    """Add a row's cells to the rows that its pays lead to, and leave it empty."""
    after, heir, factor = 1 - now, lattice.heir[row], lattice.factor[now, row]
    for start in range(low, high, _BLOCK):
        source = lattice.mass[place(lattice, now, row, start) :][: min(_BLOCK, high - start)]
        for pay in range(len(lattice.chances)):
            to, by = lattice.moves[row, pay, 0], lattice.moves[row, pay, 1]
            target = lattice.mass[place(lattice, after, to, start + by) :]
            chance = factor * lattice.chances[pay]
            for cell in range(len(source) if pay != heir else 0):
                target[cell] += chance * source[cell]
        for cell in range(len(source) if heir < 0 else 0):
            source[cell] = 0.0
    if heir >= 0:
        to, by, home = lattice.moves[row, heir, 0], lattice.moves[row, heir, 1], lattice.home
        home[after, to], home[now, row] = home[now, row], home[after, to]
        lattice.offset[after, to] = lattice.offset[now, row] - by
        lattice.factor[after, to] = factor * lattice.chances[heir]
