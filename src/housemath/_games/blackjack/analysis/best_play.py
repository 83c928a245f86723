"""The best strategies: composition-dependent (by a hand's cards) and basic (by its total)."""

from functools import cache, cached_property
from pathlib import Path

import numpy as np

from housemath._engine.players import ranking
from housemath._games.blackjack.analysis import Flags, Floats, Integers
from housemath._games.blackjack.analysis.action_values import ActionValues, hand_arrays
from housemath._games.blackjack.analysis.round_value import ShoeAnalysis, StrategyEvaluator
from housemath._games.blackjack.charts import ROWS, ChartRow, StrategyChart, is_pair, total_row
from housemath._games.blackjack.hands import EMPTY, VALUES, all_hands
from housemath._games.blackjack.rule import (
    DECLINE,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    opening_actions,
)
from housemath._games.blackjack.strategies import named_chart

_TOTAL_ROWS = [row for row in ROWS if row[0] != "pair"]
_TINY_WEIGHT = 1e-9  # For hands that should decide a chart's cell only if no other hand does.
_MAX_ITERATIONS = 12  # The chart converges in two or three.


def _allowed_profits(shoe: ShoeAnalysis, hits: Flags, optimise: bool = False) -> Floats:
    """`ActionValues.profits`, with minus infinity for splits and for what a hand may not do."""
    arrays, profits = hand_arrays(), shoe.values.profits(hits, optimise=optimise)
    allowed = np.where(arrays.total < 21, 1 << HIT | 1 << STAND, 1 << STAND)
    for a in VALUES:
        for b in VALUES:
            if arrays.total[hand := arrays.two_cards[a - 1, b - 1]] < 21:
                allowed[hand] = opening_actions(a, b, 1, shoe.rules) & ~(1 << SPLIT)
    is_allowed = allowed >> np.arange(len(profits))[:, None] & 1
    return np.where(is_allowed[:, :, None], profits, -np.inf)


def composition_strategy(shoe: ShoeAnalysis) -> tuple[StrategyEvaluator, Floats]:
    """The best play of every set of cards, and the profits by [action, hand, up].

    A split hand plays as an unsplit hand of the same cards would, the convention called CDZ-.
    """
    rules, arrays = shoe.rules, hand_arrays()
    profits = _allowed_profits(shoe, np.zeros(arrays.next_hand.shape, bool), optimise=True)
    evaluator = StrategyEvaluator(shoe, _rank_actions(profits))
    for value in VALUES if rules.max_hands > 1 else ():
        pair = arrays.two_cards[value - 1, value - 1]
        profits[SPLIT, pair] = evaluator.split_profit(value, rules.max_hands, rules.resplit_aces)
    evaluator.rankings = _rank_actions(profits)
    return evaluator, profits


def _rank_actions(profits: Floats) -> Integers:
    """[hand, up]: the `ranking` of the actions by profit. Insurance is always declined."""
    order = np.argsort(-profits, axis=0, kind="stable")
    rankings: Integers = ((order + 1) << 4 * np.arange(len(order))[:, None, None]).sum(axis=0)
    rankings[EMPTY] = ranking([DECLINE])
    return rankings


@cache
def _hands_by_row() -> tuple[Floats, Integers, Flags]:
    """The membership matrix [row, hand]; each hand's row, or -1; and which hands are pairs."""
    cards = all_hands().cards
    numbers = {row: number for number, row in enumerate(_TOTAL_ROWS)}
    row_of = np.array([numbers.get(total_row(hand), -1) if len(hand) > 1 else -1 for hand in cards])
    members = (row_of == np.arange(len(_TOTAL_ROWS))[:, None]).astype(float)
    return members, row_of, np.array([is_pair(hand) for hand in cards])


class BasicStrategySolver:
    """Finds the best chart by totals, by policy iteration from the composition-dependent play.

    Each pass gives a row the action with the best profit over its hands, weighted by the chance of
    holding each, and then values the hands again under the new chart. The policy is two arrays by
    [hand, up]: `opening`, the action with two cards, and `hits`, whether to hit after that.
    """

    def __init__(self, shoe: ShoeAnalysis) -> None:
        self.shoe, arrays = shoe, hand_arrays()
        self._dealt = np.zeros(arrays.next_hand.shape)
        np.add.at(self._dealt, arrays.two_cards, shoe.deal_chances[:, :, None])
        _, row_of, pairs = _hands_by_row()
        hits = np.zeros(arrays.next_hand.shape, bool)
        self._profits = _allowed_profits(shoe, hits, optimise=True)
        opening = self._profits.argmax(axis=0)
        for _ in range(_MAX_ITERATIONS):
            previous = hits, opening
            draws_a_card = np.where(arrays.size[:, None] == 2, opening == HIT, hits)
            first, later = self._best_by_row(draws_a_card)
            hits = (later[row_of] == HIT) & (row_of >= 0)[:, None]
            self._profits = _allowed_profits(shoe, hits)
            opening = np.where(pairs[:, None], self._profits.argmax(axis=0), first[row_of])
            opening[row_of < 0] = STAND
            if all(map(np.array_equal, previous, (hits, opening))):
                break
        self._cells: dict[tuple[ChartRow, int], str] = {
            (row, up): _chart_code(first[number, up - 1], later[number, up - 1])
            for number, row in enumerate(_TOTAL_ROWS)
            for up in VALUES
        }

    def _best_by_row(self, hits: Flags) -> tuple[Integers, Integers]:
        """[row, up]: the best action with two cards, and the better of hitting and standing.

        As in printed charts, the choice between hitting and standing holds for any number of cards.
        """
        members, _, pairs = _hands_by_row()
        two_cards = (hand_arrays().size == 2)[:, None]
        weights = self.shoe.values.reach_chances(self._dealt, hits) + _TINY_WEIGHT**2 * two_cards
        weights[pairs] *= _TINY_WEIGHT  # Pairs have rows of their own.
        weighted = weights * np.nan_to_num(self._profits, neginf=0)
        later = (members @ weighted[: STAND + 1]).argmax(axis=0)
        opening = members @ (two_cards * weighted)
        # Rule out an action if even one hand may not take it, and the worse of hit and stand.
        opening[members @ (two_cards & np.isinf(self._profits)) > 0] = -np.inf
        np.put_along_axis(opening, np.where(later == HIT, STAND, HIT)[None], -np.inf, axis=0)
        return opening.argmax(axis=0), later

    @cached_property
    def _always_split(self) -> StrategyEvaluator:
        cells = self._cells | {(("pair", value), up): "P" for value in VALUES for up in VALUES}
        return StrategyEvaluator(self.shoe, np.array(StrategyChart(cells).rankings(), np.int64))

    def chart(self, max_hands: int, resplit_aces: bool) -> StrategyChart:
        """Adds the rows of the pairs, which are the only ones that depend on these two rules."""
        cells = dict(self._cells)
        for value in VALUES:
            profits = self._profits[:, hand_arrays().two_cards[value - 1, value - 1]].copy()
            if max_hands > 1:
                profits[SPLIT] = self._always_split.split_profit(value, max_hands, resplit_aces)
            for up in VALUES:
                order = list(np.argsort(-profits[:, up - 1], kind="stable"))
                fallbacks = (HIT, STAND, SPLIT) if order[0] == SURRENDER else (HIT, STAND)
                cells[("pair", value), up] = _chart_code(order[0], min(fallbacks, key=order.index))
        return StrategyChart(cells)


def _chart_code(action: int, fallback: int) -> str:
    letters = {HIT: "H", STAND: "S", DOUBLE: "D", SPLIT: "P", SURRENDER: "R"}
    return letters[action] + (letters[fallback].lower() if action in (DOUBLE, SURRENDER) else "")


class StrategyAnalysis(ShoeAnalysis):
    """The analysis's entry point: the chart and the value of any strategy, by name or file."""

    @cached_property
    def basic(self) -> StrategyChart:
        return BasicStrategySolver(self).chart(self.rules.max_hands, self.rules.resplit_aces)

    def chart(self, name: str | Path) -> StrategyChart:
        return named_chart(name, self.rules, lambda: self.basic)

    def evaluator(self, name: str | Path) -> StrategyEvaluator:
        if name == "composition":
            return composition_strategy(self)[0]
        return StrategyEvaluator(self, np.array(self.chart(name).rankings(), np.int64))

    def warm_up(self) -> None:
        """Compile the kernels, by running them on a single hand."""
        values = ActionValues(self.cards, self.rules, hand_arrays().two_cards[0, :1], None)
        hits = np.zeros(values.draw.shape, bool)
        values.reach_chances(values.profits(hits)[0], hits)
