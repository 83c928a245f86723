"""What every way of counting hands back: weighted showdowns, for each player and kind of hand."""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from housemath._calculators.poker.evaluator import bit_count, card_bit, mask_of
from housemath._calculators.poker.hands import hand_of, kind_of
from housemath._calculators.poker.showdown import best_of
from housemath._calculators.poker.spot import PLAYERS, Spot

# A pot of this many chips splits evenly among any number of winners.
POT = math.lcm(*range(1, PLAYERS.most + 1))
PLAYED, WON, TIED, CHIPS = range(4)


class Tally(NamedTuple):
    played: int
    won: int
    tied: int
    chips: int


Tallies: TypeAlias = list[dict[int, Tally]]


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


def contest(best: int, winners: int, player: int, found: int) -> tuple[int, int]:
    """The best strength and the bits of those who hold it, once one more player has shown."""
    return max(best, found), winners * (found <= best) | (found >= best) << player


def credit(tally: Any, player: int, winners: int, ways: int) -> None:
    """Add showdowns to a player's four counts. `winners` has a bit for each winning player."""
    tally[PLAYED] += ways
    if winners >> player & 1:
        sharing = bit_count(winners)
        tally[WON if sharing == 1 else TIED] += ways
        tally[CHIPS] += ways * (POT // sharing)


def count_plainly(spot: Spot) -> Tallies:
    """Named hands, board by board. From the flop on, this ends before Numba would have loaded."""
    holes = [mask_of(held.cards) for held in spot.ranges]
    board = mask_of(spot.board)
    counts = [[0] * 4 for _ in holes]
    for runout in combinations(map(card_bit, spot.unseen()), spot.to_come):
        winners = sum(1 << player for player in best_of(holes, board + sum(runout)))
        for player, tally in enumerate(counts):
            credit(tally, player, winners, 1)
    kinds = [kind_of(hand_of(*held.cards)) for held in spot.ranges]
    return [{kind: Tally(*tally)} for kind, tally in zip(kinds, counts, strict=True)]
