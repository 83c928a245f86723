"""Look-up tables, all generated from the evaluator.

Flushes aside, a hand's strength depends only on ranks, and the 2,598,960 boards have just 6,175
lists of ranks. A *runout* here is such a list, for the cards still to come.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._calculators.poker.evaluator import ALL_RANKS, flush_strength, mask_of, rank_strength
from housemath._calculators.poker.hands import HANDS, kind_of
from housemath._calculators.poker.spot import Spot
from housemath._calculators.poker.tally import Tallies, Tally
from housemath._engine.compiled.jit import compiled

Array: TypeAlias = NDArray[Any]

CARDS = np.array(HANDS)
MASKS = np.array([mask_of(cards) for cards in HANDS])
KINDS = np.array([kind_of(hand) for hand in range(len(HANDS))])
# The 91 pairs of ranks, and each hand's place among them.
_RANK_PAIRS, _PAIR_OF = np.unique(CARDS // 4, axis=0, return_inverse=True)
# A list of ranks is known by the sum of its ranks' keys, three bits to a rank.
SUIT_KEYS = (np.arange(ALL_RANKS + 1)[:, None] >> np.arange(13) & 1) @ 8 ** np.arange(13)


class Runouts(NamedTuple):
    """Every list of ranks of one length, in the order of their keys."""

    keys: Array
    ranks: Array
    # For each rank in the list, 6 * rank + its copies; 0 fills the row.
    groups: Array


@cache
def runouts(size: int) -> Runouts:
    ranks = np.array(list(combinations_with_replacement(range(13), size)), np.int64)
    keys = (8**ranks).sum(axis=1)
    order = np.argsort(keys)
    copies = keys[order, None] >> 3 * np.arange(13) & 7
    groups = np.sort(np.where(copies, 6 * np.arange(13) + copies, 0), axis=1)[:, -5:]
    return Runouts(keys[order], ranks[order], groups.astype(np.uint8))


@cache
def flush_strengths() -> Array:
    """The strength of each set of ranks in one suit."""
    strengths = np.empty(ALL_RANKS + 1, np.int32)
    _FILL_FLUSHES(strengths)
    return strengths


def rank_strengths(spot: Spot) -> tuple[Array, Array]:
    """Strengths without flushes, by a pair of ranks in play and by runout; and each hand's row."""
    ranks = runouts(spot.to_come).ranks
    in_play = np.zeros(len(_RANK_PAIRS), bool)
    in_play[_PAIR_OF[[hand for held in spot.ranges for hand in held.weights]]] = True
    pairs = _RANK_PAIRS[in_play]
    strengths = np.empty((len(pairs), len(ranks)), np.int32)
    _FILL_RANKS(np.array(spot.board, np.int64) // 4, ranks, pairs, strengths)
    return strengths, (in_play.cumsum() - 1)[_PAIR_OF]


def dense_weights(spot: Spot, dtype: type = object) -> Array:
    """Each player's weight of each hand; by default as Python's integers, which cannot overflow."""
    weights: Array = np.zeros((len(spot.ranges), len(HANDS)), dtype)
    for row, held in zip(weights, spot.ranges, strict=True):
        row[list(held.weights)] = list(held.weights.values())
    return weights


def tallies_of(counts: Iterable[Array]) -> Tallies:
    """From an array by player, kind and count. Kinds that never played are left out."""
    return [
        {int(kind): Tally(*rows[kind].tolist()) for kind in np.flatnonzero(rows[:, 0])}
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


def _fill_ranks(board: Array, ranks: Array, pairs: Array, strengths: Array) -> None:
    shown = _with_ranks(0, board)
    for runout in range(len(ranks)):
        mask = _with_ranks(shown, ranks[runout])
        for pair in range(len(pairs)):
            strengths[pair, runout] = rank_strength(_with_ranks(mask, pairs[pair]))


def _fill_flushes(strengths: Array) -> None:
    for ranks in range(len(strengths)):
        strengths[ranks] = flush_strength(ranks)


_FILL_RANKS = compiled(_fill_ranks)
_FILL_FLUSHES = compiled(_fill_flushes)
