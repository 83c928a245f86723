"""Baccarat at the house and at each site, and its bets."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from housemath._core.messages import msg
from housemath._core.numbers import read_count
from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.combined_bets import CombinedBets
from housemath._engine.draws import DECKS
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.options import Option, integer_option, is_endless
from housemath._games.baccarat.counting import count_coups
from housemath._games.baccarat.outcome import BANKER, BANKER_PAIR, PLAYER, PLAYER_PAIR, TIE, Coup
from housemath._games.baccarat.rules import house_rule, stake_rule
from housemath._games.sites.betkyo import BETKYO
from housemath._games.sites.house import HOUSE_SITE
from housemath._games.sites.stake import CARD_FORMULA, STAKE

BANKER_PAYS = Fraction(95, 100)


class Table(NamedTuple):
    decks: int = 0  # 0 is an endless shoe.
    tie_pays: int = 8
    pair_pays: int = 11


def _read_decks(value: Any, name: str) -> int | str:
    if is_endless(value):
        return "inf"
    return read_count(value, msg("the setting {name}", name=name), least=1, most=DECKS.most)


@cache
def _law(decks: int) -> Law:
    return count_coups([4 * decks or 1] * 13, endless=not decks)


def _law_of_winners(settings: Any) -> Law:
    coups = _law(0)
    return WeightedLaw(
        {side: sum(map(coups.chance, range(side, 16, PLAYER_PAIR))) for side in range(3)}
    )


def bets(settings: Table, *, with_pairs: bool = True) -> BetMenu:
    results = [result for result in range(16) if result % PLAYER_PAIR <= TIE]
    sides: dict[str, dict[int, Fraction | int]] = {
        "banker": {BANKER: 1 + BANKER_PAYS, TIE: 1},
        "player": {PLAYER: 2, TIE: 1},
        "tie": {TIE: 1 + settings.tie_pays},
    }
    main = [
        table_bet(text, {r: Fraction(pays.get(r % PLAYER_PAIR, 0)) for r in results})
        for text, pays in sides.items()
    ]
    pairs = [
        table_bet(text, {r: Fraction(1 + settings.pair_pays) for r in results if r & pair})
        for text, pair in (("player-pair", PLAYER_PAIR), ("banker-pair", BANKER_PAIR))
    ]
    return BetMenu(main + pairs if with_pairs else main)


GAMES = (
    HOUSE_SITE.game(
        "baccarat",
        about=msg(
            "Player against Banker, nearest to nine. Banker pays 0.95, and a tie pushes both."
        ),
        rule=house_rule,
        options={
            "decks": Option(
                default=8,
                about=msg("Decks in the shoe."),
                allowed=msg("1 to {most}, inf", most=DECKS.most),
                read=_read_decks,
                values=(*range(1, DECKS.most + 1), "inf"),
            ),
            "tie_pays": integer_option(8, 1, 100, msg("What a tie pays, to one.")),
            "pair_pays": integer_option(11, 1, 100, msg("What a pair pays, to one.")),
        },
        formula=msg("Player, Banker, Player, Banker, then third cards by the fixed drawing rules"),
        outcome=Coup(),
        bets=bets,
        prepare=lambda decks, **pays: Table(0 if decks == "inf" else decks, **pays),
        law=lambda settings: _law(settings.decks),
    ),
    STAKE.game(
        "baccarat",
        formula=msg(
            "two cards to Player, two to Banker, then the third cards; {card_formula}",
            card_formula=CARD_FORMULA,
        ),
        about=msg("Player against Banker, from an endless shoe."),
        note=msg("The pays are the standard ones."),
        rule=stake_rule,
        outcome=Coup(with_pairs=False),
        bets=lambda _: CombinedBets(bets(Table(), with_pairs=False).every()),
        law=_law_of_winners,
    ),
    BETKYO.game_without_draw(
        "baccarat",
        about=msg("Player against Banker, from an endless shoe."),
        rule=house_rule,
        prepare=Table,
        outcome=Coup(),
        bets=bets,
        law=lambda _: _law(0),
    ),
    BETKYO.game_without_draw(
        "dragon-road",
        about=msg("Player against Banker, from a fresh shoe of eight decks."),
        rule=house_rule,
        prepare=lambda: Table(decks=8),
        outcome=Coup(),
        bets=bets,
        law=lambda settings: _law(settings.decks),
    ),
)
