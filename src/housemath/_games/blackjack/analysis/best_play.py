"""The best strategies: by the cards in the hand, and by its total alone."""

from functools import cache, cached_property

import numpy as np

from housemath._engine.players import ranking
from housemath._games.blackjack.analysis.counting import Play, Shoe
from housemath._games.blackjack.analysis.dealer import Floats, Integers
from housemath._games.blackjack.analysis.tables import Flags, index
from housemath._games.blackjack.charts import ROWS, Chart, Row, is_pair, total_row
from housemath._games.blackjack.hands import EMPTY, TEN, VALUES, all_hands
from housemath._games.blackjack.rule import (
    DECLINE,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    opening_actions,
)

_TOTALS = [row for row in ROWS if row[0] != "pair"]
_SLIGHT = 1e-9  # A weight that settles only the cells which no hand reaches otherwise.
_ROUNDS = 12  # Of improving the chart; it settles in two or three.


def permitted(shoe: Shoe, profits: Floats) -> Floats:
    """The profits, with minus infinity for what a hand may not do. Splits are left out."""
    known = index()
    allowed = np.where(known.total < 21, 1 << HIT | 1 << STAND, 1 << STAND)
    for a in VALUES:
        for b in VALUES:
            if known.total[hand := known.pairs[a - 1, b - 1]] < 21:
                allowed[hand] = opening_actions(a, b, 1, shoe.rules) & ~(1 << SPLIT)
    may = allowed >> np.arange(len(profits))[:, None] & 1
    return np.where(may[:, :, None], profits, -np.inf)


def composition(shoe: Shoe) -> tuple[Play, Floats]:
    """The best play of each set of cards, which split hands reuse, and each action's profit."""
    rules, known = shoe.rules, index()
    hits = np.zeros(known.after.shape, bool)
    profits = permitted(shoe, shoe.table.profits(hits, improve=True))
    play = Play(shoe, _ranked(profits))
    for value in VALUES if rules.max_hands > 1 else ():
        pair = known.pairs[value - 1, value - 1]
        profits[SPLIT, pair] = play.split(value, rules.max_hands, rules.resplit_aces)
    play.rankings = _ranked(profits)
    return play, profits


def _ranked(profits: Floats) -> Integers:
    order = np.argsort(-profits, axis=0, kind="stable")
    rankings: Integers = ((order + 1) << 4 * np.arange(len(order))[:, None, None]).sum(axis=0)
    rankings[EMPTY] = ranking([DECLINE])
    return rankings


@cache
def _rows() -> tuple[Floats, Integers, Flags]:
    """[row, hand]: which hands have each total; each hand's row; and which hands are pairs."""
    cards = all_hands().cards
    places = {row: place for place, row in enumerate(_TOTALS)}
    row = np.array([places.get(total_row(hand), -1) if len(hand) > 1 else -1 for hand in cards])
    members = (row == np.arange(len(_TOTALS))[:, None]).astype(float)
    return members, row, np.array([is_pair(hand) for hand in cards])


class Basic:
    """Each total's play is the best on average over the hands that reach it."""

    def __init__(self, shoe: Shoe) -> None:
        self.shoe, known = shoe, index()
        self._start = np.zeros(known.after.shape)
        np.add.at(self._start, known.pairs, shoe.dealt[:, :, None])
        _, row, pair = _rows()
        hits = np.zeros(known.after.shape, bool)
        self._profits = permitted(shoe, shoe.table.profits(hits, improve=True))
        opening = self._profits.argmax(axis=0)
        for _ in range(_ROUNDS):
            first, self._later = self._improved(
                np.where(known.size[:, None] == 2, opening == HIT, hits)
            )
            before = hits, opening
            hits = (self._later[row] == HIT) & (row >= 0)[:, None]
            self._profits = permitted(shoe, shoe.table.profits(hits))
            opening = np.where(pair[:, None], self._profits.argmax(axis=0), first[row])
            opening[row < 0] = STAND
            if all(map(np.array_equal, before, (hits, opening))):
                break
        self._cells: dict[tuple[Row, int], str] = {
            (name, up): _code(first[place, up - 1], self._later[place, up - 1])
            for place, name in enumerate(_TOTALS)
            for up in VALUES
        }

    def _improved(self, hits: Flags) -> tuple[Integers, Integers]:
        """[row, up]: the best action with two cards, and the better of hitting and standing.

        As in printed charts, that second choice is one for all hands of a total. To stand on a 16
        of three cards but not of two is to look at the cards, which is `composition`.
        """
        known, (members, _, pair) = index(), _rows()
        two = (known.size == 2)[:, None]
        weights = (self.shoe.table.reach(self._start, hits) + _SLIGHT**2 * two) * np.where(
            pair[:, None], _SLIGHT, 1
        )
        worth = weights * np.nan_to_num(self._profits, neginf=0)
        later = (members @ worth[: STAND + 1]).argmax(axis=0)
        opening = members @ (two * worth)
        opening[members @ (two & np.isinf(self._profits)) > 0] = -np.inf
        np.put_along_axis(opening, HIT + STAND - later[None], -np.inf, axis=0)
        return opening.argmax(axis=0), later

    @cached_property
    def _splitting(self) -> Play:
        pairs = {(("pair", value), up): "P" for value in VALUES for up in VALUES}
        return Play(self.shoe, np.array(Chart(self._cells | pairs).rankings(), np.int64))

    def chart(self, max_hands: int, resplit_aces: bool) -> Chart:
        cells = dict(self._cells)
        for value in VALUES:
            hand = index().pairs[value - 1, value - 1]
            profits = self._profits[:, hand].copy()
            if max_hands > 1:
                profits[SPLIT] = self._splitting.split(value, max_hands, resplit_aces)
            for up in range(TEN):
                order = list(np.argsort(-profits[:, up], kind="stable"))
                later = min((HIT, STAND, SPLIT)[: 2 + (order[0] == SURRENDER)], key=order.index)
                cells[("pair", value), up + 1] = _code(order[0], later)
        return Chart(cells)


def _code(first: int, later: int) -> str:
    letters = {HIT: "H", STAND: "S", DOUBLE: "D", SPLIT: "P", SURRENDER: "R"}
    return letters[first] + letters[later].lower() * (first in (DOUBLE, SURRENDER))
