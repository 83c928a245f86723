"""Exact counting board by board, for two wide ranges.

On each board, every hand is ranked once. A sweep from the weakest hand up keeps the weight passed
so far, in all and by card, which gives what a hand beats without the hands that it blocks.
"""

import math
from typing import NamedTuple

import numpy as np

from housemath._calculators.poker.counting import tables
from housemath._calculators.poker.counting.symmetry import RENAMED, board_copies, fixing
from housemath._calculators.poker.counting.tables import CARDS, KINDS, MASKS, SUIT_KEYS, Array
from housemath._calculators.poker.evaluator import (
    ALL_RANKS,
    bit_count,
    card_bit,
    mask_of,
    suit_ranks,
)
from housemath._calculators.poker.spot import Spot, never_together
from housemath._calculators.poker.tally import POT, Tallies
from housemath._core.progress import progress
from housemath._engine.compiled.jit import compiled

# A hand meets 990 others on at most 2,598,960 boards, so weights of 31 bits keep its sum under
# 2^63. Longer weights are counted 31 bits at a time.
_WEIGHT_BITS = 31
_HAND_BITS = 11
_DIGIT_BITS = 7  # Two such digits hold a level: there are 7,462 different hands.
_ALL = 52  # The row for all hands, after the row for each card.
_CHUNK = 8000


class _Hands(NamedTuple):
    """The hands in either range."""

    masks: Array
    pairs: Array
    cards: Array
    weights: Array  # By hand and player.


class _Scratch(NamedTuple):
    ranked: Array  # A level and a hand in each.
    spare: Array
    starts: Array
    passed: Array  # By card and player.


def cost(spot: Spot) -> float:
    """Rough seconds."""
    first, second = (held.weights for held in spot.ranges)
    passes = math.ceil(max(*first.values(), *second.values()).bit_length() / _WEIGHT_BITS)
    each = (len(first | second) + 20) * passes * 2e-8 / len(_renamings(spot))
    return 0.005 + math.comb(spot.left + 4, spot.to_come) * (3e-8 + each)


def count_boards(spot: Spot) -> Tallies:
    weights = tables.dense_weights(spot)
    held = np.flatnonzero((weights != 0).any(axis=0))
    weights = weights[:, held].T
    met = _weight_met(CARDS[held], weights) * spot.boards
    if not (weights[:, 0] * met[:, 1]).any():
        raise never_together(spot)
    beaten, matched = _sweep_boards(spot, held, weights)
    counts = np.zeros((2, 169, 4), object)
    for player, other in (0, 1), (1, 0):
        won, tied = beaten[:, other], matched[:, other] - beaten[:, other]
        rows = np.stack([met[:, other], won, tied, won * POT + tied * (POT // 2)], axis=1)
        # One board stood for its look-alikes, so only the sums by kind of hand are true.
        np.add.at(counts[player], KINDS[held], rows * weights[:, player, None])
    return tables.tallies_of(counts)


def _renamings(spot: Spot) -> Array:
    """Those that change neither the known cards nor a range."""
    weights = tables.dense_weights(spot)
    fixed = fixing(spot.board, spot.dead)
    return np.array([index for index in fixed if (weights[:, RENAMED[index]] == weights).all()])


def _weight_met(cards: Array, weights: Array) -> Array:
    """For each hand, each player's weight of hands that share no card with it."""
    by_card = np.zeros((52, 2), object)
    np.add.at(by_card, cards, weights[:, None])
    return np.array(weights.sum(axis=0) - by_card[cards].sum(axis=1) + weights)


def _sweep_boards(spot: Spot, held: Array, weights: Array) -> Array:
    """Over all boards, the weight that each hand beats, and that it beats or ties."""
    boards = _boards(spot)
    copies = board_copies(boards, _renamings(spot))
    boards, copies = boards[copies > 0], copies[copies > 0]
    strengths, pair_of = tables.rank_strengths(spot)
    by_ranks, by_flush = _levels(strengths.T, tables.flush_strengths())
    ranked, starts = np.zeros(len(held), np.uint32), np.zeros(2**_DIGIT_BITS, np.uint32)
    scratch = _Scratch(ranked, ranked.copy(), starts, np.zeros((_ALL + 1, 2), np.int64))
    totals = np.zeros((2, len(held), 2), object)
    shifts = range(0, weights.max().bit_length(), _WEIGHT_BITS)
    with progress("Counting boards", len(boards) * len(shifts)) as advance:
        for shift in shifts:
            part = ((weights >> shift) % 2**_WEIGHT_BITS).astype(np.int64, order="C")
            hands = _Hands(MASKS[held], pair_of[held], CARDS[held].astype(np.uint8), part)
            sums = np.zeros(totals.shape, np.int64)
            for start in range(0, len(boards), _CHUNK):
                chunk = slice(start, start + _CHUNK)
                runouts = _runouts_of(boards[chunk], spot.to_come)
                whole = boards[chunk] | mask_of(spot.board)
                _SWEEP_ALL(whole, runouts, copies[chunk], hands, by_ranks, by_flush, scratch, sums)
                advance(len(whole))
            totals += sums.astype(object) << shift
    return totals


def _boards(spot: Spot) -> Array:
    """The mask of every way to finish the board."""
    bits = [bit for bit in map(card_bit, range(52)) if not bit & spot.gone]
    masks = np.zeros(1, np.int64)
    for size in range(spot.to_come):
        # The masks that use only the cards before this one come first.
        masks = np.concatenate([masks[: math.comb(n, size)] | bit for n, bit in enumerate(bits)])
    return masks


def _runouts_of(boards: Array, to_come: int) -> Array:
    keys = sum(SUIT_KEYS[boards >> 13 * suit & ALL_RANKS] for suit in range(4))
    return np.asarray(np.searchsorted(tables.runouts(to_come).keys, keys))


def _levels(*strengths: Array) -> list[Array]:
    """The tables of strengths, renumbered without gaps so that they sort in two passes."""
    known = np.union1d(*strengths)
    return [np.searchsorted(known, table).astype(np.uint32, order="C") for table in strengths]


def _sweep_all(
    boards: Array,
    runouts: Array,
    copies: Array,
    hands: _Hands,
    by_ranks: Array,
    by_flush: Array,
    scratch: _Scratch,
    sums: Array,
) -> None:
    for index in range(len(boards)):
        live = _rank(boards[index], hands, by_ranks[runouts[index]], by_flush, scratch.ranked)
        ranked, spare = scratch.ranked[:live], scratch.spare[:live]
        _sort_by_digit(ranked, _HAND_BITS, scratch.starts, spare)
        _sort_by_digit(spare, _HAND_BITS + _DIGIT_BITS, scratch.starts, ranked)
        _sweep(ranked, copies[index], hands, scratch.passed, sums)


def _rank(board: int, hands: _Hands, by_ranks: Array, by_flush: Array, ranked: Array) -> int:
    """List each hand that the board allows, behind its level, and return how many there are."""
    longest = 0
    for suit in range(4):
        if bit_count(suit_ranks(board, suit)) >= 3:
            longest = suit
    live = 0
    for hand in range(len(hands.masks)):
        flush = by_flush[suit_ranks(board | hands.masks[hand], longest)]
        ranked[live] = max(by_ranks[hands.pairs[hand]], flush) << _HAND_BITS | hand
        live += hands.masks[hand] & board == 0
    return live


def _sort_by_digit(items: Array, shift: int, starts: Array, into: Array) -> None:
    """One pass of a radix sort."""
    starts[:] = 0
    for item in items:
        starts[(item >> shift) % 2**_DIGIT_BITS] += 1
    before = 0
    for digit in range(len(starts)):
        starts[digit], before = before, before + starts[digit]
    for item in items:
        digit = (item >> shift) % 2**_DIGIT_BITS
        into[starts[digit]] = item
        starts[digit] += 1


def _sweep(ranked: Array, copies: int, hands: _Hands, passed: Array, sums: Array) -> None:
    passed[:] = 0
    start = 0
    while start < len(ranked):
        end, level = start, ranked[start] >> _HAND_BITS
        while end < len(ranked) and ranked[end] >> _HAND_BITS == level:
            _note_passed(ranked[end], 0, copies, hands, passed, sums)
            end += 1
        for item in ranked[start:end]:
            hand = item % 2**_HAND_BITS
            for player in range(2):
                weight = hands.weights[hand, player]
                passed[_ALL, player] += weight
                passed[hands.cards[hand, 0], player] += weight
                passed[hands.cards[hand, 1], player] += weight
        for item in ranked[start:end]:
            _note_passed(item, 1, copies, hands, passed, sums)
        start = end


def _note_passed(
    item: int, itself: int, copies: int, hands: _Hands, passed: Array, sums: Array
) -> None:
    """Add the weight passed so far that shares no card with a hand. `itself` is 1 if among it."""
    hand = item % 2**_HAND_BITS
    for player in range(2):
        blocked = passed[hands.cards[hand, 0], player] + passed[hands.cards[hand, 1], player]
        blocked -= itself * hands.weights[hand, player]  # It stands under both its cards.
        sums[itself, hand, player] += copies * (passed[_ALL, player] - blocked)


_SWEEP_ALL = compiled(_sweep_all)
