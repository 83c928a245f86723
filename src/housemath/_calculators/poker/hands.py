"""The 1,326 starting hands, each known by its index, and the 169 classes, such as AKs."""

from itertools import combinations

from housemath._core.cards import RANKS

HANDS = tuple((high, low) for low, high in combinations(range(52), 2))
# By two different cards, in either order.
HAND_INDEX = [[0] * 52 for _ in range(52)]
for _hand, (_high, _low) in enumerate(HANDS):
    HAND_INDEX[_high][_low] = HAND_INDEX[_low][_high] = _hand


def hand_class(hand: int) -> int:
    """The hand's cell in the 13 by 13 grid, row by row: aces first, suited above the diagonal.

    >>> [class_name(hand_class(HAND_INDEX[a][b])) for a, b in ((51, 50), (51, 47), (0, 21))]
    ['AA', 'AKs', '72o']
    """
    high, low = HANDS[hand]
    first, second = 12 - high // 4, 12 - low // 4
    return first * 13 + second if high % 4 == low % 4 else second * 13 + first


def class_name(index: int) -> str:
    row, column = divmod(index, 13)
    ranks = RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)]
    return ranks if row == column else ranks + ("s" if row < column else "o")
