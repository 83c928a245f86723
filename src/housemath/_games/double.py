"""Double: a wheel of seven red tiles, seven black ones and one green."""

from fractions import Fraction
from typing import Any

from housemath._core.errors import one_of
from housemath._core.messages import msg
from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.draws import Draws, Shown
from housemath._engine.laws import WeightedLaw
from housemath._engine.outcomes import Outcome
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS

COLOURS = ("red", "black", "green")
_TILES, _RUNNING_TOTALS, _PAYS = (7, 7, 1), (7, 14, 15), (2, 2, 14)


def rule(draws: Draws, settings: Any, player: Player) -> int:
    return draws.weighted(_RUNNING_TOTALS)


class Colour(Outcome):
    def of(self, result: int, shown: Shown, settings: Any) -> Any:
        return COLOURS[result]

    def read(self, claimed: str, settings: Any) -> int | None:
        return COLOURS.index(one_of(claimed, msg("the outcome"), COLOURS))

    def group(self, result: int) -> str:
        return COLOURS[result]


GAMES = (
    BETKYO.game_without_draw(
        "double",
        about=msg("A wheel of seven red tiles, seven black ones and one green."),
        note=JOURNAL_PAYS,
        rule=rule,
        outcome=Colour(),
        bets=lambda _: BetMenu(
            table_bet(colour, {index: Fraction(_PAYS[index])}, Rounding.UNPUBLISHED)
            for index, colour in enumerate(COLOURS)
        ),
        law=lambda _: WeightedLaw(dict(enumerate(_TILES))),
    ),
)
