"""Crash: each round's multiplier comes from a game hash in a chain, and a salt."""

import math
from collections.abc import Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context
from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.options import Option, choice_option
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._engine.scheme import ChainScheme, read_seed
from housemath._games import curves
from housemath._games.curves import bustabit_multiplier, shown_unit52
from housemath._games.sites import bcgame, bustabit, stake
from housemath._games.sites.stake import WORDS

_NINE_DIGITS = Context(prec=9, rounding=ROUND_HALF_UP)


class CrashGame(Game):
    """Its settings, the era and the salt, choose its scheme, so `prepare` returns a scheme."""

    def set(self, settings: Mapping[str, Any] | None) -> Game:
        changed = super().set(settings)
        return replace(changed, scheme=changed.settings) if settings else self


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


def _crash(name: str, eras: Mapping[str, ChainScheme], **fields: Any) -> Game:
    """A site's crash game. Each era has a chain of its own, and the first is the default."""
    default_era = next(iter(eras))

    def prepare(salt: str, era: str = default_era) -> ChainScheme:
        return replace(eras[era], salt=salt or eras[era].salt)

    era = choice_option(*eras, about=msg("When the round was played."), variant=True)
    return CrashGame(
        name=name,
        about=msg("A multiplier climbs until it crashes. Each round has a hash in a chain."),
        options={"era": era, "salt": _SALT} if len(eras) > 1 else {"salt": _SALT},
        prepare=prepare,
        scheme=eras[default_era],
        outcome=NumberOutcome(2),
        **fields,
    )


def stake_multiplier(word: int) -> int:
    return math.floor(max(1, WORDS / (word + 1) * 0.99) * 100)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_multiplier(draws.word())


def bcgame_multiplier(u: float) -> int:
    # Once in two billion rounds u would round to 1, where the site's formula gives no number.
    return bustabit_multiplier(min(float(_NINE_DIGITS.create_decimal_from_float(u)), 0.999999999))


def bcgame_rule(draws: Draws, settings: Any, player: Player) -> int:
    return bcgame_multiplier(shown_unit52(draws))


GAMES = (
    _crash(
        "bustabit/crash",
        bustabit.ERAS,
        rule=curves.bustabit_rule,
        evidence=msg(
            "The operator's verifier and 29 published rounds. Games 10,000,001 to 12,279,450 "
            "are not covered."
        ),
        formula=curves.BUSTABIT_FORMULA,
        law=lambda _: curves.law_of_52_bits(bustabit_multiplier),
    ),
    _crash(
        "bcgame/crash",
        bcgame.ERAS,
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
    _crash(
        "stake/crash",
        {"": stake.CHAIN},
        rule=stake_rule,
        evidence=stake.EVIDENCE,
        formula=msg("floor(max(1, 2^32 / (n + 1) × 0.99) × 100) hundredths, where n is four bytes"),
        law=lambda _: curves.law_of_word(stake_multiplier),
    ),
)
