"""Changing how often each symbol is on a strip, while keeping as much of its order as possible."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

_GOLDEN = 0.6180339887498949  # Its multiples modulo 1 are evenly spread (low discrepancy).


def with_counts(stops: Sequence[int], counts: Mapping[int, int]) -> tuple[int, ...]:
    """One more or one fewer of a symbol moves no other stop, so the odds change smoothly.

    >>> with_counts([0, 1, 1, 2, 2, 2], {0: 2, 1: 2, 2: 2})
    (0, 1, 1, 0, 2, 2)
    """
    size, places = len(stops), defaultdict(list)
    for place, symbol in enumerate(stops):
        places[symbol].append(place)
    # A new stop goes in above a stack of equal symbols, never inside it.
    stack_tops = list(range(size))
    for place in range(1, size):
        stack_tops[place] = stack_tops[place - 1] if stops[place] == stops[place - 1] else place
    new_stops: list[tuple[int, float, int]] = []  # (old place, order at that place, symbol)
    for symbol, old in places.items():
        keep_order = sorted(range(len(old)), key=lambda index: (index + symbol) * _GOLDEN % 1)
        new_stops += [(old[index], size, symbol) for index in keep_order[: counts[symbol]]]
        added = islice(_gap_middles(old, size), max(counts[symbol] - len(old), 0))
        new_stops += [(stack_tops[int(middle)], middle, symbol) for middle in added]
    return tuple(symbol for _, _, symbol in sorted(new_stops))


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
