"""A wheel of multipliers."""

from collections import namedtuple
from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._engine.draws import Draws
from housemath._engine.laws import Law
from housemath._engine.options import Option, whole
from housemath._engine.players import Player
from housemath._games.sites import stake
from housemath._games.sites.stake import stake_below
from housemath._games.sites.stake.pays import wheel_pays

Settings = namedtuple("Settings", "segments risk")


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, settings.segments)


def _read_segments(value: Any, name: str) -> int:
    segments: int = whole(10, 10, 50, "").read(value, name)
    if segments % 10:
        raise InputError(f"The setting {name}, {quoted(value)}, must be 10, 20, 30, 40 or 50.")
    return segments


_SEGMENTS = Option(
    default=30,
    about="Segments on the wheel.",
    allowed="10, 20, 30, 40, 50",
    read=_read_segments,
    choices=("10", "20", "30", "40", "50"),
)


GAMES = (
    stake.game(
        "wheel",
        "floor(f × segments)",
        stake.THIRD_PARTY_PAYS,
        about="A wheel of multipliers. The outcome is the segment, from 0.",
        rule=stake_rule,
        options={"segments": _SEGMENTS, "risk": stake.RISK},
        prepare=lambda segments, risk: Settings(segments, stake.RISKS.index(risk)),
        bets=lambda it: stake.only_bet("spin", wheel_pays(it.segments, stake.RISKS[it.risk])),
        law=lambda settings: Law(0, settings.segments - 1),
    ),
)
