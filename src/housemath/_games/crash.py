"""Crash: each round's multiplier comes from a game hash in a chain, and a salt."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.evidence import Basis
from housemath._engine.game import Game
from housemath._engine.laws import Law
from housemath._engine.options import Option, choice_option
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._engine.scheme import ChainScheme, read_seed
from housemath._games import curves
from housemath._games.curves import bustabit_multiplier, shown_unit52
from housemath._games.sites import Site, bcgame, bustabit, stake
from housemath._games.sites.betkyo import BETKYO
from housemath._games.sites.stake import STAKE, WORDS
from housemath._games.targets import MILLION, TargetBets

_ABOUT = msg("A multiplier climbs until it crashes. Each round has a hash in a chain.")
_BETKYO_CAP = 1_000_000  # The multiplier 10000.00, in hundredths.


class Curve(NamedTuple):
    """A chain's settings only choose its scheme. This is what its rule reads."""

    returned: float  # One less the house edge.


def _read_salt(value: Any, name: str) -> str:
    if " " in read_seed(value, name):
        raise InputError(
            msg(
                "The {name} {value} has a space in it. Copy it again.",
                name=name,
                value=quoted(value),
            )
        )
    return str(value)


_SALT = Option(
    default="",
    about=msg("Another salt than the published one."),
    allowed=msg("text"),
    read=_read_salt,
    values=["0" * 64],
)


def _chained(
    site: Site, name: str, eras: Mapping[str, ChainScheme], returned: float = 0.99, **fields: Any
) -> Game:
    """A game on a chain of hashes. Each era has its own chain. The first is the default."""
    default_era = next(iter(eras))

    def fields_for(salt: str, era: str = default_era) -> dict[str, ChainScheme]:
        return {"scheme": replace(eras[era], salt=salt or eras[era].salt)}

    era = choice_option(*eras, about=msg("When the round was played."), variant=True)
    return site._replace(notation="").game(
        name,
        options={"era": era, "salt": _SALT} if len(eras) > 1 else {"salt": _SALT},
        prepare=lambda **_: Curve(returned),
        fields_for=fields_for,
        scheme=eras[default_era],
        outcome=NumberOutcome(2),
        **fields,
    )


def stake_multiplier(word: int, returned: float) -> int:
    return math.floor(max(1, WORDS / (word + 1) * returned) * 100)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_multiplier(draws.word(), settings.returned)


def _stake_game(name: str, eras: Mapping[str, ChainScheme], returned: float, **fields: Any) -> Game:
    return _chained(
        STAKE,
        name,
        eras,
        returned,
        rule=stake_rule,
        formula=msg(
            "floor(max(1, 2^32 / (n + 1) × {returned:.2f}) × 100) hundredths, "
            "where n is four bytes",
            returned=returned,
        ),
        bets=lambda _: TargetBets(MILLION, Rounding.NONE, cashes_out_early=name == "crash"),
        law=lambda _: curves.law_of_word(lambda word: stake_multiplier(word, returned)),
        **fields,
    )


def bcgame_multiplier(u: float) -> int:
    """The site first rounds u to 9 significant digits, with ties away from zero."""
    scale = 10**9 if u >= 0.1 else 10**10  # Under 0.01, every rounding gives 1.00.
    # Exactly u * scale, in two halves of 26 bits so that no product passes 64 bits.
    high, low = divmod(int(u * 2**52), 2**26)
    digits = (high * scale + (low * scale >> 26) + 2**25) >> 26
    # Once in two billion rounds u would round to 1, where the site's formula gives no number.
    return bustabit_multiplier(min(digits / scale, 0.999999999))


def bcgame_rule(draws: Draws, settings: Any, player: Player) -> int:
    return bcgame_multiplier(shown_unit52(draws))


def betkyo_rule(draws: Draws, settings: Any, player: Player) -> int:
    """Not the site's own draw, but one with its chances: over x with chance 0.99 / x."""
    return min(math.floor(99 / (1 - shown_unit52(draws))) + 1, _BETKYO_CAP)


class BetkyoLaw(Law):
    def below(self, result: int) -> Fraction:
        if not self.low < result <= self.high:
            return Fraction(result > self.high)
        return 1 - Fraction(99, result - 1)


def _targets(settings: Any) -> TargetBets:
    return TargetBets(MILLION, Rounding.UNPUBLISHED, cashes_out_early=True)


GAMES = (
    _chained(
        bustabit.BUSTABIT,
        "crash",
        bustabit.ERAS,
        about=_ABOUT,
        bets=_targets,
        rule=curves.bustabit_rule,
        formula=curves.BUSTABIT_FORMULA,
        law=lambda _: curves.law_of_52_bits(bustabit_multiplier),
    ),
    _chained(
        bcgame.BCGAME,
        "crash",
        bcgame.ERAS,
        about=_ABOUT,
        bets=_targets,
        pays_basis=Basis.OPERATOR,
        rule=bcgame_rule,
        evidence=msg(
            "The operator's pages, and played rounds of 2020. No round with the 2022 salt "
            "was found to test it on."
        ),
        formula=msg(
            "{bustabit_formula}, rounded to 9 significant digits",
            bustabit_formula=curves.BUSTABIT_FORMULA,
        ),
        law=lambda _: curves.law_of_52_bits(bcgame_multiplier),
    ),
    _stake_game(
        "crash",
        {"": stake.CHAIN},
        0.99,
        about=_ABOUT,
        note=stake.MEASURED_PAYS,
        pays_basis=Basis.REAL_BETS,
    ),
    _stake_game(
        "slide",
        stake.SLIDE_ERAS,
        0.98,
        about=msg("A multiplier slides into view. Each round has a hash in a chain."),
        evidence=msg("A third party's verifier and its examples."),
        draw_basis=Basis.THIRD_PARTY,
    ),
    BETKYO.game_without_draw(
        "crash",
        about=msg("A multiplier climbs until it crashes. The bet wins if it passes the target."),
        rule=betkyo_rule,
        outcome=NumberOutcome(2),
        bets=lambda _: TargetBets(
            _BETKYO_CAP - 1, Rounding.UNPUBLISHED, tie_wins=False, cashes_out_early=True
        ),
        law=lambda _: BetkyoLaw(curves.LOWEST, _BETKYO_CAP),
    ),
)
