"""Dice: a roll with two decimals, which a bet places under or over a target."""

import math
from dataclasses import replace
from typing import Any

from housemath._engine.draws import Draws, unit52
from housemath._engine.game import Game, Rule
from housemath._engine.laws import Law
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._games.dice.slider import Slider
from housemath._games.sites import bcgame, betkyo, duel, house, stake
from housemath._games.sites.bcgame import shifted_unit
from housemath._games.sites.stake import stake_below

ROLLS = 10_000


def house_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(ROLLS)


def betkyo_roll(draws: Draws, settings: Any, player: Player) -> int:
    u = unit52(draws)
    draws.show("u", u)
    return math.floor(u * 9999) + 1


def stake_roll(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, 10_001)


def bcgame_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shifted_unit(draws) * 10000)


def bcgame_classic_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shifted_unit(draws) * 10001)


def duel_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(10_001)


def _rolls(low: int, high: int) -> dict[str, Any]:
    """The fields of a game whose rolls, in hundredths, are equally likely from low to high."""
    return {"outcome": NumberOutcome(2), "law": lambda _: Law(low, high)}


def _bcgame_dice(name: str, rule: Rule, rolls: int) -> Game:
    return Game(
        name=name,
        about=f"A roll from 0.00 to {(rolls - 1) / 100:.2f}.",
        rule=rule,
        scheme=bcgame.SCHEME,
        evidence="The operator's pages, and played rounds.",
        formula=f"floor(u × {rolls}) hundredths, where the first 15 hex digits modulo 47 are an "
        "offset, and u is the first 53 bits from there over 2^53",
        **_rolls(0, rolls - 1),
    )


GAMES = (
    Game(
        name="dice",
        about="A roll from 0.00 to 99.99, under or over a target.",
        rule=house_roll,
        evidence=house.EVIDENCE,
        formula="the number drawn, in hundredths",
        bets=lambda _: Slider(places=4, top=ROLLS - 1, shows_true_chance=True),
        **_rolls(0, ROLLS - 1),
    ),
    Game(
        name="betkyo/dice",
        about="A roll from 0.01 to 99.99, under or over a target.",
        rule=betkyo_roll,
        scheme=betkyo.SCHEME,
        evidence="The operator's article alone: no example round is published.",
        formula="floor(u × 9999) + 1 hundredths, where u is the first 13 hex digits over 2^52",
        bets=lambda _: Slider(places=2, top=10_000, shows_true_chance=False),
        **_rolls(1, 9999),
    ),
    stake.game(
        "dice",
        "floor(f × 10001) hundredths",
        about="A roll from 0.00 to 100.00.",
        rule=stake_roll,
        **_rolls(0, 10_000),
    ),
    _bcgame_dice("bcgame/dice", bcgame_roll, 10_000),
    _bcgame_dice("bcgame/classic-dice", bcgame_classic_roll, 10_001),
    Game(
        name="duel/dice",
        about="A roll from 0.00 to 100.00.",
        rule=duel_roll,
        scheme=replace(duel.SCHEME, numbered=False),
        evidence=duel.EVIDENCE,
        formula="the number drawn, in hundredths",
        **_rolls(0, 10_000),
    ),
)
