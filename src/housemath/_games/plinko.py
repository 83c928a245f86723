"""Plinko: a ball falls through rows of pins, and turns left or right at each."""

from collections import namedtuple
from dataclasses import replace
from typing import Any

from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.laws import coin_flips
from housemath._engine.options import whole
from housemath._engine.players import Player
from housemath._games.sites import duel, stake
from housemath._games.sites.stake import stake_below
from housemath._games.sites.stake.pays import plinko_pays

_ABOUT = "A ball falls through rows of pins. The outcome counts its turns to the right."
_ROWS = whole(16, 8, 16, "Rows of pins.")
Settings = namedtuple("Settings", "rows risk")


def stake_path(draws: Draws, settings: Any, player: Player) -> int:
    """A leading 1, then a bit for each turn, so that many paths can be compared compiled."""
    path = 1
    for _ in range(settings.rows):
        turn = stake_below(draws, 2)
        draws.show("turns right", turn)
        path = 2 * path + turn
    return path


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    path, rights = stake_path(draws, settings, player), 0
    for row in range(settings.rows):
        rights += path >> row & 1
    return rights


def duel_rule(draws: Draws, settings: Any, player: Player) -> int:
    rights = 0
    for _ in range(settings.rows):
        rights += draws.below(2)
    return rights


GAMES = (
    stake.game(
        "plinko",
        "at each row the ball turns right if f is 0.5 or more",
        stake.THIRD_PARTY_PAYS,
        about=_ABOUT,
        rule=stake_rule,
        options={"rows": _ROWS, "risk": stake.RISK},
        prepare=lambda rows, risk: Settings(rows, stake.RISKS.index(risk)),
        bets=lambda it: stake.only_bet("ball", plinko_pays(it.rows, stake.RISKS[it.risk])),
        law=lambda settings: coin_flips(settings.rows),
    ),
    Game(
        name="duel/plinko",
        about=_ABOUT,
        rule=duel_rule,
        options={"rows": _ROWS},
        scheme=replace(duel.SCHEME, words=1),
        evidence=duel.EVIDENCE,
        formula="each row has a block of its own, and an odd first word turns the ball right",
        law=lambda settings: coin_flips(settings.rows),
    ),
)
