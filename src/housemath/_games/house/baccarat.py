"""Baccarat from a fresh shoe, and its exact chances."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, compress, product
from typing import Any

from housemath._games.bets import Bets, table_bet
from housemath._games.house import EVIDENCE
from housemath._games.laws import Counted, Law
from housemath._games.model import Game
from housemath._games.options import whole
from housemath._games.players import Player
from housemath._games.punto import (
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
from housemath._schemes.draws import DECKS, Draws

BANKER_PAYS = Fraction(95, 100)


def deal(draws: Draws, decks: int, side: str) -> int:
    card = draws.card(decks)
    draws.show(side, card)
    return card // 4


def rule(draws: Draws, settings: Any, player: Player) -> int:
    decks = settings.decks
    p1, b1 = deal(draws, decks, "player"), deal(draws, decks, "banker")
    p2, b2 = deal(draws, decks, "player"), deal(draws, decks, "banker")
    punto, banco = (points(p1) + points(p2)) % 10, (points(b1) + points(b2)) % 10
    if not is_natural(punto, banco):
        third = STOOD
        if player_draws(punto):
            third = points(deal(draws, decks, "player"))
            punto = (punto + third) % 10
        if banker_draws(banco, third):
            banco = (banco + points(deal(draws, decks, "banker"))) % 10
    return winner(punto, banco) + PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)


def count_coups(shoe: list[int]) -> Law:
    """Count the ordered six-card deals of each result. `shoe` has the cards of each rank."""
    ways: Counter[int] = Counter()
    endings: dict[tuple[int, ...], list[int]] = {}
    for hands in product(combinations_with_replacement(range(13), 2), repeat=2):
        (p1, p2), (b1, b2) = hands
        left, deals = shoe.copy(), (1 + (p1 != p2)) * (1 + (b1 != b2))
        for rank in (p1, p2, b1, b2):
            deals *= left[rank]
            left[rank] -= 1
        if not deals:
            continue
        first = tuple(map(points, (p1, p2, b1, b2)))
        if first not in endings:
            endings[first] = _count_endings(sum(first[:2]) % 10, sum(first[2:]) % 10, left)
        for won, count in enumerate(endings[first]):
            ways[won + PLAYER_PAIR * (p1 == p2) + BANKER_PAIR * (b1 == b2)] += deals * count
    return Counted(ways)


def _count_endings(punto: int, banco: int, ranks: list[int]) -> list[int]:
    """How many orders of the fifth and sixth cards give each winner."""
    left, size, wins = [0] * 10, sum(ranks), [0, 0, 0]
    for rank, count in enumerate(ranks):
        left[points(rank)] += count
    natural = is_natural(punto, banco)
    drawn = player_draws(punto) and not natural
    # When Player stands, the card that goes unused may be any.
    for third, deals in enumerate(left) if drawn else [(STOOD, size - 1)]:
        total = (punto + third) % 10 if drawn else punto
        if natural or not banker_draws(banco, third):
            wins[winner(total, banco)] += deals * (size - drawn)
            continue
        for won, cards in enumerate(_deciding(total, banco)):
            wins[won] += deals * (sum(compress(left, cards)) - (drawn and cards[third]))
    return wins


@cache
def _deciding(punto: int, banco: int) -> list[list[bool]]:
    """For each winner, whether Banker's third card gives it, by that card's points."""
    return [[winner(punto, (banco + card) % 10) == won for card in range(10)] for won in range(3)]


def bets(settings: Any) -> Bets:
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
    return Bets(main + pairs)


GAMES = (
    Game(
        name="baccarat",
        about="Player against Banker, nearest to nine. Banker pays 0.95, and a tie pushes both.",
        rule=rule,
        options={
            "decks": whole(8, 1, DECKS.most, "Decks in the shoe."),
            "tie_pays": whole(8, 1, 100, "What a tie pays, to one."),
            "pair_pays": whole(11, 1, 100, "What a pair pays, to one."),
        },
        evidence=EVIDENCE,
        formula="Player, Banker, Player, Banker, then third cards by the fixed drawing rules",
        outcome=Coup(),
        bets=bets,
        law=lambda settings: count_coups([4 * settings.decks] * 13),
    ),
)
