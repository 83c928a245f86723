"""Video poker: five cards, and the five that can replace them."""

import math
from typing import Any

from housemath._core.cards import card_name
from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.outcomes import ListOutcome
from housemath._engine.players import Player
from housemath._games.sites.stake import POOL_FORMULA, STAKE, as_card, draw_from_pool


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    draw_from_pool(draws, "card", 0, 52, 10)
    return 0


GAMES = (
    STAKE.game(
        "video-poker",
        formula=msg("from 2d 2h 2s 2c 3d ... Ac, {pool_formula}", pool_formula=POOL_FORMULA),
        about=msg("Five cards, then the five that replace discards."),
        rule=stake_rule,
        outcome=ListOutcome(lambda n: card_name(as_card(n)), ways=lambda _: math.perm(52, 10)),
    ),
)
