"""Games that draw prizes from a table, and pay one of them, their mean, sum or product."""

import math
import operator
import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.messages import msg
from housemath._core.numbers import read_count
from housemath._engine.draws import Draws
from housemath._engine.game import Game
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.list_outcomes import ListOutcome, MultiplierList
from housemath._engine.options import Option, choice_option, difficulty_option
from housemath._engine.outcomes import NumberOutcome
from housemath._engine.players import Player
from housemath._engine.rounding import Rounding
from housemath._games.prizes.table import (
    Prizes,
    by_floats,
    by_weights,
    combined_law,
    figures_of_sum,
    paying_the_result,
    stake_prize,
    ways_of,
)
from housemath._games.sites.betkyo import BETKYO, JOURNAL_PAYS
from housemath._games.sites.stake import LEVELS, STAKE, THIRD_PARTY_PAYS

BARS, MOST_BARS_PICKED = 30, 5
PACK_SIZE, PACK_CARDS = 5, 240
_CASES, _BARS, _TAROT, _PACKS = map(STAKE.pay_table, ("cases", "bars", "tarot", "packs"))
_DIFFICULTY = {"difficulty": difficulty_option(*LEVELS)}
_LOOKUP = msg("each f wins the last prize of the pay table whose start it reaches")


class Bars(NamedTuple):
    prizes: Prizes
    picked: int  # A bit for each bar.


class Tarot(NamedTuple):
    minor: Prizes
    major: Prizes


def cases_rule(draws: Draws, settings: Any, player: Player) -> int:
    pays: int = settings.pays[stake_prize(draws, settings.totals)]
    return pays


def bars_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result is the sum of the picked bars."""
    total = 0
    for bar in range(BARS):
        pays = settings.prizes.pays[stake_prize(draws, settings.prizes.totals)]
        draws.show("bar", pays)
        total += pays * (settings.picked >> bar & 1)
    return total


def tarot_rule(draws: Draws, settings: Any, player: Player) -> int:
    """The result is the product of the three cards, in millionths."""
    product = 1
    for prizes in (settings.minor, settings.major, settings.minor):
        pays = prizes.pays[stake_prize(draws, prizes.totals)]
        draws.show("card", pays)
        product *= pays
    return product


def packs_rule(draws: Draws, settings: Any, player: Player) -> int:
    total = 0
    for _ in range(PACK_SIZE):
        index = stake_prize(draws, settings.totals)
        draws.show("card", PACK_CARDS - index)
        total += settings.pays[index]
    return total


def _sum_of_picked(bars: Sequence[int], settings: Bars) -> int | None:
    picked = (pays for bar, pays in enumerate(bars) if settings.picked >> bar & 1)
    return sum(picked) if len(bars) == BARS else None


def _worth_of_pack(cards: Sequence[int], settings: Prizes) -> int | None:
    if len(cards) != PACK_SIZE or not all(1 <= card <= PACK_CARDS for card in cards):
        return None
    return sum(settings.pays[PACK_CARDS - card] for card in cards)


def weighted_rule(draws: Draws, settings: Any, player: Player) -> int:
    pays: int = settings.pays[draws.weighted(settings.totals)]
    return pays


def _read_bars(value: Any, name: str) -> str:
    words = re.findall(r"[^\s,;]+", str(value)[:100])
    what = msg("the setting {name}", name=name)
    bars = sorted(read_count(word, what, most=BARS - 1) for word in words)
    if not 1 <= len(set(bars)) == len(bars) <= MOST_BARS_PICKED:
        raise InputError(
            msg(
                "The setting {name}, {value}, must list 1 to 5 different bars, like 0,7,12.",
                name=name,
                value=quoted(value),
            )
        )
    return ",".join(map(str, bars))


_PICKS = Option(
    default="0",
    about=msg("The bars that you pick. Their multipliers are averaged."),
    allowed=msg("1 to 5 of the bars 0 to 29, like 0,7,12"),
    read=_read_bars,
    values=["29", "0,7,12"],
    pays_only=True,
)


def _bars(difficulty: str, picks: str) -> Bars:
    return Bars(by_floats(_BARS[difficulty]), sum(1 << int(bar) for bar in picks.split(",")))


def _tarot(difficulty: str) -> Tarot:
    return Tarot(*(by_floats(_TAROT[f"{difficulty}-{arcana}"]) for arcana in Tarot._fields))


def _one_prize(prizes: Prizes) -> Law:
    return WeightedLaw(ways_of(prizes))


@cache
def _law_of_pack(cards: Prizes) -> Law:
    return combined_law([cards] * PACK_SIZE, operator.add)


def _betkyo_game(name: str, bet: str, *tables: str, **fields: Any) -> Game:
    """A game whose weights are published. With several `tables`, the setting `bag` chooses."""
    pay_table = BETKYO.pay_table(name)
    options = {"bag": choice_option(*tables, about=msg("Which bag to open."))}
    return BETKYO.game_without_draw(
        name,
        rule=weighted_rule,
        options=options if len(tables) > 1 else {},
        prepare=lambda bag=tables[0]: by_weights(pay_table[bag]),
        outcome=NumberOutcome(2),
        bets=lambda _: paying_the_result(bet, rounding=Rounding.UNPUBLISHED),
        pay_table=pay_table,
        law=_one_prize,
        **fields,
    )


_STAKE_TABLE: dict[str, Any] = {"formula": _LOOKUP, "note": THIRD_PARTY_PAYS}

GAMES = (
    STAKE.game(
        "cases",
        about=msg("Open a case, and win the multiplier in it."),
        rule=cases_rule,
        options=_DIFFICULTY,
        prepare=lambda difficulty: by_floats(_CASES[difficulty]),
        outcome=NumberOutcome(2),
        bets=lambda _: paying_the_result("case"),
        pay_table=_CASES,
        law=_one_prize,
        **_STAKE_TABLE,
    ),
    STAKE.game(
        "bars",
        about=msg("Pick up to five of 30 bars, and win the mean of their multipliers."),
        rule=bars_rule,
        options={**_DIFFICULTY, "picks": _PICKS},
        prepare=_bars,
        outcome=MultiplierList(6, _sum_of_picked),
        bets=lambda bars: paying_the_result("picked", 100 * bars.picked.bit_count()),
        pay_table=_BARS,
        law=lambda bars: combined_law([bars.prizes] * bars.picked.bit_count(), operator.add),
        **_STAKE_TABLE,
    ),
    STAKE.game(
        "tarot",
        about=msg("Three cards, whose multipliers are multiplied together."),
        rule=tarot_rule,
        options=_DIFFICULTY,
        prepare=_tarot,
        outcome=MultiplierList(3, lambda cards, _: math.prod(cards) if len(cards) == 3 else None),
        bets=lambda _: paying_the_result("hand", 100**3),
        pay_table=_TAROT,
        law=lambda tarot: combined_law([tarot.minor, tarot.major, tarot.minor], operator.mul),
        **_STAKE_TABLE,
    ),
    STAKE.game(
        "packs",
        about=msg("Five of 240 cards, whose multipliers are added up."),
        rule=packs_rule,
        prepare=lambda: by_floats(_PACKS["cards"]),
        outcome=ListOutcome(width=PACK_SIZE, any_order=True, result=_worth_of_pack),
        bets=lambda cards: paying_the_result(
            "pack", figures=partial(figures_of_sum, cards, PACK_SIZE)
        ),
        pay_table=_PACKS,
        law=_law_of_pack,
        **_STAKE_TABLE,
    ),
    _betkyo_game(
        "wheel", "spin", "slots", about=msg("A wheel of 48 multipliers."), note=JOURNAL_PAYS
    ),
    _betkyo_game(
        "omikuji",
        "card",
        "cards",
        about=msg("A scratch card that pays on three fortunes alike."),
        note=JOURNAL_PAYS,
    ),
    _betkyo_game(
        "fukubukuro", "bag", "ume", "matsu", about=msg("A lucky bag that always pays something.")
    ),
)
