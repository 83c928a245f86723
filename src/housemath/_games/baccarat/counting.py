"""Baccarat's exact chances, by enumerating the opening six cards of a fresh shoe.

A coup that uses fewer cards is counted once for each way to deal the unused ones. The opening four
cards go by rank, for the pair bets. The last two depend only on points, so their count is memoised.
"""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, compress, product

from housemath._engine.laws import Law, WeightedLaw
from housemath._games.baccarat.outcome import BANKER_PAIR, PLAYER_PAIR, points, winner
from housemath._games.baccarat.rules import STOOD, banker_draws, is_natural, player_draws


def count_coups(shoe: list[int], *, endless: bool = False) -> Law:
    """Count the ordered six-card deals of each result. `shoe` has the count of each rank."""
    removed = 0 if endless else 1  # What dealing a card takes out of the shoe.
    ways: Counter[int] = Counter()
    endings: dict[tuple[int, ...], list[int]] = {}
    for hands in product(combinations_with_replacement(range(13), 2), repeat=2):
        (p1, p2), (b1, b2) = hands
        left, deals = shoe.copy(), (1 + (p1 != p2)) * (1 + (b1 != b2))
        for rank in (p1, p2, b1, b2):
            deals *= left[rank]
            left[rank] -= removed
        if not deals:
            continue
        opening = tuple(map(points, (p1, p2, b1, b2)))
        if opening not in endings:
            totals = sum(opening[:2]) % 10, sum(opening[2:]) % 10
            endings[opening] = _count_endings(*totals, left, removed)
        for side, count in enumerate(endings[opening]):
            ways[side + PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)] += deals * count
    return WeightedLaw(ways)


def _count_endings(
    player_total: int, banker_total: int, ranks: list[int], removed: int
) -> list[int]:
    """How many orders of the fifth and sixth cards give each winner."""
    left, size, wins = [0] * 10, sum(ranks), [0, 0, 0]
    for rank, count in enumerate(ranks):
        left[points(rank)] += count
    natural = is_natural(player_total, banker_total)
    player_drew = player_draws(player_total) and not natural
    gone = removed * player_drew
    # When Player stands, the sixth card is unused and may be any of the rest.
    for third, deals in enumerate(left) if player_drew else [(STOOD, size - removed)]:
        total = (player_total + third) % 10 if player_drew else player_total
        if natural or not banker_draws(banker_total, third):
            wins[winner(total, banker_total)] += deals * (size - gone)
            continue
        for side, cards in enumerate(_winning_thirds(total, banker_total)):
            wins[side] += deals * (sum(compress(left, cards)) - gone * cards[third])
    return wins


@cache
def _winning_thirds(player_total: int, banker_total: int) -> list[list[bool]]:
    """For each winner, whether Banker's third card gives it, by that card's points."""
    return [
        [winner(player_total, (banker_total + card) % 10) == side for card in range(10)]
        for side in range(3)
    ]
