"""Exact counting deal by deal, for any number of players.

Boards are not dealt one at a time. Only one suit can have three cards on a board, so a showdown is
settled by the board's ranks and by which of them are in that suit. Each such pattern is played
once, and weighted by the number of boards that show it.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from housemath._calculators.poker.counting import tables
from housemath._calculators.poker.counting.symmetry import first_look_alikes, fixing
from housemath._calculators.poker.counting.tables import KINDS, MASKS, SUIT_KEYS, Array
from housemath._calculators.poker.evaluator import ALL_RANKS, bit_count, mask_of, suit_ranks
from housemath._calculators.poker.spot import Spot, never_together
from housemath._calculators.poker.tally import POT, Tallies, contest, credit
from housemath._core.progress import progress
from housemath._engine.compiled.jit import compiled

_MOST_DEALS = 2_500_000  # What memory allows.
_CHUNK = 20_000
_CHOOSE = np.array([[math.comb(cards, copies) for copies in range(6)] for cards in range(5)])
# Rough seconds for each player in one deal, by the cards to come.
_SECONDS = {0: 1.2e-7, 1: 1.6e-7, 2: 5e-7, 5: 1.5e-4}


class Matchups(NamedTuple):
    """Every deal, in the order of `matchup_of`: its row in `distinct`, which plays just like it."""

    deals: Array
    matchup_of: Array
    distinct: Array


class _Patterns(NamedTuple):
    """The runouts, split into ranks of one suit and a rest of up to two cards in other suits."""

    groups: Array
    suited: Array  # Masks of ranks, the fullest first.
    rest_groups: Array  # The rests of no, one and two cards, in turn.
    rest_start: Array  # Where each of those three begins.
    runout_of: Array  # By suited ranks, and by rest from its start.


class _Scratch(NamedTuple):
    ways: Array  # By runout.
    rest_ways: Array
    group_ways: Array
    pairs: Array  # By player.
    suited: Array
    flushes: Array
    by_winners: Array


def cost_of_one(spot: Spot) -> float:
    return _SECONDS[spot.to_come] * len(spot.ranges)


def list_matchups(spot: Spot, most: int) -> Matchups | None:
    """The deals, or None if more than `most` of them would have to be played."""
    # After the flop, playing a deal costs less than finding its look-alikes.
    renamings = fixing(spot.dead)[: 1 if spot.board else None]
    deals = _deals(spot, min(_MOST_DEALS, most * len(renamings)))
    if deals is None:
        return None
    if len(renamings) == 1 or len(deals) == 1:
        return Matchups(deals, np.arange(len(deals)), deals)
    firsts = first_look_alikes(deals, renamings)
    order = np.lexsort(firsts.T)
    firsts = firsts[order]
    new = np.append(True, (firsts[1:] != firsts[:-1]).any(axis=1))
    return Matchups(deals[order], np.cumsum(new) - 1, firsts[new]) if new.sum() <= most else None


def _deals(spot: Spot, most: int) -> Array | None:
    """Rows of hands that share no card. Narrow ranges go first, so that dead ends show early."""
    deals = np.zeros((1, len(spot.ranges)), np.int16)
    used = np.zeros(1, np.int64)
    for player, held in sorted(enumerate(spot.ranges), key=lambda seat: len(seat[1].weights)):
        fitting, found = [], 0
        for hand in held.weights:
            fitting.append(np.flatnonzero(used & MASKS[hand] == 0))
            found += len(fitting[-1])
            if found > _MOST_DEALS:
                return None
        if not found:
            raise never_together(spot)
        rows = np.concatenate(fitting)
        deals = deals[rows]
        deals[:, player] = np.repeat(list(held.weights), list(map(len, fitting)))
        used = used[rows] | MASKS[deals[:, player]]
    return deals if len(deals) <= most else None


def count_matchups(spot: Spot, matchups: Matchups) -> Tallies:
    players = len(spot.ranges)
    heaviest = math.prod(max(held.weights.values()) for held in spot.ranges)
    fits = heaviest * len(matchups.deals) * spot.boards * POT < 2**63
    weights = tables.dense_weights(spot, np.int64 if fits else object)
    counts = np.zeros((players, 169, 4), weights.dtype)

    patterns = _patterns(spot.to_come)
    sizes = len(patterns.groups), len(patterns.rest_groups), 6 * 13, *[players] * 3, 2**players
    scratch = _Scratch(*(np.zeros(size, np.int64) for size in sizes))
    strengths = *tables.rank_strengths(spot), tables.flush_strengths()
    step = min(_CHUNK, int(0.1 / cost_of_one(spot)))
    with progress("Counting deals", len(matchups.distinct)) as advance:
        for start in range(0, len(matchups.distinct), step):
            chunk = matchups.distinct[start : start + step]
            results = np.zeros((len(chunk), players, 4), np.int64)
            _PLAY_ALL(chunk, mask_of(spot.board), spot.gone, patterns, *strengths, scratch, results)
            rows = slice(*np.searchsorted(matchups.matchup_of, [start, start + step]))
            deals, result_of = matchups.deals[rows], matchups.matchup_of[rows] - start
            weight = weights[np.arange(players), deals].prod(axis=1)[:, None]
            for player in range(players):
                played = weight * results[result_of, player]
                np.add.at(counts[player], KINDS[deals[:, player]], played)
            advance(len(chunk))
    return tables.tallies_of(counts)


@cache
def _patterns(to_come: int) -> _Patterns:
    whole = tables.runouts(to_come)
    rests = [tables.runouts(size) for size in range(3)]
    masks = np.arange(len(SUIT_KEYS))
    suited = [masks[np.bitwise_count(masks) == to_come - size] for size in range(3)]
    runout_of = []
    for ranks, rest in zip(suited, rests, strict=True):
        found = np.searchsorted(whole.keys, SUIT_KEYS[ranks, None] + rest.keys)
        runout_of.append(np.pad(found, [(0, 0), (0, len(rests[2].keys) - len(rest.keys))]))
    return _Patterns(
        whole.groups,
        np.concatenate(suited),
        np.concatenate([rest.groups for rest in rests]),
        np.cumsum([0, *(len(rest.keys) for rest in rests)]),
        np.concatenate(runout_of).astype(np.uint16),
    )


def _play_all(
    deals: Array,
    board: int,
    gone: int,
    patterns: _Patterns,
    by_ranks: Array,
    pair_of: Array,
    by_flush: Array,
    scratch: _Scratch,
    results: Array,
) -> None:
    for deal in range(len(deals)):
        hands, free = deals[deal], ~gone
        for player in range(len(hands)):
            free &= ~MASKS[hands[player]]
            scratch.pairs[player] = pair_of[hands[player]]
        _count_ways(patterns.groups, free, scratch.group_ways, scratch.ways)
        for suit in range(4):
            _play_flushes(hands, suit, board, free, patterns, by_ranks, by_flush, scratch)
        scratch.flushes[:] = 0
        for runout in range(len(scratch.ways)):
            scratch.by_winners[_winners(runout, by_ranks, scratch)] += scratch.ways[runout]
        for winners in range(len(scratch.by_winners)):
            if scratch.by_winners[winners]:
                for player in range(len(hands)):
                    credit(results[deal, player], player, winners, scratch.by_winners[winners])
        scratch.by_winners[:] = 0


def _play_flushes(
    hands: Array,
    suit: int,
    board: int,
    free: int,
    patterns: _Patterns,
    by_ranks: Array,
    by_flush: Array,
    scratch: _Scratch,
) -> None:
    """Play the boards that give someone a flush in this suit, and take them off `scratch.ways`."""
    longest = 0
    for player in range(len(hands)):
        scratch.suited[player] = suit_ranks(board | MASKS[hands[player]], suit)
        longest = max(longest, bit_count(scratch.suited[player]))
    to_come = 5 - bit_count(board)
    twins = _twins(hands, suit, board, free)
    if longest + to_come < 5 or not twins:
        return
    others = free & ~(ALL_RANKS << 13 * suit)
    _count_ways(patterns.rest_groups, others, scratch.group_ways, scratch.rest_ways)
    for pattern in range(len(patterns.suited)):
        ranks = patterns.suited[pattern]
        if longest + bit_count(ranks) < 5:
            break
        if ranks & ~suit_ranks(free, suit):
            continue
        for player in range(len(hands)):
            scratch.flushes[player] = by_flush[scratch.suited[player] | ranks]
        size = to_come - bit_count(ranks)
        start = patterns.rest_start[size]
        for rest in range(patterns.rest_start[size + 1] - start):
            runout, ways = (
                patterns.runout_of[pattern, rest],
                twins * scratch.rest_ways[start + rest],
            )
            scratch.ways[runout] -= ways
            scratch.by_winners[_winners(runout, by_ranks, scratch)] += ways


def _twins(hands: Array, suit: int, board: int, free: int) -> int:
    """How many suits lie exactly as this one does; 0 if an earlier one has stood for them all."""
    twins = 0
    for other in range(4):
        differ = _difference(board, suit, other) | _difference(free, suit, other)
        for hand in hands:
            differ |= _difference(MASKS[hand], suit, other)
        if not differ and other < suit:
            return 0
        twins += not differ
    return twins


def _difference(mask: int, suit: int, other: int) -> int:
    return suit_ranks(mask, suit) ^ suit_ranks(mask, other)


def _count_ways(groups: Array, free: int, group_ways: Array, ways: Array) -> None:
    """In how many ways each list of ranks can be drawn from the free cards."""
    for rank in range(13):
        cards = 0
        for suit in range(4):
            cards += suit_ranks(free, suit) >> rank & 1
        for copies in range(6):
            group_ways[6 * rank + copies] = _CHOOSE[cards, copies]
    for row in range(len(groups)):
        product = 1
        for group in range(5):
            product *= group_ways[groups[row, group]]
        ways[row] = product


def _winners(runout: int, by_ranks: Array, scratch: _Scratch) -> int:
    best, winners = 0, 0
    for player in range(len(scratch.pairs)):
        found = max(by_ranks[scratch.pairs[player], runout], scratch.flushes[player])
        best, winners = contest(best, winners, player, found)
    return winners


_PLAY_ALL = compiled(_play_all)
