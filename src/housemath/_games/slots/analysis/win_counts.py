"""How often each entry of the pay table wins, which gives the exact return before any cap.

Means add up even where wins overlap (linearity of expectation), so each is counted by itself.
"""

import math
from collections import Counter
from fractions import Fraction
from functools import cache

from housemath._games.slots.analysis.line_automaton import Win, winning_patterns
from housemath._games.slots.machine import Machine, Reel, Reels


def win_counts(machine: Machine, reels: Reels) -> Counter[Win]:
    """The number of lines or ways that make each win over all possible spins (the cycle)."""
    return +(_line_wins if machine.lines else _way_wins)(machine, reels)


def spin_return(machine: Machine, reels: Reels) -> tuple[Fraction, Fraction]:
    """One spin's mean pay from lines or ways, and from scatters, before any multiplier."""
    paid = sum(win.pay * count for win, count in win_counts(machine, reels).items())
    return Fraction(paid, machine.cycle(reels)), machine.scatter_mean(reels, machine.scatter_pays)


def _line_wins(machine: Machine, reels: Reels) -> Counter[Win]:
    counts = [reel.counts() for reel in reels]
    sizes = [sum(count.values()) for count in counts]
    # A symbol is as frequent on one row as on another, so one line is counted and scaled up.
    scale = len(machine.lines) * machine.cycle(reels) // math.prod(sizes)
    weight_of = cache(lambda reel, symbols: sum(counts[reel].get(s, 0) for s in symbols))
    wins: Counter[Win] = Counter()
    for win, allowed in winning_patterns(machine):
        weight = math.prod(map(weight_of, range(len(reels)), allowed))
        wins[win] += scale * weight * math.prod(sizes[len(allowed) :])
    return wins


def _way_wins(machine: Machine, reels: Reels) -> Counter[Win]:
    cycles, counts = [reel.cycle(machine.rows) for reel in reels], [reel.counts() for reel in reels]
    # For each reel, the visible cells that show each symbol, summed over the reel's cycle.
    cells = [
        Counter({s: n * machine.rows * cycle // sum(count.values()) for s, n in count.items()})
        for count, cycle in zip(counts, cycles, strict=True)
    ]
    wins: Counter[Win] = Counter()
    for symbol in machine.paying:
        ways = plain_ways = 1  # All ways so far, and those without a wild.
        for run, shown in enumerate(cells, 1):
            ways *= shown[symbol] + shown[machine.wild]
            plain_ways *= shown[symbol]
            if not machine.pays[symbol][run]:
                continue
            rest = math.prod(cycles[run + 1 :])
            if run < len(reels):  # The run ends here only if no cell of the next reel matches.
                rest *= _weight_without(machine, reels[run], symbol)
            wild_ways = ways - plain_ways if machine.wild_multiplier != 1 else 0
            for wild, count in ((False, ways - wild_ways), (True, wild_ways)):
                wins[Win(machine.pay(symbol, run, wild), symbol, run, wild)] += count * rest
    return wins


def _weight_without(machine: Machine, reel: Reel, symbol: int) -> int:
    return reel.tally(machine.rows, lambda _, shown: int(shown in (symbol, machine.wild)))[0]
