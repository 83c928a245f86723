"""Showdowns in the interpreter, with nothing but the standard library. Cards are 0 to 51."""

from collections.abc import Sequence
from random import Random

from housemath._calculators.poker.evaluator import card_bit, mask_of, strength


def winners_of_masks(holes: Sequence[int], board: int) -> list[int]:
    """The indices in `holes` of the hands that take or share the pot, in order."""
    strengths = [strength(hole | board) for hole in holes]
    best = max(strengths)
    return [index for index, value in enumerate(strengths) if value == best]


def rough_equity(
    hole: Sequence[int], board: Sequence[int], opponents: int, random: Random, deals: int = 600
) -> float:
    """A hand's share of the pot against unknown hands, sampled from `random` alone.

    It is meant for a bot's decision: 600 deals give a standard error of at most 0.021.
    """
    unseen = [card_bit(card) for card in range(52) if card not in (*hole, *board)]
    mine, board_mask, hole_cards = mask_of(hole), mask_of(board), 2 * opponents
    won = 0.0
    for _ in range(deals):
        drawn = random.sample(unseen, hole_cards + 5 - len(board))
        theirs = [drawn[index] | drawn[index + 1] for index in range(0, hole_cards, 2)]
        best = winners_of_masks([mine, *theirs], board_mask + sum(drawn[hole_cards:]))
        won += 1 / len(best) if 0 in best else 0
    return won / deals
