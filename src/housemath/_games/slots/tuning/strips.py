"""A strip with other counts of its symbols, which keeps as much of its order as it can."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

_GOLDEN = 0.6180339887498949


def restrung(stops: Sequence[int], counts: Mapping[int, int]) -> tuple[int, ...]:
    """One more or one fewer of a symbol moves no other stop, so the odds change smoothly.

    >>> restrung([0, 1, 1, 2, 2, 2], {0: 2, 1: 2, 2: 2})
    (0, 1, 1, 0, 2, 2)
    """
    size, places = len(stops), defaultdict(list)
    for place, symbol in enumerate(stops):
        places[symbol].append(place)
    # A new stop goes in before the stack in which it falls, never inside it.
    tops = list(range(size))
    for place in range(1, size):
        tops[place] = tops[place - 1] if stops[place] == stops[place - 1] else place
    laid: list[tuple[int, float, int]] = []
    for symbol, own in places.items():
        spread = sorted(range(len(own)), key=lambda index: (index + symbol) * _GOLDEN % 1)
        laid += [(own[index], size, symbol) for index in spread[: counts[symbol]]]
        added = islice(_middles(own, size), max(counts[symbol] - len(own), 0))
        laid += [(tops[int(middle)], middle, symbol) for middle in added]
    return tuple(symbol for _, _, symbol in sorted(laid))


def _middles(places: Sequence[int], size: int) -> Iterator[float]:
    """The middle of the widest gap between a symbol's stops, again and again."""

    def gap(start: float, end: float) -> tuple[float, float, float, float]:
        return start - end, start * _GOLDEN % 1, start, end

    gaps = sorted(gap(*ends) for ends in pairwise([*places, places[0] + size]))
    while True:
        _, _, start, end = heapq.heappop(gaps)
        yield (middle := (start + end) / 2) % size
        heapq.heappush(gaps, gap(start, middle))
        heapq.heappush(gaps, gap(middle, end))
