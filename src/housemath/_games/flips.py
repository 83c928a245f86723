"""A row of coin flips."""

from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.laws import coin_flips
from housemath._engine.options import integer_option
from housemath._engine.outcomes import ListOutcome
from housemath._engine.players import Player
from housemath._games.sites.betkyo import BETKYO


def betkyo_rule(draws: Draws, settings: Any, player: Player) -> int:
    ones = 0
    for _ in range(settings.flips):
        flip = 0 if draws.unit() < 0.5 else 1
        draws.show("flip", flip)
        ones += flip
    return ones


GAMES = (
    BETKYO.game(
        "koban",
        about=msg("A row of coin flips."),
        rule=betkyo_rule,
        options={"flips": integer_option(5, 1, 1000, msg("How many flips."))},
        formula=msg("each flip is 0 if u is under 0.5, and otherwise 1"),
        outcome=ListOutcome(
            counting=msg("the number of ones"),
            ways=lambda settings: 2**settings.flips,
            sized_by="flips",
        ),
        law=lambda settings: coin_flips(settings.flips),
    ),
)
