"""The exact return without a cap: it adds up pay by pay, and line by line."""

import math
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from housemath._games.slots.analysis.line import Pattern, Win, patterns
from housemath._games.slots.machine import Machine, Reels


class Parts(NamedTuple):
    lines: Fraction
    scatter: Fraction
    free_spins: Fraction


class Paytable:
    """What depends on the pays alone, so that many sets of reels can be priced with it."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.patterns: list[Pattern] = patterns(machine) if machine.lines else []

    def hits(self, reels: Reels) -> dict[Win, int]:
        """How many lines or ways make each win, summed over all the grids."""
        return self._line_hits(reels) if self.machine.lines else self._way_hits(reels)

    def wins(self, reels: Reels) -> Fraction:
        """What the lines or ways of one spin pay on average, before the free spins' multiplier."""
        paid = sum(win.pay * count for win, count in self.hits(reels).items())
        return Fraction(paid, self.machine.grids(reels))

    def parts(self, machine: Machine) -> Parts:
        """For a machine with these pays, whose free spins end on average."""
        base, free = machine.base, machine.free
        lines, scatter = self.wins(base), machine.mean(base, machine.scatter_pays)
        if not (spins := free_spins_played(machine)):
            return Parts(lines, scatter, Fraction(0))
        each = lines + scatter
        if free != base:
            each = self.wins(free) + machine.mean(free, machine.scatter_pays)
        return Parts(lines, scatter, spins * each * machine.multiplier)

    def _line_hits(self, reels: Reels) -> dict[Win, int]:
        # Every row of a reel shows each symbol equally often, so one line stands for all.
        machine, counts = self.machine, [reel.counts() for reel in reels]
        sizes = [sum(count.values()) for count in counts]
        alike = len(machine.lines) * machine.grids(reels) // math.prod(sizes)
        fitting: list[dict[frozenset[int], int]] = [{} for _ in reels]
        hits: Counter[Win] = Counter()
        for win, fits in self.patterns:
            ways = alike * math.prod(sizes[len(fits) :])
            for known, count, group in zip(fitting, counts, fits, strict=False):
                if group not in known:
                    known[group] = sum(count.get(symbol, 0) for symbol in group)
                ways *= known[group]
            hits[win] += ways
        return +hits

    def _way_hits(self, reels: Reels) -> dict[Win, int]:
        machine, rows = self.machine, self.machine.rows
        totals, counts = [reel.total(rows) for reel in reels], [reel.counts() for reel in reels]
        # The cells of the window that show a symbol, summed over a reel's stops.
        cells = [
            Counter({s: n * rows * total // sum(count.values()) for s, n in count.items()})
            for count, total in zip(counts, totals, strict=True)
        ]
        hits: Counter[Win] = Counter()
        for symbol in machine.paying:
            ways = unhelped = 1
            for run, shown in enumerate(cells, 1):
                ways *= shown[symbol] + shown[machine.wild]
                unhelped *= shown[symbol]
                if not machine.pays[symbol][run]:
                    continue
                rest = math.prod(totals[run + 1 :]) * self._endings(reels, run, symbol)
                helped = ways - unhelped if machine.wild_multiplier != 1 else 0
                for flag, count in ((False, ways - helped), (True, helped)):
                    hits[Win(machine.pay(symbol, run, flag), symbol, run, flag)] += count * rest
        return +hits

    def _endings(self, reels: Reels, run: int, symbol: int) -> int:
        """The stops of the next reel that end a run."""
        if run == len(reels):
            return 1
        fits = symbol, self.machine.wild
        return reels[run].tally(self.machine.rows, lambda _, face: int(face in fits))[0]


def free_spins_played(machine: Machine) -> Fraction:
    """The mean number of free spins in a round, with those that they win in turn."""
    if not any(machine.free_spins):
        return Fraction(0)
    first = more = machine.mean(machine.base, machine.free_spins)
    if machine.free != machine.base:
        more = machine.mean(machine.free, machine.free_spins)
    return first / (1 - more)
