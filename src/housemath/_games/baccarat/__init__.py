"""Baccarat: the deal at each site, and the house's bets."""

from fractions import Fraction
from typing import Any

from housemath._engine.bets import BetMenu, table_bet
from housemath._engine.draws import DECKS, Draws
from housemath._engine.game import Game
from housemath._engine.options import integer_option
from housemath._engine.players import Player
from housemath._games.baccarat.counting import count_coups
from housemath._games.baccarat.rules import (
    BANKER,
    BANKER_PAIR,
    PLAYER,
    PLAYER_PAIR,
    STOOD,
    TIE,
    Coup,
    banker_draws,
    is_natural,
    player_draws,
    points,
    winner,
)
from housemath._games.sites import house, stake
from housemath._games.sites.stake import stake_card

BANKER_PAYS = Fraction(95, 100)


def deal(draws: Draws, decks: int, side: str) -> int:
    card = draws.card(decks)
    draws.show(side, card)
    return card // 4


def house_rule(draws: Draws, settings: Any, player: Player) -> int:
    decks = settings.decks
    p1, b1 = deal(draws, decks, "player"), deal(draws, decks, "banker")
    p2, b2 = deal(draws, decks, "player"), deal(draws, decks, "banker")
    player_total, banker_total = (points(p1) + points(p2)) % 10, (points(b1) + points(b2)) % 10
    if not is_natural(player_total, banker_total):
        third = STOOD
        if player_draws(player_total):
            third = points(deal(draws, decks, "player"))
            player_total = (player_total + third) % 10
        if banker_draws(banker_total, third):
            banker_total = (banker_total + points(deal(draws, decks, "banker"))) % 10
    return winner(player_total, banker_total) + PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    player_total = (_stake_deal(draws, "player") + _stake_deal(draws, "player")) % 10
    banker_total = (_stake_deal(draws, "banker") + _stake_deal(draws, "banker")) % 10
    if not is_natural(player_total, banker_total):
        third = STOOD
        if player_draws(player_total):
            third = _stake_deal(draws, "player")
            player_total = (player_total + third) % 10
        if banker_draws(banker_total, third):
            banker_total = (banker_total + _stake_deal(draws, "banker")) % 10
    return winner(player_total, banker_total)


def _stake_deal(draws: Draws, side: str) -> int:
    return points(stake_card(draws, side) // 4)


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
    Game(
        name="baccarat",
        about="Player against Banker, nearest to nine. Banker pays 0.95, and a tie pushes both.",
        rule=house_rule,
        options={
            "decks": integer_option(8, 1, DECKS.most, "Decks in the shoe."),
            "tie_pays": integer_option(8, 1, 100, "What a tie pays, to one."),
            "pair_pays": integer_option(11, 1, 100, "What a pair pays, to one."),
        },
        evidence=house.EVIDENCE,
        formula="Player, Banker, Player, Banker, then third cards by the fixed drawing rules",
        outcome=Coup(),
        bets=bets,
        law=lambda settings: count_coups([4 * settings.decks] * 13),
    ),
    stake.game(
        "baccarat",
        f"two cards to Player, two to Banker, then the third cards; {stake.CARD_FORMULA}",
        about="Player against Banker, from an endless shoe.",
        rule=stake_rule,
        outcome=Coup(),
    ),
)
