"""Keno: ten numbers are drawn out of 40."""

import math
from typing import Any

from housemath._engine.draws import Draws
from housemath._engine.outcomes import BoardOutcome
from housemath._engine.players import Player
from housemath._games.sites import stake
from housemath._games.sites.stake import pick_squares


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return pick_squares(draws, "number", 1, 40, 10)


GAMES = (
    stake.game(
        "keno",
        f"from the numbers 1 to 40, {stake.POOL_FORMULA}",
        about="Ten numbers out of 40.",
        rule=stake_rule,
        outcome=BoardOutcome(range(1, 41), 8, lambda _: math.comb(40, 10)),
    ),
)
