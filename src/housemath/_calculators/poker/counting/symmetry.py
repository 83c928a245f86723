"""Renaming the suits changes no showdown, so one of each set of look-alikes is enough."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from housemath._calculators.poker.counting.tables import CARDS, Array
from housemath._calculators.poker.evaluator import mask_of, suit_ranks
from housemath._engine.compiled.jit import compiled

RENAMINGS = np.array(list(permutations(range(4))))


def _renamed_hands() -> Array:
    index = np.zeros((52, 52), np.int16)
    index[CARDS[:, 0], CARDS[:, 1]] = index[CARDS[:, 1], CARDS[:, 0]] = np.arange(len(CARDS))
    cards = CARDS // 4 * 4 + RENAMINGS[:, CARDS % 4]
    return np.ascontiguousarray(index[cards[..., 0], cards[..., 1]])


# What each renaming makes of each hand.
RENAMED = _renamed_hands()


def fixing(*card_sets: Sequence[int]) -> Array:
    """The indexes of the renamings that leave each set of cards as it is."""
    suits = [[suit_ranks(mask_of(cards), suit) for cards in card_sets] for suit in range(4)]
    alike = np.array([suits.index(ranks) for ranks in suits])
    return np.flatnonzero((alike[RENAMINGS] == alike).all(axis=1))


def first_look_alikes(deals: Array, renamings: Array) -> Array:
    """For each row of hands, the earliest row that a renaming makes of it."""
    firsts = deals.copy()
    _FIND_FIRSTS(deals, RENAMED[renamings], firsts)
    return firsts


def board_copies(boards: Array, renamings: Array) -> Array:
    """For the lowest mask of each set of look-alikes, the size of the set; 0 for the others."""
    copies = np.zeros(len(boards), np.int64)
    _COUNT_COPIES(boards, RENAMINGS[renamings], copies)
    return copies


def _find_firsts(deals: Array, renamed: Array, firsts: Array) -> None:
    for deal in range(len(deals)):
        for renaming in range(len(renamed)):
            earlier = False
            for player in range(deals.shape[1]):
                hand = renamed[renaming, deals[deal, player]]
                if earlier or hand < firsts[deal, player]:
                    firsts[deal, player] = hand
                    earlier = True
                elif hand > firsts[deal, player]:
                    break


def _count_copies(boards: Array, renamings: Array, copies: Array) -> None:
    for index in range(len(boards)):
        board, unchanged = boards[index], 0
        for renaming in range(len(renamings)):
            renamed = 0
            for suit in range(4):
                renamed |= suit_ranks(board, suit) << 13 * renamings[renaming, suit]
            if renamed < board:
                break
            unchanged += renamed == board
        else:
            copies[index] = len(renamings) // unchanged


_FIND_FIRSTS = compiled(_find_firsts)
_COUNT_COPIES = compiled(_count_copies)
