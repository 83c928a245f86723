"""Sic bo: three dice."""

from collections import Counter
from itertools import product
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.laws import WeightedLaw
from housemath._engine.outcomes import ListOutcome
from housemath._engine.players import Player
from housemath._games.sites.betkyo import BETKYO, betkyo_die


def betkyo_rule(draws: Draws, settings: Any, player: Player) -> int:
    total = 0
    for _ in range(3):
        face = betkyo_die(draws)
        draws.show("die", face)
        total += face
    return total


GAMES = (
    BETKYO.game(
        "sicbo",
        about=msg("Three dice."),
        rule=betkyo_rule,
        formula=msg("each die is 1 + floor(u × 6), at most 6"),
        outcome=ListOutcome(counting=msg("the total"), ways=lambda _: 6**3),
        law=lambda _: WeightedLaw(Counter(map(sum, product(range(1, 7), repeat=3)))),
    ),
)
