"""How the dealer's hand ends, from many shoes at once.

Any order of the same cards is equally likely, so the dealer's hands are listed once as sets of
cards, each with the number of orders in which it can be drawn.
"""

from collections import Counter
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._engine.compiled.jit import compiled
from housemath._games.blackjack.hands import ACE, TEN, VALUES, best_total
from housemath._games.blackjack.rule import dealer_hits

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]

BUSTED, NATURAL, ENDINGS = 5, 6, 7  # Endings 0 to 4 are the totals 17 to 21.
_WIDTH, _LONGEST = 64, 16


def endings(shoes: Floats, finite: bool, h17: bool) -> Floats:
    """[shoe, up card, ending]: the chance of that up card and that ending, from each shoe."""
    found = np.zeros((len(shoes), TEN * ENDINGS))
    work = np.ones((3 * _LONGEST + TEN * ENDINGS, _WIDTH))
    compiled(_add_hands)(shoes, float(finite), *_hands(h17), work, found)
    return found.reshape(-1, TEN, ENDINGS)


@cache
def _hands(h17: bool) -> tuple[Integers, Integers]:
    """The sets of cards as a tree in depth-first order, and what each adds to which ending.

    A node is (depth, value, copies of that value above it, how many terms it has).
    """
    finished: dict[tuple[int, ...], Counter[int]] = {}
    for up in VALUES:
        drawing: Counter[tuple[int, ...]] = Counter({(up,): 1})
        while drawing:
            before, drawing = drawing, Counter()
            for cards, orders in before.items():
                if dealer_hits(sum(cards), ACE in cards, h17):
                    drawing.update({tuple(sorted((*cards, v))): orders for v in VALUES})
                else:
                    place = (up - 1) * ENDINGS + _ending(cards)
                    finished.setdefault(cards, Counter())[place] += orders
    tree = sorted({cards[:depth] for cards in finished for depth in range(1, len(cards) + 1)})
    nodes = [(len(n), n[-1] - 1, n.count(n[-1]) - 1, len(finished.get(n, ()))) for n in tree]
    terms = [term for node in tree for term in finished.get(node, Counter()).items()]
    return np.array(nodes), np.array(terms)


def _ending(cards: tuple[int, ...]) -> int:
    if cards == (ACE, TEN):
        return NATURAL
    return min(best_total(sum(cards), ACE in cards) - 17, BUSTED)


def _add_hands(
    shoes: Floats, removal: float, nodes: Integers, terms: Integers, work: Floats, found: Floats
) -> None:
    # Shoes lie side by side in each row, so that the inner loops become vector instructions.
    path, per_card = work[:_LONGEST], work[_LONGEST : 2 * _LONGEST]
    left, sums = work[2 * _LONGEST : 3 * _LONGEST], work[3 * _LONGEST :]
    for first in range(0, len(shoes), _WIDTH):
        for j in range(_WIDTH):
            size = 0.0
            for value in range(TEN):
                left[value, j] = shoes[min(first + j, len(shoes) - 1), value]
                size += left[value, j]
            for depth in range(1, _LONGEST):
                per_card[depth, j] = 1 / max(size - removal * (depth - 1), 1.0)
            for place in range(TEN * ENDINGS):
                sums[place, j] = 0.0
        term = 0
        for node in range(len(nodes)):
            depth, gone = nodes[node, 0], removal * nodes[node, 2]
            chance, before = path[depth], path[depth - 1]
            copies, share = left[nodes[node, 1]], per_card[depth]
            for j in range(_WIDTH):
                chance[j] = before[j] * (copies[j] - gone) * share[j]
            for _ in range(nodes[node, 3]):
                total, orders = sums[terms[term, 0]], float(terms[term, 1])
                for j in range(_WIDTH):
                    total[j] += orders * chance[j]
                term += 1
        for j in range(min(_WIDTH, len(shoes) - first)):
            for place in range(TEN * ENDINGS):
                found[first + j, place] = sums[place, j]
