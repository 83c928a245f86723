"""Dice: a roll with two decimals, which a bet places under or over a target."""

import math
from dataclasses import replace
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.game import Game, Rule
from housemath._engine.laws import Law
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._games.curves import shown_unit52
from housemath._games.dice.slider import SliderBets
from housemath._games.sites import Site
from housemath._games.sites.bcgame import BCGAME, shifted_unit
from housemath._games.sites.betkyo import BETKYO
from housemath._games.sites.duel import DUEL
from housemath._games.sites.house import HOUSE_SITE
from housemath._games.sites.stake import STAKE, stake_below

ROLLS = 10_000
_DUEL_SCHEME = replace(DUEL.scheme, numbered=False)
_PLAIN_FORMULA = msg("the number drawn, in hundredths")


def house_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(ROLLS)


def betkyo_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shown_unit52(draws) * 9999) + 1


def stake_roll(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, 10_001)


def bcgame_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shifted_unit(draws) * 10000)


def classic_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shifted_unit(draws) * 10001)


def duel_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(10_001)


def _bcgame_formula(rolls: int) -> str:
    return msg(
        "floor(u × {rolls}) hundredths, where the first 15 hex digits modulo 47 are an offset, "
        "and u is the first 53 bits from there over 2^53",
        rolls=rolls,
    )


def _dice(site: Site, rule: Rule, rolls: range, name: str = "dice", **fields: Any) -> Game:
    """A game whose `rolls`, in hundredths, are equally likely."""
    law = Law(rolls[0], rolls[-1])
    ends = {"low": law.low / 100, "high": law.high / 100}
    about = (
        msg("A roll from {low:.2f} to {high:.2f}, under or over a target.", **ends)
        if "bets" in fields
        else msg("A roll from {low:.2f} to {high:.2f}.", **ends)
    )
    outcome = NumberOutcome(2)
    return site.game(name, about=about, rule=rule, outcome=outcome, law=lambda _: law, **fields)


GAMES = (
    _dice(
        HOUSE_SITE,
        house_roll,
        range(ROLLS),
        formula=_PLAIN_FORMULA,
        bets=lambda _: SliderBets(places=4, top=ROLLS - 1, shows_true_chance=True),
    ),
    _dice(
        BETKYO,
        betkyo_roll,
        range(1, 10_000),
        evidence=msg("The operator's article alone: no example round is published."),
        formula=msg("floor(u × 9999) + 1 hundredths, where u is the first 13 hex digits over 2^52"),
        bets=lambda _: SliderBets(places=2, top=10_000, shows_true_chance=False),
    ),
    _dice(STAKE, stake_roll, range(10_001), formula=msg("floor(f × 10001) hundredths")),
    _dice(BCGAME, bcgame_roll, range(10_000), formula=_bcgame_formula(10_000)),
    _dice(BCGAME, classic_roll, range(10_001), "classic-dice", formula=_bcgame_formula(10_001)),
    _dice(DUEL, duel_roll, range(10_001), formula=_PLAIN_FORMULA, scheme=_DUEL_SCHEME),
)
