"""Dice: a roll with two decimals, which a bet places under or over a target."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg
from housemath._core.numbers import read_rate
from housemath._engine.draws import Draws
from housemath._engine.evidence import Basis
from housemath._engine.game import Game, Rule
from housemath._engine.laws import Law
from housemath._engine.options import Option, choice_option
from housemath._engine.outcomes import RollOutcome
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.curves import shown_unit52
from housemath._games.dice.slider import SliderBets
from housemath._games.sites import Site
from housemath._games.sites.bcgame import BCGAME, shifted_unit
from housemath._games.sites.betkyo import BETKYO
from housemath._games.sites.duel import DUEL
from housemath._games.sites.house import HOUSE_SITE
from housemath._games.sites.stake import MEASURED_PAYS, STAKE, stake_below

ROLLS = 10_000
_DUEL_SCHEME = replace(DUEL.scheme, message="{client}:{nonce}")
_PLAIN_FORMULA = msg("the number drawn, in hundredths")
_STAKE_FORMULA = msg("floor(f × 10001) hundredths")
_MOST_EDGE = Fraction(1, 10)
_CLASSIC_ERA = choice_option(
    "current", "earlier", about=msg("When the round was played."), variant=True
)


class ClassicSettings(NamedTuple):
    earlier: bool


def house_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(ROLLS)


def betkyo_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shown_unit52(draws) * 9999) + 1


def stake_roll(draws: Draws, settings: Any, player: Player) -> int:
    return stake_below(draws, 10_001)


def bcgame_roll(draws: Draws, settings: Any, player: Player) -> int:
    return math.floor(shifted_unit(draws) * 10000)


def classic_roll(draws: Draws, settings: Any, player: Player) -> int:
    if settings.earlier:
        u = ((draws.word() * 10**9 + 2**31) >> 32) / 10**9  # JavaScript's toFixed(9).
        draws.show("u", u)
        return math.floor(u * 100.01 * 100)
    return math.floor(shifted_unit(draws) * 10001)


def duel_roll(draws: Draws, settings: Any, player: Player) -> int:
    return draws.below(10_001)


def _read_edge(value: Any, name: str) -> str:
    edge = read_rate(value, msg("the setting {name}", name=name))
    if not 0 <= edge <= _MOST_EDGE:
        raise InputError(
            msg("The setting {name}, {value}, must be 0% to 10%.", name=name, value=quoted(value))
        )
    return f"{decimal_text(100 * edge)}%"


_DUEL_EDGE = Option(
    default="0.1%",
    about=msg("The house edge that the site charges on this stake."),
    allowed=msg("0% to 10%"),
    read=_read_edge,
    values=["0%", "1%"],
    pays_only=True,
    columns=("effective edge",),
    column_unit="%",
)


def _duel_bets(settings: Any) -> SliderBets:
    """The multiplier is 1 - edge over the true chance, which is in 10,001ths."""
    returned = (1 - Fraction(settings.edge.removesuffix("%")) / 100) * Fraction(10_001, 10_000)
    return SliderBets(
        places=None, shows_true_chance=True, chances=range(2, 9999), returned=returned
    )


def _bcgame_formula(rolls: int) -> str:
    return msg(
        "floor(u × {rolls}) hundredths, where the first 15 hex digits modulo 47 are an offset, "
        "and u is the first 53 bits from there over 2^53",
        rolls=rolls,
    )


def _any_target(settings: Any) -> SliderBets:
    return SliderBets(places=None, shows_true_chance=True, chances=range(1, 9900))


def _dice(site: Site, rule: Rule, rolls: range, name: str = "dice", **fields: Any) -> Game:
    """A game whose `rolls`, in hundredths, are equally likely."""
    law = Law(rolls[0], rolls[-1])
    ends = {"low": law.low / 100, "high": law.high / 100}
    about = (
        msg("A roll from {low:.2f} to {high:.2f}, under or over a target.", **ends)
        if "bets" in fields
        else msg("A roll from {low:.2f} to {high:.2f}.", **ends)
    )
    fields |= {"outcome": RollOutcome(), "law": lambda _: law, "winning_bets": _any_target}
    return site.game(name, about=about, rule=rule, **fields)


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
        bets=lambda _: SliderBets(places=2, rounding=Rounding.UNPUBLISHED),
    ),
    _dice(
        STAKE,
        stake_roll,
        range(10_001),
        formula=_STAKE_FORMULA,
        note=MEASURED_PAYS,
        pays_basis=Basis.REAL_BETS,
        bets=lambda _: SliderBets(places=None, chances=range(1, 10_000)),
    ),
    _dice(
        STAKE,
        stake_roll,
        range(10_001),
        "prime-dice",
        formula=_STAKE_FORMULA,
        note=msg("No record of its pays was found."),
    ),
    _dice(BCGAME, bcgame_roll, range(10_000), formula=_bcgame_formula(10_000)),
    _dice(
        BCGAME,
        classic_roll,
        range(10_001),
        "classic-dice",
        formula=msg(
            "{formula}. In the earlier era, floor(u × 100.01 × 100), where u is four bytes over "
            "2^32, rounded to 9 decimals",
            formula=_bcgame_formula(10_001),
        ),
        note=msg("No played round of the earlier era was found to test it on."),
        options={"era": _CLASSIC_ERA},
        prepare=lambda era: ClassicSettings(earlier=era == "earlier"),
    ),
    _dice(
        DUEL,
        duel_roll,
        range(10_001),
        formula=_PLAIN_FORMULA,
        scheme=_DUEL_SCHEME,
        note=msg(
            "The pays fit 6,700 real bets, all at an edge of 0.1%. Large stakes are charged a "
            "higher edge."
        ),
        pays_basis=Basis.REAL_BETS,
        options={"edge": _DUEL_EDGE},
        bets=_duel_bets,
    ),
)
