"""Sampling without bias.

Each player's hand is drawn from the whole range, and a deal with a shared card is thrown away
whole. Redrawing only the clashing hand would favour the earlier players' cards. Players
who may hold any two cards are the exception: dealt last, they always have equally many hands left.
"""

import math
from typing import NamedTuple

import numpy as np

from housemath._calculators.poker.counting import tables
from housemath._calculators.poker.counting.tables import KINDS, MASKS, Array
from housemath._calculators.poker.evaluator import mask_of, strength
from housemath._calculators.poker.spot import Spot, never_together
from housemath._calculators.poker.tally import Tallies, contest, credit
from housemath._core.progress import progress
from housemath._engine.compiled.jit import compiled

_BATCH = 250_000  # Random numbers.
# Ranges that give fewer deals than this from their first batches are refused.
_TRIAL_BATCHES, _TRIAL_DEALS = 80, 20
# The most random numbers spent for each deal asked for, beyond the trial.
_EFFORT = 100
_GUIDES = 4096


class _Ranges(NamedTuple):
    order: Array  # The players, in the order dealt.
    narrow: int  # How many of them cannot hold just any two cards.
    hands: Array  # By player, like the next two.
    running: Array  # The running share of the weight.
    guides: Array  # Where in it to start looking.


def sample(spot: Spot, deals: int, seed: int) -> Tallies:
    """Tallies of this many deals, or of fewer if the ranges seldom fit together."""
    ranges, random = _ranges(spot), np.random.default_rng(seed)
    counts = np.zeros((len(spot.ranges), 169, 4), np.int64)
    hands, units = np.zeros(len(spot.ranges), np.int64), np.empty(_BATCH)
    board, done = mask_of(spot.board), 0
    with progress("Sampling deals", deals) as advance:
        for batch in range(1, _TRIAL_BATCHES + deals * _EFFORT // _BATCH + 1):
            random.random(out=units)
            dealt = _DEAL(
                units, deals - done, ranges, board, spot.gone, spot.to_come, hands, counts
            )
            advance(dealt)
            done += dealt
            if done == deals:
                break
            if batch == _TRIAL_BATCHES and done < _TRIAL_DEALS:
                raise never_together(spot, "never or hardly ever")
    return tables.tallies_of(counts)


def _ranges(spot: Spot) -> _Ranges:
    weights = tables.dense_weights(spot)
    hands = np.argsort(weights == 0, axis=1, kind="stable")
    sums = np.take_along_axis(weights, hands, axis=1).cumsum(axis=1)
    running = (sums / sums[:, -1:]).astype(float)
    guides = [np.searchsorted(row, np.arange(_GUIDES) / _GUIDES, "right") for row in running]
    every_hand = math.comb(len(spot.unseen()), 2)
    wide = [
        len(held.weights) == every_hand and len(set(held.weights.values())) == 1 and not held.cards
        for held in spot.ranges
    ]
    order = np.argsort(wide, kind="stable")
    return _Ranges(order, wide.count(False), hands, running, np.array(guides, np.uint16))


def _deal(
    units: Array,
    wanted: int,
    ranges: _Ranges,
    board: int,
    gone: int,
    to_come: int,
    hands: Array,
    counts: Array,
) -> int:
    """Play deals until the random numbers run out, and return how many."""
    dealt, turn, used = 0, 0, gone
    whole, missing = board, to_come
    for unit in units:
        if turn < len(hands):
            player = ranges.order[turn]
            hands[player] = _pick(ranges, player, unit)
            if not used & MASKS[hands[player]]:
                turn, used = turn + 1, used | MASKS[hands[player]]
            elif turn < ranges.narrow:
                turn, used = 0, gone
        else:
            card = 1 << int(unit * 52)
            if not used & card:
                whole, used, missing = whole | card, used | card, missing - 1
        if turn == len(hands) and not missing:
            _show_down(hands, whole, counts)
            dealt, turn, used = dealt + 1, 0, gone
            whole, missing = board, to_come
            if dealt == wanted:
                break
    return dealt


def _pick(ranges: _Ranges, player: int, unit: float) -> int:
    place = int(ranges.guides[player, int(unit * _GUIDES)])
    while ranges.running[player, place] <= unit:
        place += 1
    return int(ranges.hands[player, place])


def _show_down(hands: Array, board: int, counts: Array) -> None:
    best, winners = 0, 0
    for player in range(len(hands)):
        best, winners = contest(best, winners, player, strength(board | MASKS[hands[player]]))
    for player in range(len(hands)):
        credit(counts[player, KINDS[hands[player]]], player, winners, 1)


_DEAL = compiled(_deal)
