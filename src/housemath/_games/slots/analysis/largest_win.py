"""The largest pay of one spin, by depth-first branch and bound over `spin_steps`."""

from fractions import Fraction
from operator import add
from typing import NamedTuple

from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.analysis.spin_steps import State, spin_steps
from housemath._games.slots.analysis.win_counts import win_counts
from housemath._games.slots.machine import Cells, Machine, Reels


class LargestWin(NamedTuple):
    pay: Fraction  # Times the total bet.
    proven: bool  # Otherwise the search ran out of budget, and there may be a larger one.


def largest_spin_win(
    machine: Machine, reels: Reels, budget: WorkBudget, free_spin_value: Fraction
) -> LargestWin:
    """Each free spin that the spin awards counts as a pay of `free_spin_value`."""
    unit, best = machine.unit(), 0
    by_scatters = zip(machine.scatter_pays, machine.free_spins, strict=True)
    bonus = [int((pay + award * free_spin_value) * unit) for pay, award in by_scatters]
    best_paid: dict[tuple[int, State, int], int] = {}  # The most paid on reaching each node.

    def search(step: int, state: State, paid: int, scatters: int) -> None:
        nonlocal best
        if step == len(spin.steps):
            best = max(best, paid + bonus[scatters])
            return
        budget.spend(spin.cost)
        if best_paid.get((step, state, scatters), -1) >= paid:
            return
        best_paid[step, state, scatters] = paid
        moves, bonus_bound = spin.steps[step], bonus_bounds[step + 1][scatters:]
        budget.spend(150 + 2 * spin.cost + len(moves) * (1 + spin.cost / 20))
        win_bounds = spin.upper_bounds(state, step).tolist()
        bounds = list(map(add, win_bounds, map(bonus_bound.__getitem__, move_scatters[step])))
        needed = best - paid
        promising = [at for at, bound in enumerate(bounds) if bound > needed]
        for at in sorted(promising, key=bounds.__getitem__, reverse=True):
            if paid + bounds[at] <= best:
                break
            after, pay = spin.advance(state, step, moves[at].effect)
            search(step + 1, after, paid + pay, scatters + moves[at].scatters)

    try:
        spin = spin_steps(machine, _without_dominated_symbols(machine, reels), budget)
        move_scatters = [[move.scatters for move in moves] for moves in spin.steps]
        # By [step][scatters so far], the largest bonus that the remaining steps can reach.
        to_come = [sum(map(max, move_scatters[step:])) for step in range(len(spin.steps) + 1)]
        bonus_bounds = [[max(bonus[k : k + n + 1]) for k in range(len(bonus))] for n in to_come]
        search(0, spin.start, 0, 0)
    except Uncountable:
        single_wins = (win.pay for win in win_counts(machine, reels))
        return LargestWin(max([Fraction(best, unit), *single_wins]), False)
    finally:
        best_paid.clear()  # `search` is in a reference cycle, which would keep this memory.
    return LargestWin(Fraction(best, unit), True)


def _without_dominated_symbols(machine: Machine, reels: Reels) -> Reels:
    """Drop each symbol that a wild or a better symbol can replace without lowering any win."""
    rising = all(list(pays) == sorted(pays) for pays in machine.pays)
    if not (isinstance(reels[0], Cells) and rising and machine.wild_multiplier >= 1):
        return reels
    on_reels = [reel.counts().keys() for reel in reels]
    ordinary = set(range(len(machine.symbols))) - {machine.wild, machine.scatter}

    def is_dominated(symbol: int, rival: int) -> bool:
        pays, rival_pays = machine.pays[symbol], machine.pays[rival]
        return (
            (pays, symbol) < (rival_pays, rival)  # Of two equal symbols, one must stay.
            and all(a <= b for a, b in zip(pays, rival_pays, strict=True))
            and all(rival in symbols for symbols in on_reels if symbol in symbols)
        )

    # With ways, two symbols can both pay through the same wilds, so neither replaces the other.
    dominated = {s for s in ordinary if machine.lines and any(is_dominated(s, r) for r in ordinary)}
    return tuple(
        Cells(dict.fromkeys(symbols - (ordinary if machine.wild in symbols else dominated), 1))
        for symbols in on_reels
    )
