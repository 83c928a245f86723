"""Drill: three multipliers are drawn, and the bet wins if the chosen one reaches its target."""

import math
from collections.abc import Sequence
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.list_outcomes import MultiplierList
from housemath._engine.options import integer_option
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.curves import MonotoneLaw
from housemath._games.sites.stake import STAKE, THIRD_PARTY_PAYS, WORDS
from housemath._games.targets import MILLION, TargetBets

DRILLS = 3


def stake_multiplier(word: int) -> int:
    return math.floor(max(1.0, min(0.98 / (1 - word / WORDS), 2e6)) * 100)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    chosen = 0
    for drill in range(1, DRILLS + 1):
        multiplier = stake_multiplier(draws.word())
        draws.show("drill", multiplier)
        chosen += multiplier * (drill == settings.drill)
    return chosen


def _chosen_drill(drills: Sequence[int], settings: Any) -> int | None:
    return drills[settings.drill - 1] if len(drills) == DRILLS else None


GAMES = (
    STAKE.game(
        "drill",
        about=msg("Choose one of three drills, and win if it reaches your target."),
        formula=msg("each drill reaches 0.98 / (1 - f), floored, from 1.00 to 2,000,000"),
        note=THIRD_PARTY_PAYS,
        rule=stake_rule,
        options={"drill": integer_option(1, 1, DRILLS, msg("Which drill."), pays_only=True)},
        outcome=MultiplierList(DRILLS, _chosen_drill),
        bets=lambda _: TargetBets(MILLION, Rounding.NONE),
        law=lambda _: MonotoneLaw(stake_multiplier, 32),
    ),
)
