"""The 1,326 starting hands, each known by its index, and the 169 kinds that they fall into."""

from itertools import combinations

from housemath._core.cards import RANKS

HANDS = tuple((high, low) for low, high in combinations(range(52), 2))
HAND_INDEX = {cards: hand for hand, cards in enumerate(HANDS)}


def hand_of(first: int, second: int) -> int:
    return HAND_INDEX[max(first, second), min(first, second)]


def kind_of(hand: int) -> int:
    """The hand's place in the usual grid, row by row: aces first, suited above the diagonal.

    >>> [kind_name(kind_of(hand_of(*cards))) for cards in ((51, 50), (51, 47), (0, 21))]
    ['AA', 'AKs', '72o']
    """
    high, low = HANDS[hand]
    first, second = 12 - high // 4, 12 - low // 4
    return first * 13 + second if high % 4 == low % 4 else second * 13 + first


def kind_name(kind: int) -> str:
    row, column = divmod(kind, 13)
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks if row == column else ranks + ("s" if row < column else "o")
