"""Mines: a board of 25 squares, some of which hide a mine."""

import math
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.options import integer_option
from housemath._engine.outcomes import BoardOutcome
from housemath._engine.players import Player
from housemath._games.sites.stake import POOL_FORMULA, STAKE, draw_from_pool


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return draw_from_pool(draws, "mine", 0, 25, settings.mines)


GAMES = (
    STAKE.game(
        "mines",
        formula=msg("from the squares 0 to 24, {pool_formula}", pool_formula=POOL_FORMULA),
        about=msg("Mines hidden on a board of 25 squares."),
        rule=stake_rule,
        options={
            "mines": integer_option(
                3, 1, 24, msg("How many mines."), columns=("mines count", "minas")
            )
        },
        outcome=BoardOutcome(
            range(25), 5, lambda settings: math.comb(25, settings.mines), sized_by="mines"
        ),
    ),
)
