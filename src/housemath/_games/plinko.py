"""Plinko: a ball falls through rows of pins, and turns left or right at each."""

import re
from dataclasses import replace
from typing import Any

from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.draws import Draws, Shown
from housemath._engine.game import Game
from housemath._engine.laws import coin_flips
from housemath._engine.options import integer_option
from housemath._engine.outcomes import Spelling
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.sites import duel, pay_table, stake
from housemath._games.sites.stake import stake_below

_ABOUT = "A ball falls through rows of pins. The outcome counts its turns to the right."
_ROWS = integer_option(16, 8, 16, "Rows of pins.", columns=("filas",))
_STAKE_PAYS = pay_table("stake/plinko")
_PATH = re.compile(r"[LR](?:\W*[LR])+")
_TURNS_AS_BITS = bytes.maketrans(b"LR", b"01"), bytes(set(range(256)) - set(b"LR"))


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


def _stake_bets(settings: Any) -> BetMenu:
    pays = _STAKE_PAYS.row(settings.risk, settings.rows)
    return BetMenu([table_bet("ball", pays, Rounding.UNPUBLISHED)])


def _read_path(cell: str) -> int | None:
    """A path as Stake's files write it, like "L R R", in the form of `stake_path`."""
    if not _PATH.fullmatch(cell):
        return None
    return int(b"1" + cell.encode(errors="ignore").translate(*_TURNS_AS_BITS), 2)


def _write_path(shown: Shown) -> str:
    return " ".join("LR"[turn] for _, turn in shown)


GAMES = (
    stake.game(
        "plinko",
        "at each row the ball turns right if f is 0.5 or more",
        stake.THIRD_PARTY_PAYS,
        about=_ABOUT,
        rule=stake_rule,
        options={"rows": _ROWS, "risk": stake.risk_option("medium", "low", "high")},
        bets=_stake_bets,
        pay_table=_STAKE_PAYS,
        spelling=Spelling(_read_path, stake_path, _write_path, lambda path: str(path.count("R"))),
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
