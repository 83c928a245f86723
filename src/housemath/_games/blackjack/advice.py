"""`strategy`: the chart for some rules, the cost of mistakes, and the price of each action."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, overload

from housemath._core import chart as vega
from housemath._core.cards import RANKS, card_name, plain_cards, read_cards
from housemath._core.chart import share_bars
from housemath._core.errors import InputError, quoted
from housemath._core.figure import Figure
from housemath._core.formatting import count_text, percent
from housemath._core.messages import NumberText, joined, msg, msg_in
from housemath._core.names import NameText
from housemath._core.parameters import Param, Settings
from housemath._core.result import Result
from housemath._core.spreadsheet import Rows
from housemath._core.view import Block, Cell, Heading, Table, Tinted, facts, share_fact
from housemath._engine.chances import analyser_of
from housemath._engine.game import Game
from housemath._engine.options import settings_of
from housemath._games.blackjack.chart_file import chart_rows
from housemath._games.blackjack.charts import ROWS, UP_CARDS, row_name, total_row, value_name
from housemath._games.blackjack.game import BLACKJACK
from housemath._games.blackjack.hands import ACE, TEN, all_hands, card_value
from housemath._games.blackjack.rule import ACTIONS, STAND
from housemath._games.blackjack.strategies import MISTAKES, SIMPLE

# These two are keyed by the first letter of a chart's code.
MEANINGS = {
    "H": msg_in("blackjack", "Hit"),
    "S": msg_in("blackjack", "Stand"),
    "D": msg_in("blackjack", "Double"),
    "P": msg_in("blackjack", "Split"),
    "R": msg_in("blackjack", "Surrender"),
}
COLOURS = {"H": "#f4f4f0", "S": "#f6d98a", "D": "#9fd3f0", "P": "#9fdcc0", "R": "#e8b7d3"}
_LEGEND = msg(
    "H hit, S stand, D double, P split, R surrender. A second letter is what to do where "
    "the first is not allowed. A pair that cannot be split plays the row of its total."
)


@dataclass(frozen=True)
class MistakeCost:
    """`cost` is what the mistake adds to the edge of basic strategy."""

    name: str
    about: str
    cost: Figure
    edge: Figure


@dataclass(frozen=True)
class Strategy(Result):
    """`rows` maps each hand, such as "hard 16", and each up card to a code."""

    settings: dict[str, Any]
    strategy: str
    edge: Figure
    rows: dict[str, dict[str, str]]
    insure: bool
    mistakes: tuple[MistakeCost, ...]
    _title: str
    _csv_rows: Rows

    def _view(self) -> Iterator[Block]:
        yield Heading(msg("{title}: your hand against the dealer's card", title=self._title))
        rows: list[list[Cell]] = [
            [hand, *(Tinted(f"{code:<2}", COLOURS[code[0]]) for code in codes.values())]
            for hand, codes in self.rows.items()
        ]
        yield Table([msg("Hand"), *map(value_name, UP_CARDS)], rows, "l" * 11)
        insurance = msg("Insurance: always.") if self.insure else msg("Insurance: never.")
        yield joined([_LEGEND, insurance])
        if self.strategy == "simple":
            yield joined(SIMPLE)
        yield facts(share_fact(msg("House edge with this chart"), self.edge))
        yield Heading(msg("What each mistake adds to the edge of basic strategy"))
        costs = [
            (m.about, NameText(m.name), percent(m.cost, 3), percent(m.edge, 3))
            for m in self.mistakes
        ]
        yield Table((msg("Mistake"), "strategy=", msg("Cost"), msg("House edge")), costs, "ll")

    def _rows(self) -> Rows:
        return self._csv_rows

    def _chart(self) -> vega.Chart:
        cells = [
            {"hand": hand, "up": up, "code": code, "action": MEANINGS[code[0]]}
            for hand, codes in self.rows.items()
            for up, code in codes.items()
        ]
        scale = {"domain": list(MEANINGS.values()), "range": list(COLOURS.values())}
        tiles = {"color": vega.category("action", scale=scale)}
        return vega.chart(
            self._title,
            cells,
            msg("House edge {edge}", edge=percent(self.edge, 3)),
            width={"step": 36},
            height={"step": 17},
            encoding={
                "x": vega.category(
                    "up", msg("Dealer's card"), axis={"orient": "top", "labelAngle": 0}
                ),
                "y": vega.category("hand"),
            },
            layer=[
                {"mark": {"type": "rect", "stroke": "white"}, "encoding": tiles},
                {
                    "mark": {"type": "text", "color": "black"},
                    "encoding": {"text": {"field": "code"}},
                },
            ],
        )


@dataclass(frozen=True)
class HandPrices(Result):
    """Each action's mean profit per unit of the first stake, with the best play after it."""

    settings: dict[str, Any]
    hand: tuple[str, ...]
    up: str
    total: str
    best: str
    actions: dict[str, Figure]
    insurance: Figure | None

    def _profits(self) -> dict[str, float]:
        return {_action_text(name): profit.value for name, profit in self.actions.items()}

    def _heading(self) -> str:
        return msg(
            "{hand} ({total}) against {up}", hand=" ".join(self.hand), total=self.total, up=self.up
        )

    def _view(self) -> Iterator[Block]:
        yield Heading(self._heading())
        best = self.actions[self.best].value
        rows = [
            (
                name,
                NumberText(f"{profit:+.2%}"),
                msg_in("blackjack", "best")
                if name == self.best
                else NumberText(f"{best - profit:.2%}"),
            )
            for name, profit in self._profits().items()
        ]
        yield Table(
            (msg_in("blackjack", "Action"), msg("Mean profit"), msg_in("blackjack", "Costs")), rows
        )
        if self.settings["peek"]:
            yield msg(
                "Shares of the first stake, computed with the best play afterwards, once the "
                "dealer is known to have no blackjack."
            )
        else:
            yield msg("Shares of the first stake, computed with the best play afterwards.")
        if self.insurance:
            yield msg(
                "Insurance, for half a stake, has a mean profit of {insurance:+.2%}.",
                insurance=self.insurance.value,
            )

    def _rows(self) -> Rows:
        return [("action", "profit"), *self.actions.items()]

    def _chart(self) -> vega.Chart:
        label = msg("Mean profit, as a share of the first stake")
        return share_bars(self._heading(), label, self._profits())


def _action_text(action: str) -> str:
    """As a name, "split" is also a roulette bet, which other languages call something else."""
    return msg_in("blackjack", "split") if action == "split" else NameText(action)


@overload
def strategy(*, settings: Mapping[str, Any] | None = None) -> Strategy: ...


@overload
def strategy(*, hand: str, up: str, settings: Mapping[str, Any] | None = None) -> HandPrices: ...


@overload
def strategy(
    *, hand: str | None, up: str | None, settings: Mapping[str, Any] | None = None
) -> Strategy | HandPrices: ...


def strategy(
    *,
    hand: Annotated[str | None, Param(example="Th,6s")] = None,
    up: Annotated[str | None, Param(example="9d")] = None,
    settings: Settings = None,
) -> Strategy | HandPrices:
    """Blackjack's best chart and the cost of mistakes, or the price of each action of a hand.

    Example: `housemath strategy --hand Th,6s --up 9d`

    Args:
        hand: Your cards, like `Th,6s` or `T,6`.
        up: The dealer's face-up card.
        settings: Change a rule of the game.

    >>> strategy(hand="Th,6s", up="9d").best
    'hit'
    """
    game = BLACKJACK.set(settings)
    analyser_of(game, game.bet())  # Refuses rules that the counting below does not cover.
    if hand is None and up is None:
        return _strategy_chart(game)
    if hand is None or up is None:
        raise InputError(msg("Give both [--hand] and [--up], like [--hand Th,6s] [--up 9d]."))
    return _price_hand(game, _read_hand(hand), _read_hand(up))


def _strategy_chart(game: Game) -> Strategy:
    from housemath._games.blackjack.analysis.best_play import StrategyAnalysis

    if (name := game.chosen["strategy"]) == "composition":
        raise InputError(
            msg(
                "The composition strategy looks at the cards, so no chart by totals holds "
                "it. Ask about one hand with [--hand] and [--up], or see its edge with price."
            )
        )
    analysis = StrategyAnalysis(game.settings)
    chart = analysis.chart(name)
    edges = {key: -analysis.evaluator(key).profit() for key in (name, "basic", *MISTAKES)}
    mistakes = [
        MistakeCost(key, about, Figure.of(edges[key] - edges["basic"]), Figure.of(edges[key]))
        for key, (about, _, _) in MISTAKES.items()
    ]
    return Strategy(
        settings=settings_of(game.chosen),
        strategy=str(name),
        edge=Figure.of(edges[name]),
        rows={row_name(r): {value_name(up): chart.cells[r, up] for up in UP_CARDS} for r in ROWS},
        insure=chart.insure,
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.cost.value)),
        _title=game.title,
        _csv_rows=tuple(chart_rows(chart)),
    )


def _read_hand(text: object) -> list[tuple[str, int]]:
    """Each card's name and value. A suit may be left out, as it does not matter."""
    cards = []
    for token in plain_cards(str(text)).replace(",", " ").split():
        if set(token.upper()) <= set(RANKS):
            cards += [(rank, card_value(4 * RANKS.index(rank))) for rank in token.upper()]
        else:
            cards += [(card_name(card), card_value(card)) for card in read_cards(token)]
    return cards


def _check_cards(game: Game, hand: list[tuple[str, int]], up: list[tuple[str, int]]) -> None:
    names = [name for name, _ in hand]
    if len(up) != 1 or len(hand) < 2:
        raise InputError(msg("Give two or more cards for [--hand], and one for [--up], like 9d."))
    if (total := sum(points for _, points in hand)) > 21:
        raise InputError(
            msg(
                "The hand {hand} is bust at {total}. Give 21 or less.",
                hand=quoted(" ".join(names)),
                total=total,
            )
        )
    decks, seen = game.settings.decks, [*names, up[0][0]]
    suited, ranks = [name for name in seen if len(name) > 1], [name[0] for name in seen]
    for name, count in Counter(suited + ranks).items():
        if decks and count > (held := decks * (1 if name in suited else 4)):
            raise InputError(
                msg(
                    "{card} appears {count} times, but a shoe of {decks} holds {held}. "
                    "Change a card, or [--set decks=N].",
                    card=name,
                    count=count,
                    decks=count_text(decks, "deck", "decks"),
                    held=held,
                )
            )


def _price_hand(game: Game, hand: list[tuple[str, int]], up: list[tuple[str, int]]) -> HandPrices:
    _check_cards(game, hand, up)

    from housemath._games.blackjack.analysis.best_play import composition_strategy
    from housemath._games.blackjack.analysis.round_value import ShoeAnalysis, insurance_profit

    names, points = zip(*hand, strict=True)
    rules, (up_name, up_value) = game.settings, up[0]
    number = all_hands().cards.index(tuple(sorted(points)))
    shoe, cell = ShoeAnalysis(rules), (number, up_value - 1)
    values, profits = shoe.values, composition_strategy(shoe)[1][:, *cell]
    if sorted(points) == [ACE, TEN]:
        profits[STAND] = rules.pays_numerator / rules.pays_denominator * values.no_natural[cell]
    # The analysis is joint with the up card, so dividing by its chance conditions on it.
    actions = {
        name: Figure.of(float(profit / values.gets_to_act[cell]))
        for name, profit in zip(ACTIONS, profits, strict=False)
        if profit > -math.inf
    }
    insurable = len(hand) == 2 and up_value == ACE
    insurance = insurance_profit(values, number) / values.draw[cell] if insurable else None
    return HandPrices(
        settings=settings_of(game.chosen),
        hand=names,
        up=up_name,
        total=row_name(total_row(points)),
        best=max(actions, key=lambda name: actions[name].value),
        actions=actions,
        insurance=None if insurance is None else Figure.of(insurance),
    )
