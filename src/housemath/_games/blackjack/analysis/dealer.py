"""The chance of each ending of the dealer's hand, for many shoes at once.

Every order of the same cards is equally likely. So the dealer's finished hands are listed once, as
multisets of values, each with the number of orders in which the dealer can draw it. The multisets
are sorted and kept in a trie, where hands with a common prefix share that prefix's probability.
"""

from collections import Counter
from functools import cache

import numpy as np

from housemath._engine.compiled.jit import compiled
from housemath._games.blackjack.analysis import Floats, Integers
from housemath._games.blackjack.hands import ACE, TEN, VALUES, best_total
from housemath._games.blackjack.rule import dealer_hits

BUSTED, NATURAL, ENDINGS = 5, 6, 7  # Endings 0 to 4 are the totals 17 to 21.
_BATCH = 64  # Shoes that are worked on together.
_MAX_DEPTH = 16  # More cards than a dealer's hand can hold.


def ending_chances(shoes: Floats, finite: bool, h17: bool) -> Floats:
    """[shoe, up, ending]: the chance of that up card and ending. `shoes` has each one's counts."""
    chances = np.zeros((len(shoes), TEN * ENDINGS))
    scratch = np.ones((3 * _MAX_DEPTH + TEN * ENDINGS, _BATCH))
    compiled(_sum_over_trie)(shoes, float(finite), *_trie(h17), scratch, chances)
    return chances.reshape(-1, TEN, ENDINGS)


@cache
def _trie(h17: bool) -> tuple[Integers, Integers]:
    """The trie's nodes in depth-first order, and the nodes' terms in the same order.

    A node is (depth, value, copies of that value among its ancestors, how many terms it has).
    A term is (up * ENDINGS + ending, orders of drawing), for a hand that finishes at the node.
    """
    finished: dict[tuple[int, ...], Counter[int]] = {}
    for up in VALUES:
        frontier: Counter[tuple[int, ...]] = Counter({(up,): 1})
        while frontier:
            hands, frontier = frontier, Counter()
            for cards, orders in hands.items():
                if dealer_hits(sum(cards), ACE in cards, h17):
                    frontier.update({tuple(sorted((*cards, v))): orders for v in VALUES})
                else:
                    slot = (up - 1) * ENDINGS + _ending(cards)
                    finished.setdefault(cards, Counter())[slot] += orders
    prefixes = sorted({cards[:depth] for cards in finished for depth in range(1, len(cards) + 1)})
    nodes = [(len(p), p[-1] - 1, p.count(p[-1]) - 1, len(finished.get(p, ()))) for p in prefixes]
    terms = [term for prefix in prefixes for term in finished.get(prefix, Counter()).items()]
    return np.array(nodes), np.array(terms)


def _ending(cards: tuple[int, ...]) -> int:
    if cards == (ACE, TEN):
        return NATURAL
    return min(best_total(sum(cards), ACE in cards) - 17, BUSTED)


def _sum_over_trie(
    shoes: Floats, removal: float, nodes: Integers, terms: Integers, scratch: Floats, out: Floats
) -> None:
    """Fills `out`. A drawn card takes `removal` from the shoe: 1, or 0 if the shoe is infinite."""
    # Column j of each row is one shoe of the batch, so the inner loops become vector instructions.
    prefix_chance, per_card = scratch[:_MAX_DEPTH], scratch[_MAX_DEPTH : 2 * _MAX_DEPTH]
    counts, sums = scratch[2 * _MAX_DEPTH : 3 * _MAX_DEPTH], scratch[3 * _MAX_DEPTH :]
    for first in range(0, len(shoes), _BATCH):
        for j in range(_BATCH):
            size = 0.0
            for value in range(TEN):
                counts[value, j] = shoes[min(first + j, len(shoes) - 1), value]
                size += counts[value, j]
            for depth in range(1, _MAX_DEPTH):
                per_card[depth, j] = 1 / max(size - removal * (depth - 1), 1.0)
            for slot in range(TEN * ENDINGS):
                sums[slot, j] = 0.0
        term = 0
        for node in range(len(nodes)):
            depth, removed = nodes[node, 0], removal * nodes[node, 2]
            chance, parent_chance = prefix_chance[depth], prefix_chance[depth - 1]
            copies, one_card = counts[nodes[node, 1]], per_card[depth]
            for j in range(_BATCH):
                chance[j] = parent_chance[j] * (copies[j] - removed) * one_card[j]
            for _ in range(nodes[node, 3]):
                total, orders = sums[terms[term, 0]], float(terms[term, 1])
                for j in range(_BATCH):
                    total[j] += orders * chance[j]
                term += 1
        for j in range(min(_BATCH, len(shoes) - first)):
            for slot in range(TEN * ENDINGS):
                out[first + j, slot] = sums[slot, j]
