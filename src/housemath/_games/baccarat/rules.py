"""Baccarat's drawing rules, and the order of the deal at the house and at Stake."""

from typing import Any

from housemath._engine.draws import Draws
from housemath._engine.players import Player
from housemath._games.baccarat.outcome import BANKER_PAIR, PLAYER_PAIR, points, winner
from housemath._games.sites.stake import stake_card

_STAKE_SHOE = -1  # In place of a number of decks, where 0 is the house's endless shoe.
STOOD = -1  # In place of the points of Player's third card.
# By Banker's total, a bit for each of Player's third cards (9 down to 0) on which Banker draws.
_BANKER_DRAWS = (0x3FF, 0x3FF, 0x3FF, 0b1011111111, 0b0011111100, 0b0011110000, 0b0011000000, 0)


def is_natural(player: int, banker: int) -> bool:
    return max(player, banker) >= 8


def player_draws(player: int) -> bool:
    return player <= 5


def banker_draws(banker: int, third: int) -> bool:
    return banker <= 5 if third == STOOD else _BANKER_DRAWS[banker] >> third & 1 == 1


def _deal_rank(draws: Draws, decks: int, side: str) -> int:
    if decks == _STAKE_SHOE:
        return stake_card(draws, side) // 4
    card = draws.card(decks)
    draws.show(side, card)
    return card // 4


def _finish_coup(draws: Draws, decks: int, p1: int, p2: int, b1: int, b2: int) -> int:
    """Deals any third cards, given the ranks of Player's and Banker's two. Returns the winner."""
    player, banker = (points(p1) + points(p2)) % 10, (points(b1) + points(b2)) % 10
    if not is_natural(player, banker):
        third = STOOD
        if player_draws(player):
            third = points(_deal_rank(draws, decks, "player"))
            player = (player + third) % 10
        if banker_draws(banker, third):
            banker = (banker + points(_deal_rank(draws, decks, "banker"))) % 10
    return winner(player, banker)


def house_rule(draws: Draws, settings: Any, player: Player) -> int:
    decks = settings.decks
    p1, b1 = _deal_rank(draws, decks, "player"), _deal_rank(draws, decks, "banker")
    p2, b2 = _deal_rank(draws, decks, "player"), _deal_rank(draws, decks, "banker")
    pairs = PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)
    return _finish_coup(draws, decks, p1, p2, b1, b2) + pairs


def stake_rule(draws: Draws, settings: Any, player: Player) -> int:
    p1, p2 = stake_card(draws, "player") // 4, stake_card(draws, "player") // 4
    b1, b2 = stake_card(draws, "banker") // 4, stake_card(draws, "banker") // 4
    return _finish_coup(draws, _STAKE_SHOE, p1, p2, b1, b2)
