"""A wheel of multipliers."""

from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.draws import Draws
from housemath._engine.laws import Law
from housemath._engine.options import Option, integer_option
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.sites import pay_table, stake
from housemath._games.sites.stake import stake_below

_STAKE_PAYS = pay_table("stake/wheel")


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, settings.segments)


def _stake_bets(settings: Any) -> BetMenu:
    pays = _STAKE_PAYS.row(settings.risk, settings.segments)
    return BetMenu([table_bet("spin", pays, Rounding.UNPUBLISHED)])


def _read_segments(value: Any, name: str) -> int:
    segments: int = integer_option(10, 10, 50, "").read(value, name)
    if segments % 10:
        raise InputError(f"The setting {name}, {quoted(value)}, must be 10, 20, 30, 40 or 50.")
    return segments


_SEGMENTS = Option(
    default=30,
    about="Segments on the wheel.",
    allowed="10, 20, 30, 40, 50",
    read=_read_segments,
    choices=("10", "20", "30", "40", "50"),
    columns=("segmentos",),
)


GAMES = (
    stake.game(
        "wheel",
        "floor(f × segments)",
        stake.THIRD_PARTY_PAYS,
        about="A wheel of multipliers. The outcome is the segment, from 0.",
        rule=stake_rule,
        options={"segments": _SEGMENTS, "risk": stake.risk_option("medium", "low", "high")},
        bets=_stake_bets,
        pay_table=_STAKE_PAYS,
        law=lambda settings: Law(0, settings.segments - 1),
    ),
)
