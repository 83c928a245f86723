"""Baccarat at the house and at Stake, and the house's bets."""

from fractions import Fraction
from typing import Any

from housemath._core.messages import msg
from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.draws import DECKS
from housemath._engine.options import integer_option
from housemath._games.baccarat.counting import count_coups
from housemath._games.baccarat.outcome import BANKER, BANKER_PAIR, PLAYER, PLAYER_PAIR, TIE, Coup
from housemath._games.baccarat.rules import house_rule, stake_rule
from housemath._games.sites.house import HOUSE_SITE
from housemath._games.sites.stake import CARD_FORMULA, STAKE

BANKER_PAYS = Fraction(95, 100)


def bets(settings: Any) -> BetMenu:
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
    return BetMenu(main + pairs)


GAMES = (
    HOUSE_SITE.game(
        "baccarat",
        about=msg(
            "Player against Banker, nearest to nine. Banker pays 0.95, and a tie pushes both."
        ),
        rule=house_rule,
        options={
            "decks": integer_option(8, 1, DECKS.most, msg("Decks in the shoe.")),
            "tie_pays": integer_option(8, 1, 100, msg("What a tie pays, to one.")),
            "pair_pays": integer_option(11, 1, 100, msg("What a pair pays, to one.")),
        },
        formula=msg("Player, Banker, Player, Banker, then third cards by the fixed drawing rules"),
        outcome=Coup(),
        bets=bets,
        law=lambda settings: count_coups([4 * settings.decks] * 13),
    ),
    STAKE.game(
        "baccarat",
        formula=msg(
            "two cards to Player, two to Banker, then the third cards; {card_formula}",
            card_formula=CARD_FORMULA,
        ),
        about=msg("Player against Banker, from an endless shoe."),
        rule=stake_rule,
        outcome=Coup(),
    ),
)
