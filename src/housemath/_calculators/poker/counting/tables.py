"""Look-up tables of hand strength, all generated from the evaluator.

Flushes aside, strength depends only on ranks, and the 2,598,960 boards have just 6,175 multisets of
ranks. A *runout* here is such a multiset, for the cards still to come. A hand's strength is the
larger of two look-ups: one by its two ranks and the runout, and one by the ranks in a single suit.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._calculators.poker.evaluator import ALL_RANKS, flush_strength, mask_of, rank_strength
from housemath._calculators.poker.hands import HANDS, hand_class
from housemath._calculators.poker.spot import Spot
from housemath._calculators.poker.tally import PLAYED, ShowdownTally, Tallies
from housemath._engine.compiled.jit import compiled

Array: TypeAlias = NDArray[Any]

# By the index of a starting hand: its two cards, their mask, and its class.
CARDS = np.array(HANDS)
MASKS = np.array([mask_of(cards) for cards in HANDS])
CLASSES = np.array([hand_class(hand) for hand in range(len(HANDS))])
# The 91 pairs of ranks, and each hand's index among them.
_RANK_PAIRS, _RANK_PAIR_OF = np.unique(CARDS // 4, axis=0, return_inverse=True)
# A multiset's key is the sum of 8**rank, so keys add. These are the keys of each mask of ranks.
RANK_KEYS = (np.arange(ALL_RANKS + 1)[:, None] >> np.arange(13) & 1) @ 8 ** np.arange(13)


class Runouts(NamedTuple):
    """Every multiset of ranks of one size, sorted by key."""

    keys: Array
    ranks: Array
    rank_counts: Array  # 6 * rank + its multiplicity, for each distinct rank. Padded to 5 with 0.


class Strengths(NamedTuple):
    by_ranks: Array  # Without flushes, by a row for each pair of ranks in play, and by runout.
    row_of: Array  # Each starting hand's row in `by_ranks`.
    by_flush: Array  # By the mask of ranks in one suit; 0 where that is no flush.


@cache
def runouts(size: int) -> Runouts:
    ranks = np.array(list(combinations_with_replacement(range(13), size)), np.int64)
    keys = (8**ranks).sum(axis=1)
    order = np.argsort(keys)
    copies = keys[order, None] // 8 ** np.arange(13) % 8
    rank_counts = np.sort(np.where(copies, 6 * np.arange(13) + copies, 0), axis=1)[:, -5:]
    return Runouts(keys[order], ranks[order], rank_counts.astype(np.uint8))


@cache
def _flush_strengths() -> Array:
    by_flush = np.empty(ALL_RANKS + 1, np.int32)
    _FILL_FLUSHES(by_flush)
    return by_flush


def strengths(spot: Spot) -> Strengths:
    ranks = runouts(spot.to_come).ranks
    in_play = np.zeros(len(_RANK_PAIRS), bool)
    in_play[_RANK_PAIR_OF[[hand for held in spot.ranges for hand in held.weights]]] = True
    pairs = _RANK_PAIRS[in_play]
    by_ranks = np.empty((len(pairs), len(ranks)), np.int32)
    _FILL_RANKS(np.array(spot.board, np.int64) // 4, ranks, pairs, by_ranks)
    return Strengths(by_ranks, (in_play.cumsum() - 1)[_RANK_PAIR_OF], _flush_strengths())


def dense_weights(spot: Spot, dtype: type = object) -> Array:
    """Weights by player and hand; by default as Python's integers, which cannot overflow."""
    weights: Array = np.zeros((len(spot.ranges), len(HANDS)), dtype)
    for row, held in zip(weights, spot.ranges, strict=True):
        row[list(held.weights)] = list(held.weights.values())
    return weights


def to_tallies(counts: Iterable[Array]) -> Tallies:
    """From an array by player, hand class and field. Classes that never played are left out."""
    return [
        {int(row): ShowdownTally(*rows[row].tolist()) for row in np.flatnonzero(rows[:, PLAYED])}
        for rows in counts
    ]


def _with_ranks(mask: int, ranks: Array) -> int:
    """Add each rank in the first suit that lacks it. A fifth copy, never dealt, is dropped."""
    for index in range(len(ranks)):
        bit = 1 << ranks[index]
        for _ in range(3):
            bit = bit << 13 if mask & bit else bit
        mask |= bit
    return mask


def _fill_ranks(board: Array, ranks: Array, pairs: Array, by_ranks: Array) -> None:
    board_mask = _with_ranks(0, board)
    for runout in range(len(ranks)):
        mask = _with_ranks(board_mask, ranks[runout])
        for pair in range(len(pairs)):
            by_ranks[pair, runout] = rank_strength(_with_ranks(mask, pairs[pair]))


def _fill_flushes(by_flush: Array) -> None:
    for ranks in range(len(by_flush)):
        by_flush[ranks] = flush_strength(ranks)


_FILL_FLUSHES = compiled(_fill_flushes)
_FILL_RANKS = compiled(_fill_ranks)
