"""Baccarat's exact chances, counted over every deal from a fresh shoe."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, compress, product

from housemath._engine.laws import Law, WeightedLaw
from housemath._games.baccarat.rules import (
    BANKER_PAIR,
    PLAYER_PAIR,
    STOOD,
    banker_draws,
    is_natural,
    player_draws,
    points,
    winner,
)


def count_coups(shoe: list[int]) -> Law:
    """Count the ordered six-card deals of each result. `shoe` has the cards of each rank."""
    ways: Counter[int] = Counter()
    endings: dict[tuple[int, ...], list[int]] = {}
    for hands in product(combinations_with_replacement(range(13), 2), repeat=2):
        (p1, p2), (b1, b2) = hands
        left, deals = shoe.copy(), (1 + (p1 != p2)) * (1 + (b1 != b2))
        for rank in (p1, p2, b1, b2):
            deals *= left[rank]
            left[rank] -= 1
        if not deals:
            continue
        first = tuple(map(points, (p1, p2, b1, b2)))
        if first not in endings:
            endings[first] = _count_endings(sum(first[:2]) % 10, sum(first[2:]) % 10, left)
        for won, count in enumerate(endings[first]):
            ways[won + PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)] += deals * count
    return WeightedLaw(ways)


def _count_endings(player_total: int, banker_total: int, ranks: list[int]) -> list[int]:
    """How many orders of the fifth and sixth cards give each winner."""
    left, size, wins = [0] * 10, sum(ranks), [0, 0, 0]
    for rank, count in enumerate(ranks):
        left[points(rank)] += count
    natural = is_natural(player_total, banker_total)
    drawn = player_draws(player_total) and not natural
    # When Player stands, the card that goes unused may be any.
    for third, deals in enumerate(left) if drawn else [(STOOD, size - 1)]:
        total = (player_total + third) % 10 if drawn else player_total
        if natural or not banker_draws(banker_total, third):
            wins[winner(total, banker_total)] += deals * (size - drawn)
            continue
        for won, cards in enumerate(_deciding(total, banker_total)):
            wins[won] += deals * (sum(compress(left, cards)) - (drawn and cards[third]))
    return wins


@cache
def _deciding(player_total: int, banker_total: int) -> list[list[bool]]:
    """For each winner, whether Banker's third card gives it, by that card's points."""
    return [
        [winner(player_total, (banker_total + card) % 10) == won for card in range(10)]
        for won in range(3)
    ]
