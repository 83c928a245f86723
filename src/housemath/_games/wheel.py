"""A wheel of multipliers."""

from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._core.numbers import read_count
from housemath._engine.draws import Draws
from housemath._engine.laws import Law
from housemath._engine.options import Option
from housemath._engine.players import Player
from housemath._games.sites import stake
from housemath._games.sites.stake import STAKE, single_bet, stake_below

_PAYS = STAKE.pay_table("wheel")


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, settings.segments)


def _read_segments(value: Any, name: str) -> int:
    segments = read_count(value, msg("the setting {name}", name=name), least=10, most=50)
    if segments % 10:
        raise InputError(
            msg(
                "The setting {name}, {value}, must be 10, 20, 30, 40 or 50.",
                name=name,
                value=quoted(value),
            )
        )
    return segments


_SEGMENTS = Option(
    default=30,
    about=msg("Segments on the wheel."),
    allowed="10, 20, 30, 40, 50",
    read=_read_segments,
    choices=("10", "20", "30", "40", "50"),
    columns=("segmentos",),
)


GAMES = (
    STAKE.game(
        "wheel",
        formula="floor(f × segments)",
        note=stake.THIRD_PARTY_PAYS,
        about=msg("A wheel of multipliers. The outcome is the segment, from 0."),
        rule=stake_rule,
        options={"segments": _SEGMENTS, "risk": stake.risk_option("medium", "low", "high")},
        bets=lambda settings: single_bet("spin", _PAYS.row(settings.risk, settings.segments)),
        pay_table=_PAYS,
        law=lambda settings: Law(0, settings.segments - 1),
    ),
)
