"""Limbo: a multiplier is drawn, and a bet wins if it reaches the target."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.evidence import Basis
from housemath._engine.game import Game
from housemath._engine.laws import Law
from housemath._engine.options import choice_option
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games import curves
from housemath._games.curves import LOWEST
from housemath._games.sites import Site
from housemath._games.sites.bcgame import BCGAME
from housemath._games.sites.betkyo import BETKYO
from housemath._games.sites.house import HOUSE_SITE
from housemath._games.sites.stake import STAKE, WORDS
from housemath._games.targets import MILLION, TargetBets

HIGHEST = 1_000_000  # The multiplier 10000.00, in hundredths.
STAKE_FORMULAS = ("grid24", "grid1e8", "docs")
GRID24, GRID1E8, DOCS = range(3)
_ABOUT = msg("A multiplier is drawn, and the bet wins if it reaches the target.")


def betkyo_rule(draws: Draws, settings: Any, player: Player) -> int:
    u = draws.unit()
    if u == 1.0:
        return HIGHEST
    # The site's order of operations, in doubles: exact arithmetic would differ on some rounds.
    multiplier = (0.99 / (1 - u)) * 100
    draws.show("0.99 / (1 - u) × 100", multiplier)
    return max(LOWEST, math.floor(min(multiplier, HIGHEST)))


class LimboLaw(Law):
    """A target is reached with chance 99 / target. Rounding in doubles moves it under 2e-16."""

    def below(self, result: int) -> Fraction:
        if not self.low < result <= self.high:
            return Fraction(result > self.high)
        return 1 - Fraction(99, result)


def _betkyo_limbo(site: Site) -> Game:
    """The game as Betkyo publishes it, which the house plays too."""
    return site.game(
        "limbo",
        about=_ABOUT,
        rule=betkyo_rule,
        formula=msg("floor(0.99 / (1 - u) × 100) hundredths, kept within 1.00 and 10000.00"),
        outcome=NumberOutcome(2),
        bets=lambda _: TargetBets(HIGHEST, Rounding.DOWN),
        law=lambda _: LimboLaw(LOWEST, HIGHEST),
    )


class StakeSettings(NamedTuple):
    formula: int  # An index into STAKE_FORMULAS.


def stake_multiplier(word: int, formula: int) -> int:
    if formula == DOCS:
        # The documented formula divides by zero on the word 0, which we take as 1.
        x = 1e8 / (max(word, 1) / WORDS * 1e8) * 0.99
    else:
        grid = 16777216.0 if formula == GRID24 else 1e8
        x = grid / (math.floor(word / WORDS * grid) + 1) * 0.99
    return max(LOWEST, math.floor(x * 100))


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_multiplier(draws.word(), settings.formula)


GAMES = (
    _betkyo_limbo(HOUSE_SITE),
    _betkyo_limbo(BETKYO),
    STAKE.game(
        "limbo",
        formula=msg(
            "floor(x × 100) hundredths, at least 1.00. x is G / (floor(f × G) + 1) × 0.99, "
            "with G = 2^24 (grid24) or 10^8 (grid1e8), or else 10^8 / (f × 10^8) × 0.99 "
            "(docs)"
        ),
        note=msg("Three formulas are published. Real results of 2021 all lie on grid24."),
        about=_ABOUT,
        bets=lambda _: TargetBets(MILLION, Rounding.NONE),
        pays_basis=Basis.REAL_BETS,
        rule=stake_rule,
        options={
            "formula": choice_option(
                *STAKE_FORMULAS,
                about=msg("The 2026 calculator's, the 2020 one's, or the documented one."),
                variant=True,
            )
        },
        prepare=lambda formula: StakeSettings(STAKE_FORMULAS.index(formula)),
        outcome=NumberOutcome(2, unfloored=True),
        law=lambda settings: curves.law_of_word(lambda n: stake_multiplier(n, settings.formula)),
    ),
    BCGAME.game(
        "limbo",
        about=_ABOUT,
        bets=lambda _: TargetBets(MILLION, Rounding.UNPUBLISHED),
        pays_basis=Basis.OPERATOR,
        rule=curves.bustabit_rule,
        evidence=msg("The operator's pages alone: no played round was found to test it on."),
        formula=curves.BUSTABIT_FORMULA,
        outcome=NumberOutcome(2),
        law=lambda _: curves.law_of_52_bits(curves.bustabit_multiplier),
    ),
)
