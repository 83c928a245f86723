"""What each action is worth, for every hand against every up card, from one shoe.

Cards are exchangeable, so the dealer's may be thought of as dealt last. Every value here is
therefore joint with the up card: it includes the chance that this card comes.
"""

from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from housemath._engine.compiled.jit import compiled
from housemath._games.blackjack.analysis.dealer import (
    BUSTED,
    ENDINGS,
    NATURAL,
    Floats,
    Integers,
    endings,
)
from housemath._games.blackjack.hands import (
    ACE,
    BUST,
    EMPTY,
    TEN,
    VALUES,
    all_hands,
    best_total,
)
from housemath._games.blackjack.rule import DOUBLE, HIT, STAND, SURRENDER, Rules

Flags: TypeAlias = NDArray[np.bool_]

_ALL = slice(None)


class Index(NamedTuple):
    """`all_hands` as arrays. Values and up cards are counted from 0."""

    counts: Integers  # [hand, value]
    after: Integers  # [hand, value]
    total: Integers
    size: Integers
    pairs: Integers  # [value, value]: the hand of those two cards.


@cache
def index() -> Index:
    hands = all_hands()
    counts = np.array([[cards.count(value) for value in VALUES] for cards in hands.cards])
    after = np.array(hands.after, np.int64).reshape(-1, TEN)
    total = np.array([best_total(sum(cards), ACE in cards) for cards in hands.cards])
    return Index(counts, after, total, counts.sum(axis=1), after[after[EMPTY]])


class Table:
    """The values of some `hands`, in rising order, dealt from a shoe. The others are left 0.

    `fuller` is a table whose shoe has one more card, and that card's value. Its hands with that
    card leave the same shoe as ours without it, which saves half of the dealer's work.
    """

    def __init__(
        self, shoe: Floats, rules: Rules, hands: Integers, fuller: "tuple[Table, int] | None" = None
    ) -> None:
        known = index()
        self.hands = hands
        left = np.maximum(shoe - known.counts[hands] * (rules.decks > 0), 0)
        self._ends, fresh = np.empty((len(hands), TEN, ENDINGS)), np.ones(len(hands), bool)
        if fuller:
            other, twins = fuller[0], known.after[hands, fuller[1] - 1]
            fresh = ~np.isin(twins, other.hands)
            self._ends[~fresh] = other._ends[np.searchsorted(other.hands, twins[~fresh])]
        self._ends[fresh] = endings(left[fresh], rules.decks > 0, rules.h17)
        back = np.sign(known.total[hands, None] - np.arange(17, 17 + ENDINGS)) + 1.0
        back[:, BUSTED], back[:, NATURAL] = 2, 0
        self.draw, self.stand, self.natural = np.zeros((3, *known.after.shape))
        self.draw[hands] = left / np.maximum(left.sum(axis=1, keepdims=True), 1)
        self.stand[hands] = np.einsum("hue,he->hu", self._ends, back)  # All that comes back.
        self.natural[hands] = self._ends[:, :, NATURAL]
        # The up card is drawn as any card is. After a peek, a blackjack takes no further stake.
        self.played = self.draw - self.natural
        self.at_risk = self.played if rules.peek else self.draw

    def profits(self, hits: Flags, of: Integers | slice = _ALL, *, improve: bool = False) -> Floats:
        """[action, hand, up], with `hits` deciding later cards. `improve` first makes it best."""
        known, onward = index(), self.stand.copy()
        hit, double = np.zeros((2, *onward.shape))
        compiled(_look_ahead)(
            self.hands,
            known.after,
            known.total,
            self.draw,
            self.stand,
            hits,
            improve,
            onward,
            hit,
            double,
        )
        profits = np.zeros((SURRENDER + 1, *hit[of].shape))
        profits[HIT], profits[STAND] = hit[of], self.stand[of]
        profits[DOUBLE], profits[SURRENDER] = double[of], self.played[of] / 2
        profits -= self.at_risk[of]
        profits[DOUBLE] *= 2
        return profits

    def reach(self, start: Floats, hits: Flags) -> Floats:
        """[hand, up]: the chance of holding each hand, from those at the `start`."""
        reached = start.copy()
        compiled(_spread)(self.hands, index().after, self.draw, hits, reached)
        return reached


def _look_ahead(
    hands: Integers,
    after: Integers,
    total: Integers,
    draw: Floats,
    stand: Floats,
    hits: Flags,
    improve: bool,
    onward: Floats,
    hit: Floats,
    double: Floats,
) -> None:
    for hand in hands[::-1]:
        for value in range(TEN):
            grown, chance = after[hand, value], draw[hand, value]
            if grown != BUST:
                for up in range(TEN):
                    hit[hand, up] += chance * onward[grown, up]
                    double[hand, up] += chance * stand[grown, up]
        for up in range(TEN if total[hand] < 21 else 0):
            if improve:
                hits[hand, up] = hit[hand, up] > stand[hand, up]
            if hits[hand, up]:
                onward[hand, up] = hit[hand, up]


def _spread(hands: Integers, after: Integers, draw: Floats, hits: Flags, reached: Floats) -> None:
    for hand in hands:
        for value in range(TEN):
            for up in range(TEN if after[hand, value] != BUST else 0):
                reached[after[hand, value], up] += (
                    hits[hand, up] * draw[hand, value] * reached[hand, up]
                )
