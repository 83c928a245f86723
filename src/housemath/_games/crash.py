"""Crash: each round's multiplier comes from a game hash in a chain, and a salt."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context
from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._engine.draws import Draws, unit52
from housemath._engine.game import Game, Rule
from housemath._engine.laws import Law
from housemath._engine.options import Option, choice_option
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._engine.scheme import ChainScheme, read_seed
from housemath._games.curves import (
    BUSTABIT_FORMULA,
    Rising,
    bustabit_multiplier,
    bustabit_rule,
    law_of_52_bits,
)
from housemath._games.sites import bcgame, bustabit, stake
from housemath._games.sites.stake import WORDS

_NINE_DIGITS = Context(prec=9, rounding=ROUND_HALF_UP)


class Crash(Game):
    """A game whose settings are its scheme."""

    def set(self, settings: Mapping[str, Any] | None) -> Game:
        changed = super().set(settings)
        return replace(changed, scheme=changed.settings) if settings else self


def _read_salt(value: Any, name: str) -> str:
    if " " in read_seed(value, name):
        raise InputError(f"The {name} {quoted(value)} has a space in it. Copy it again.")
    return str(value)


_SALT = Option(
    default="",
    about="Another salt than the published one.",
    allowed="text",
    read=_read_salt,
    values=["0" * 64],
)


def _crash(
    name: str,
    rule: Rule,
    eras: Mapping[str, ChainScheme],
    *,
    evidence: str,
    formula: str,
    law: Callable[[Any], Law],
) -> Game:
    """A site's crash game. The first of its `eras` is the default."""
    usual = next(iter(eras))

    def prepare(salt: str, era: str = usual) -> ChainScheme:
        return replace(eras[era], salt=salt or eras[era].salt)

    era = choice_option(*eras, about="When the round was played.", variant=True)
    return Crash(
        name=name,
        about="A multiplier climbs until it crashes. Each round has a hash in a chain.",
        rule=rule,
        options={"era": era, "salt": _SALT} if len(eras) > 1 else {"salt": _SALT},
        prepare=prepare,
        scheme=eras[usual],
        evidence=evidence,
        formula=formula,
        outcome=NumberOutcome(2),
        law=law,
    )


def stake_multiplier(word: int) -> int:
    return math.floor(max(1, WORDS / (word + 1) * 0.99) * 100)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    return stake_multiplier(draws.word())


def bcgame_multiplier(u: float) -> int:
    # Once in two billion rounds u would round to 1, where the site's formula gives no number.
    return bustabit_multiplier(min(float(_NINE_DIGITS.create_decimal_from_float(u)), 0.999999999))


def bcgame_rule(draws: Draws, settings: Any, player: Player) -> int:
    u = unit52(draws)
    draws.show("u", u)
    return bcgame_multiplier(u)


GAMES = (
    _crash(
        "bustabit/crash",
        bustabit_rule,
        bustabit.ERAS,
        evidence="The operator's verifier and 29 published rounds. Games 10,000,001 to "
        "12,279,450 are not covered.",
        formula=BUSTABIT_FORMULA,
        law=lambda _: law_of_52_bits(bustabit_multiplier),
    ),
    _crash(
        "bcgame/crash",
        bcgame_rule,
        bcgame.ERAS,
        evidence="The operator's pages, and played rounds of 2020. No round with the 2022 salt "
        "was found to test it on.",
        formula=f"{BUSTABIT_FORMULA}, rounded to 9 significant digits",
        law=lambda _: law_of_52_bits(bcgame_multiplier),
    ),
    _crash(
        "stake/crash",
        stake_rule,
        {"": stake.CHAIN},
        evidence=stake.EVIDENCE,
        formula="floor(max(1, 2^32 / (n + 1) × 0.99) × 100) hundredths, where n is four bytes",
        law=lambda _: Rising(lambda n: stake_multiplier(WORDS - 1 - n), 32),
    ),
)
