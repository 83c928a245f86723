"""Showdowns in the interpreter, with nothing but the standard library. Cards are 0 to 51."""

from collections.abc import Sequence
from random import Random

from housemath._calculators.poker.evaluator import card_bit, mask_of, strength


def winners(holes: Sequence[Sequence[int]], board: Sequence[int]) -> list[int]:
    """The places in `holes` of the hands that take or share the pot, in order."""
    return best_of([mask_of(hole) for hole in holes], mask_of(board))


def best_of(holes: Sequence[int], board: int) -> list[int]:
    """`winners`, for masks."""
    strengths = [strength(hole | board) for hole in holes]
    best = max(strengths)
    return [place for place, found in enumerate(strengths) if found == best]


def rough_equity(
    hole: Sequence[int], board: Sequence[int], opponents: int, random: Random, deals: int = 600
) -> float:
    """A hand's share of the pot against unknown hands, sampled from `random` alone.

    It is meant for a bot's decision: 600 deals give a standard error of at most 0.021.
    """
    unseen = [card_bit(card) for card in range(52) if card not in (*hole, *board)]
    mine, shown, hidden = mask_of(hole), mask_of(board), 2 * opponents
    won = 0.0
    for _ in range(deals):
        drawn = random.sample(unseen, hidden + 5 - len(board))
        theirs = [drawn[place] | drawn[place + 1] for place in range(0, hidden, 2)]
        best = best_of([mine, *theirs], shown + sum(drawn[hidden:]))
        won += (best[0] == 0) / len(best)
    return won / deals
