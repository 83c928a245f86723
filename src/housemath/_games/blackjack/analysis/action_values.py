"""The expected profit of each action, for every hand against every up card, from one shoe.

Dynamic programme over hands: standing is valued from the dealer's endings, and hitting from the
hands with one more card. Cards are exchangeable, so the dealer's are treated as dealt last. Every
figure is therefore joint with the up card: it is already multiplied by the chance of that card.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from housemath._engine.compiled.jit import compiled
from housemath._games.blackjack.analysis import Flags, Floats, Integers
from housemath._games.blackjack.analysis.dealer import BUSTED, ENDINGS, NATURAL, ending_chances
from housemath._games.blackjack.hands import ACE, BUST, EMPTY, TEN, VALUES, all_hands, best_total
from housemath._games.blackjack.rule import DOUBLE, HIT, STAND, SURRENDER, BlackjackRules

_ALL = slice(None)


class HandArrays(NamedTuple):
    counts: Integers  # [hand, value]: how many such cards the hand holds.
    next_hand: Integers  # [hand, value]: the hand after drawing that card, or BUST.
    total: Integers  # [hand]: its best total.
    size: Integers  # [hand]: its number of cards.
    two_cards: Integers  # [value, value]: the hand of those two cards.


@cache
def hand_arrays() -> HandArrays:
    hands = all_hands()
    counts = np.array([[cards.count(value) for value in VALUES] for cards in hands.cards])
    next_hand = np.array(hands.next_hand, np.int64).reshape(-1, TEN)
    total = np.array([best_total(sum(cards), ACE in cards) for cards in hands.cards])
    return HandArrays(counts, next_hand, total, counts.sum(axis=1), next_hand[next_hand[EMPTY]])


class ActionValues:
    """The figures of some `hands`, given in rising order, from a shoe of card counts by [value].

    `reuse` gives the figures of a shoe with one more card, and that card's value. A hand that holds
    the extra card there leaves the same shoe as ours does here, so its dealer's endings are copied.
    """

    def __init__(
        self, shoe: Floats, rules: BlackjackRules, hands: Integers, reuse: tuple[Self, int] | None
    ) -> None:
        arrays, finite = hand_arrays(), rules.decks > 0
        self.hands = hands
        remaining = np.maximum(shoe - arrays.counts[hands] * finite, 0)
        self._endings, new = np.empty((len(hands), TEN, ENDINGS)), np.ones(len(hands), bool)
        if reuse:
            other, with_card = reuse[0], arrays.next_hand[hands, reuse[1] - 1]
            new = ~np.isin(with_card, other.hands)
            self._endings[~new] = other._endings[np.searchsorted(other.hands, with_card[~new])]
        self._endings[new] = ending_chances(remaining[new], finite, rules.h17)
        # [hand, ending]: standing returns 2 for a win, 1 for a push and 0 for a loss.
        payout = np.sign(arrays.total[hands, None] - np.arange(17, 17 + ENDINGS)) + 1.0
        payout[:, BUSTED], payout[:, NATURAL] = 2, 0
        # All by [hand, up]. `draw` is also read by [hand, value], as the chance of the next card.
        self.draw, self.stand_return, self.dealer_natural = np.zeros((3, *arrays.next_hand.shape))
        self.draw[hands] = remaining / np.maximum(remaining.sum(axis=1, keepdims=True), 1)
        self.stand_return[hands] = np.einsum("hue,he->hu", self._endings, payout)
        self.dealer_natural[hands] = self._endings[:, :, NATURAL]
        self.no_natural = self.draw - self.dealer_natural
        # With a peek, a dealer's blackjack ends the round first. `round_value` charges that loss.
        self.gets_to_act = self.no_natural if rules.peek else self.draw

    def profits(self, hits: Flags, of: Integers | slice = _ALL, optimise: bool = False) -> Floats:
        """[action, hand, up], for the hands `of`. The caller fills in the plane for splitting.

        `hits[hand, up]` says whether to hit again later. `optimise` sets it to the best choices.
        """
        returns = np.zeros((4, *hits.shape))
        returns[:2] = self.stand_return
        compiled(_backward_pass)(self.hands, hand_arrays(), self.draw, hits, optimise, returns)
        _, stand, hit, double = returns[:, of]
        profits = np.zeros((SURRENDER + 1, *hit.shape))
        profits[HIT], profits[STAND] = hit, stand
        profits[DOUBLE], profits[SURRENDER] = double, self.no_natural[of] / 2
        profits -= self.gets_to_act[of]  # The stake.
        profits[DOUBLE] *= 2
        return profits

    def reach_chances(self, dealt: Floats, hits: Flags) -> Floats:
        """[hand, up]: the chance of ever holding each hand, from the chance of being `dealt` it."""
        reached = dealt.copy()
        compiled(_forward_pass)(self.hands, hand_arrays(), self.draw, hits, reached)
        return reached


def _backward_pass(
    hands: Integers, arrays: HandArrays, draw: Floats, hits: Flags, optimise: bool, returns: Floats
) -> None:
    # The return per unit staked, by [hand, up]: of playing on as `hits` says, and of each action.
    play_on, stand, hit, double = returns[0], returns[1], returns[2], returns[3]
    for hand in hands[::-1]:
        for value in range(TEN):
            next_hand, chance = arrays.next_hand[hand, value], draw[hand, value]
            if next_hand != BUST:
                for up in range(TEN):
                    hit[hand, up] += chance * play_on[next_hand, up]
                    double[hand, up] += chance * stand[next_hand, up]
        if arrays.total[hand] < 21:
            for up in range(TEN):
                if optimise:
                    hits[hand, up] = hit[hand, up] > stand[hand, up]
                if hits[hand, up]:
                    play_on[hand, up] = hit[hand, up]


def _forward_pass(
    hands: Integers, arrays: HandArrays, draw: Floats, hits: Flags, reached: Floats
) -> None:
    for hand in hands:
        for value in range(TEN):
            next_hand = arrays.next_hand[hand, value]
            if next_hand != BUST:
                for up in range(TEN):
                    reached[next_hand, up] += hits[hand, up] * draw[hand, value] * reached[hand, up]
