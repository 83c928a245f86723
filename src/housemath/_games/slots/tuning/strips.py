"""Changing how often each symbol is on a strip, while keeping as much of its order as possible."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice, pairwise

from housemath._games.slots.reels import Strip

_GOLDEN = 0.6180339887498949  # Its multiples modulo 1 are evenly spread (low discrepancy).


class StripEditor:
    """It keeps each stack of equal symbols whole, and keeps scatters as far apart as a window."""

    def __init__(self, stops: Sequence[int], scatters: Set[int], rows: int) -> None:
        self._stops, self._scatters, self._rows, size = stops, scatters, rows, len(stops)
        in_stack = [stops[place] == stops[place - 1] for place in range(size)]
        self._kept = {at for at in range(size) if in_stack[at] or in_stack[(at + 1) % size]}
        scattered = [place for place, symbol in enumerate(stops) if symbol in scatters]
        for above, below in pairwise([*scattered, *(place + size for place in scattered[:1])]):
            self._kept.update(at % size for at in range(above + 1, below) if below - above <= rows)
        # A new stop goes in above a stack, never inside it. A stack may wrap around the end.
        self._stack_tops = list(range(size))
        for place in [*range(size)] * 2:
            if in_stack[place]:
                self._stack_tops[place] = self._stack_tops[place - 1]
        self._most_scatters = self._scatters_seen(Strip(tuple(stops)))

    def kept_counts(self) -> Counter[int]:
        """The stops of each symbol that may not be removed."""
        return Counter(self._stops[place] for place in self._kept)

    def with_counts(self, counts: Mapping[int, int]) -> Strip | None:
        """One more or one fewer of a symbol moves no other stop, so the odds change smoothly.

        It is None if more scatters could then show at once.

        >>> StripEditor([0, 1, 1, 2, 0, 2], set(), 1).with_counts({0: 1, 1: 2, 2: 3}).stops
        (0, 2, 1, 1, 2, 2)
        """
        size, places = len(self._stops), defaultdict(list)
        for place, symbol in enumerate(self._stops):
            places[symbol].append(place)
        new_stops: list[tuple[int, float, int]] = []  # (old place, order at that place, symbol)
        for symbol, old in places.items():
            ranks = {
                at: (at not in self._kept, (n + symbol) * _GOLDEN % 1) for n, at in enumerate(old)
            }
            staying = sorted(old, key=ranks.__getitem__)[: counts[symbol]]
            new_stops += [(place, size, symbol) for place in staying]
            added = islice(_gap_middles(old, size), max(counts[symbol] - len(old), 0))
            new_stops += [(self._stack_tops[int(middle)], middle, symbol) for middle in added]
        strip = Strip(tuple(symbol for _, _, symbol in sorted(new_stops)))
        return strip if self._scatters_seen(strip) <= self._most_scatters else None

    def swaps(self) -> Iterator[Strip]:
        """Each strip in which two neighbours have changed places, and that has the same stacks."""
        stops = self._stops
        for at in range(1, len(stops) - 2):
            above, one, other, below = stops[at - 1 : at + 3]
            is_fixed = self._kept & {at, at + 1} or self._scatters & {one, other}
            if not is_fixed and above != other and one != below:
                yield Strip((*stops[:at], other, one, *stops[at + 2 :]))

    def _scatters_seen(self, strip: Strip) -> int:
        return max(strip.tally(self._rows, lambda symbol: int(symbol in self._scatters)))


def _gap_middles(places: Sequence[int], size: int) -> Iterator[float]:
    """Places for a symbol's new stops: each time, the middle of the widest gap that is left."""

    def gap(start: float, end: float) -> tuple[float, float, float, float]:
        return start - end, start * _GOLDEN % 1, start, end  # The heap gives the widest first.

    gaps = sorted(gap(*ends) for ends in pairwise([*places, places[0] + size]))
    while True:
        _, _, start, end = heapq.heappop(gaps)
        yield (middle := (start + end) / 2) % size
        heapq.heappush(gaps, gap(start, middle))
        heapq.heappush(gaps, gap(middle, end))
