"""The counted figures of one bet: from the game's law, or from an analyser of its kind."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib import import_module
from typing import Any

from housemath._core.figure import Figure
from housemath._core.limits import Limit
from housemath._engine.bets import Bet
from housemath._engine.game import Game
from housemath._engine.laws import Law
from housemath._engine.walk import BRANCHES, Uncountable, walk

EXACT_BITS = 20_000  # A longer power of a fraction is not kept exact.


@dataclass(frozen=True)
class Chances:
    """Per unit of the first stake. An analyser may know the return alone."""

    rtp: Figure
    sd: Figure | None = None
    chance: Figure | None = None  # Of a profit.
    hit_rate: Figure | None = None  # Of any payout.

    @property
    def edge(self) -> Figure:
        return through(lambda rtp: 1 - rtp, self.rtp)


def through(formula: Callable[[Any], Any], figure: Figure) -> Figure:
    """A formula that only rises or only falls carries the ends of an interval over.

    >>> through(lambda x: 1 - x, Figure.measured(0.5, 0.25, 1, rounds=4)).high
    0.75
    """
    if figure.low is None or figure.high is None:
        found = formula(figure.number)
        return Figure.of(found if isinstance(found, int | Fraction) else float(found))
    low, high = sorted(float(formula(end)) for end in (figure.low, figure.high))
    return Figure.measured(float(formula(figure.value)), low, high, figure.rounds or 0)


def analyser(game: Game) -> Any:
    """The module `KIND.analyser` of a game that has too many branches for a law, or None.

    It has `warm(game)`, which imports and compiles, and `chances(game)`. It may also have
    `chart(game)` for a rule with decisions, `price(game, ...)` for a result of its own,
    `law_up_to(game, top, quickly)`, `blanks(game)`, and `sample_size(game)` where rounds are slow.
    One that measures what it cannot count has `counted(game)`, which never does.
    """
    return import_module(f"housemath._games.{game.kind}.analysis.analyser") if game.kind else None


def law_of(game: Game, most: Limit = BRANCHES) -> Law:
    """The exact chance of each of the rule's results. Raises `Uncountable`."""
    if game.law:
        return game.law(game.settings)
    if game.kind:
        raise Uncountable(f"The chance of each result of {game.name} is not counted.")
    return walk(lambda draws: game.play(draws).result, most=most)


def law_up_to(game: Game, top: Fraction, *, quickly: bool = False) -> Law:
    """The same, but results that pay over `top` may be lumped together. Raises `Uncountable`."""
    if hasattr(expert := analyser(game), "law_up_to"):
        return expert.law_up_to(game, top, quickly)  # type: ignore[no-any-return]
    return law_of(game)


def chart_of(game: Game) -> Sequence[int]:
    """The chart that the game's strategy plays by."""
    if hasattr(expert := analyser(game), "chart"):
        return expert.chart(game)  # type: ignore[no-any-return]
    return game.chart(game) if game.chart else ()


def chances_of(game: Game, bet: Bet, most: Limit = BRANCHES) -> Chances:
    if expert := analyser(game):
        return expert.chances(game)  # type: ignore[no-any-return]
    return summed(bet.returns(law_of(game, most)))


def counted_chances(game: Game) -> Chances:
    """Those of an analyser's figures that are quick to count. Raises `Uncountable`."""
    expert = analyser(game)
    return getattr(expert, "counted", expert.chances)(game)  # type: ignore[no-any-return]


def summed(returns: Mapping[Fraction, Fraction]) -> Chances:
    """The figures of a bet, from the chance of each of its returns."""
    mean = square = profit = paid = Fraction(0)
    for back, chance in returns.items():
        if back:
            mean += (share := back * chance)
            square += back * share
            paid += chance
            profit += chance if back > 1 else 0
    return Chances(
        Figure.of(mean), Figure.root(square - mean**2), Figure.of(profit), Figure.of(paid)
    )
