"""Diamonds: five gems of seven colours, paid by how many are alike."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.list_outcomes import WordList
from housemath._engine.players import Player
from housemath._games.sites.stake import STAKE, THIRD_PARTY_PAYS, single_bet, stake_below

GEMS = ("green", "purple", "yellow", "red", "cyan", "pink", "blue")
# By the pairs of gems that are alike, of which a full house has 3 + 1: the hand's name, its
# multiplier, and its ways out of 7^5.
_HANDS = {
    0: ("nothing", "0", 2520),
    1: ("pair", "0.1", 8400),
    2: ("two-pairs", "2", 3150),
    3: ("three-alike", "3", 2100),
    4: ("full-house", "4", 420),
    6: ("four-alike", "5", 210),
    10: ("five-alike", "50", 7),
}


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result counts the pairs of gems that are alike, which tells every hand apart."""
    seen = pairs = 0  # `seen` has three bits for each colour.
    for _ in range(5):
        gem = stake_below(draws, 7)
        draws.show("gem", gem)
        pairs += seen >> 3 * gem & 7
        seen += 1 << 3 * gem
    return pairs


def _pairs_alike(gems: Sequence[int], settings: Any) -> int | None:
    return sum(a == b for a, b in combinations(gems, 2)) if len(gems) == 5 else None


class Gems(WordList):
    def group(self, result: int) -> str:
        return _HANDS[result][0]


def _law(settings: Any) -> Law:
    return WeightedLaw({pairs: ways for pairs, (_, _, ways) in _HANDS.items()})


GAMES = (
    STAKE.game(
        "diamonds",
        about=msg("Five gems of seven colours, paid by how many are alike."),
        formula=msg(
            "each gem is number floor(f × 7) of green, purple, yellow, red, cyan, pink and blue"
        ),
        note=THIRD_PARTY_PAYS,
        rule=stake_rule,
        outcome=Gems(GEMS, width=5, result=_pairs_alike),
        bets=lambda _: single_bet("hand", {n: Fraction(hand[1]) for n, hand in _HANDS.items()}),
        law=_law,
    ),
)
