"""Video poker: five cards, and the five that can replace them."""

import math
from typing import Any

from housemath._core.cards import card_name
from housemath._engine.draws import Draws
from housemath._engine.outcomes import ListOutcome
from housemath._engine.players import Player
from housemath._games.sites import stake
from housemath._games.sites.stake import as_card, from_pool


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    taken = 0
    for dealt in range(10):
        index = from_pool(draws, 52 - dealt, taken)
        draws.show("card", as_card(index))
        taken |= 1 << index
    return 0


GAMES = (
    stake.game(
        "video-poker",
        f"from 2d 2h 2s 2c 3d ... Ac, {stake.POOL_FORMULA}",
        about="Five cards, then the five that replace discards.",
        rule=stake_rule,
        outcome=ListOutcome(card_name, ways=lambda _: math.perm(52, 10)),
    ),
)
