"""The value of a whole round under a chart, with resplits exact."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from housemath._games.blackjack.analysis.dealer import Floats, Integers
from housemath._games.blackjack.analysis.tables import Flags, Table, index
from housemath._games.blackjack.hands import ACE, EMPTY, TEN, VALUES
from housemath._games.blackjack.rule import (
    HIT,
    INSURE,
    SPLIT,
    STAND,
    Rules,
    opening_actions,
)

HIT_OR_STAND = 1 << HIT | 1 << STAND


def first_allowed(rankings: Integers, allowed: Integers | int) -> Integers:
    """`ChartPlayer.choose`, for many situations at once."""
    chosen = np.full(rankings.shape, STAND)
    for place in reversed(range((int(rankings.max()).bit_length() + 3) // 4)):
        code = rankings >> 4 * place & 15
        chosen = np.where(allowed << 1 >> code & 1, code - 1, chosen)
    return chosen


class Shoe:
    """The tables of one shoe under one set of rules, made as they are needed.

    `cards` has the count of each value. Without it, the shoe is the rules' own.
    """

    def __init__(self, rules: Rules, cards: Sequence[int] | None = None) -> None:
        self.rules, self.finite = rules, rules.decks > 0
        full = [4 * max(rules.decks, 1) * (4 if value == TEN else 1) for value in VALUES]
        self.cards = np.array(cards or full, float)
        self._short: dict[tuple[int, int], Table] = {}

    @cached_property
    def table(self) -> Table:
        return Table(self.cards, self.rules, np.arange(len(index().size)))

    @cached_property
    def dealt(self) -> Floats:
        """[value, value]: the chance of each first and second card."""
        draw = self.table.draw
        return draw[EMPTY, :, None] * draw[index().after[EMPTY]]  # type: ignore[no-any-return]

    def short_of(self, value: int, others: int) -> Table:
        """The hands split from a value, when so many `others` of it have left the shoe."""
        if not (others and self.finite):
            return self.table
        if (value, others) not in self._short:
            known, cards = index(), self.cards.copy()
            cards[value - 1] -= others
            holds = (known.counts[:, value - 1] > 0) & ((known.size <= 2) | (value != ACE))
            fuller = self.short_of(value, others - 1), value
            self._short[value, others] = Table(cards, self.rules, np.flatnonzero(holds), fuller)
        return self._short[value, others]

    def all_of(self, value: int, count: int) -> float:
        """The chance that so many cards all have the value of a pair that was dealt."""
        left, size = self.cards[value - 1], self.cards.sum()
        gone = [self.finite * (2 + drawn) for drawn in range(count)]
        return math.prod(max(left - out, 0) / max(size - out, 1) for out in gone)


class Play:
    """A shoe played by a chart: `rankings` is [hand, up card]."""

    def __init__(self, shoe: Shoe, rankings: Integers) -> None:
        self.shoe, self.rankings = shoe, rankings.reshape(-1, TEN)
        self.hits: Flags = first_allowed(self.rankings, HIT_OR_STAND) == HIT
        self._split_hands: dict[tuple[int, int], tuple[Floats, Floats]] = {}

    def profit(self) -> float:
        """The mean profit of a round, per unit of the first stake."""
        shoe, rules, table, pairs = self.shoe, self.shoe.rules, self.shoe.table, index().pairs
        profits = table.profits(self.hits)
        allowed = np.array([[opening_actions(a, b, 1, rules) for b in VALUES] for a in VALUES])
        actions = first_allowed(self.rankings[pairs], allowed[:, :, None])
        hands = profits[actions, pairs[:, :, None], np.arange(TEN)]
        for value in VALUES:
            if (splits := actions[value - 1, value - 1] == SPLIT).any():
                split = self.split(value, rules.max_hands, rules.resplit_aces)
                hands[value - 1, value - 1, splits] = split[splits]
        hands -= rules.peek * table.natural[pairs]
        bonus = rules.pays_top / rules.pays_bottom * table.played[pairs[ACE - 1, TEN - 1]]
        hands[ACE - 1, TEN - 1] = hands[TEN - 1, ACE - 1] = bonus
        insures = self.rankings[EMPTY, ACE - 1] & 15 == INSURE + 1
        return float((shoe.dealt[:, :, None] * hands).sum() + insures * insurance(table, EMPTY))

    def split(self, value: int, max_hands: int, resplit_aces: bool) -> Floats:
        """[up]: the profit of splitting a pair, and splitting again whenever that is allowed.

        The chart looks at one hand alone, so by exchangeability only the other hands' second cards
        matter to it, and only in whether they paired. That a card did not is all cards less those
        that did, which leaves shoes that are short of the pair's value alone.
        """
        most = 2 if value == ACE and not resplit_aces else max_hands
        total = np.zeros(TEN)
        for (paired, unpaired), orders in _second_cards(most).items():
            waiting = 2 + paired - unpaired  # These take any card, as no more can split.
            for kind, hands, others in ((0, unpaired, unpaired - 1), (1, waiting, unpaired)):
                for extra in range(others + 1 if hands else 0):
                    ways = orders * hands * (-1) ** extra * math.comb(others, extra)
                    chance = self.shoe.all_of(value, paired + extra)
                    if chance:
                        total += ways * chance * self._split_hand(value, 1 + paired + extra)[kind]
        return total

    def _split_hand(self, value: int, others: int) -> tuple[Floats, Floats]:
        """[up]: one split hand's profit, from second cards that do not pair, and from all."""
        if (value, others) not in self._split_hands:
            table, rules, known = self.shoe.short_of(value, others), self.shoe.rules, index()
            hands = known.pairs[value - 1]
            allowed = np.array([opening_actions(value, b, 2, rules) for b in VALUES]) & ~(
                1 << SPLIT
            )
            allowed[known.total[hands] == 21] = 1 << STAND
            actions = first_allowed(self.rankings[hands], allowed[:, None])
            each = np.choose(actions, table.profits(self.hits, hands))
            each *= table.draw[known.after[EMPTY, value - 1], :, None]
            self._split_hands[value, others] = each.sum(axis=0) - each[value - 1], each.sum(axis=0)
        return self._split_hands[value, others]


def insurance(table: Table, hand: int) -> float:
    """The profit of insuring for half a stake at 2 to 1, joint with the dealer's ace."""
    return float(3 * table.natural[hand, ACE - 1] - table.draw[hand, ACE - 1]) / 2


def _second_cards(most: int) -> Counter[tuple[int, int]]:
    """In how many orders splitting ends with so many second cards paired, and so many not.

    >>> sorted(_second_cards(3).items())
    [((0, 2), 1), ((1, 0), 1), ((1, 1), 1)]
    """
    ended: Counter[tuple[int, int]] = Counter()
    going = [(0, 0)]
    for paired, unpaired in going:
        if 2 + paired in (most, unpaired):
            ended[paired, unpaired] += 1
        else:
            going += [(paired + 1, unpaired), (paired, unpaired + 1)]
    return ended
