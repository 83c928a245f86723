"""Blackjack hands by their cards' values, numbered so that a chart can be a flat array."""

from array import array
from functools import cache
from typing import NamedTuple

ACE, TEN = 1, 10
VALUES = range(ACE, TEN + 1)
EMPTY, BUST = 0, -1


def value(card: int) -> int:
    """An ace counts 1 here."""
    rank = card // 4
    return ACE if rank == 12 else min(rank + 2, TEN)


def best_total(hard: int, has_ace: bool) -> int:
    """The total with an ace as 11, where that does not bust."""
    return hard + 10 * (has_ace & (hard <= 11))


def situation(hand: int, up: int) -> int:
    """A chart's index. The empty hand against an ace is the offer of insurance."""
    return hand * 10 + up - 1


class Hands(NamedTuple):
    """Every hand of 21 or less. A hand comes after all those that it can be drawn from."""

    cards: list[tuple[int, ...]]  # Its values, in rising order.
    after: "array[int]"  # At situation(hand, value): the hand with one more card, or BUST.


@cache
def all_hands() -> Hands:
    cards: list[tuple[int, ...]] = [()]
    numbers = {cards[EMPTY]: EMPTY}
    after = array("h")
    for hand in cards:
        room = min(TEN, 21 - sum(hand))
        for drawn in VALUES[:room]:
            grown = tuple(sorted((*hand, drawn)))
            if grown not in numbers:
                numbers[grown] = len(cards)
                cards.append(grown)
            after.append(numbers[grown])
        after.extend([BUST] * (TEN - room))
    return Hands(cards, after)
