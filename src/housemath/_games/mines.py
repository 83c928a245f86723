"""Mines: a board of 25 squares, some of which hide a mine."""

import math
from typing import Any

from housemath._engine.draws import Draws
from housemath._engine.options import integer_option
from housemath._engine.outcomes import BoardOutcome
from housemath._engine.players import Player
from housemath._games.sites import stake
from housemath._games.sites.stake import pick_squares


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return pick_squares(draws, "mine", 0, 25, settings.mines)


GAMES = (
    stake.game(
        "mines",
        f"from the squares 0 to 24, {stake.POOL_FORMULA}",
        about="Mines hidden on a board of 25 squares.",
        rule=stake_rule,
        options={
            "mines": integer_option(3, 1, 24, "How many mines.", columns=("mines count", "minas"))
        },
        outcome=BoardOutcome(
            range(25), 5, lambda settings: math.comb(25, settings.mines), sized_by="mines"
        ),
    ),
)
