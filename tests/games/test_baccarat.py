"""Baccarat's drawing rules and exact count."""

from fractions import Fraction

import housemath
from housemath._engine.walk import walk
from housemath._games.baccarat.counting import count_coups
from housemath._games.baccarat.rules import banker_draws


def test_bankers_drawing_table():
    draws_on = [{card for card in range(10) if banker_draws(total, card)} for total in range(8)]
    any_card = set(range(10))
    assert draws_on[:4] == [any_card, any_card, any_card, any_card - {8}]
    assert draws_on[4:] == [{2, 3, 4, 5, 6, 7}, {4, 5, 6, 7}, {6, 7}, set()]


def test_baccarat_gives_the_published_count():
    # Wizard of Odds: Banker wins 2,292,252,566,437,888 of 4,998,398,275,503,360 eight-deck deals.
    published = Fraction(2292252566437888, 4998398275503360)
    assert housemath.price("baccarat", "banker").chance.exact == published
    assert housemath.price("baccarat", "banker-pair").chance.exact == Fraction(31, 415)


def test_baccarats_count_agrees_with_the_rule_on_a_small_shoe():
    ranks = {0: 2, 1: 1, 2: 2, 4: 3, 6: 1, 8: 2, 11: 3, 12: 2}
    game = housemath.game("baccarat")
    walked = walk(lambda draws: game.play(draws).result, shoe={4 * r: n for r, n in ranks.items()})
    counted = count_coups([ranks.get(rank, 0) for rank in range(13)])
    assert [counted.chance(r) for r in range(16)] == [walked.chance(r) for r in range(16)]


def test_a_push_is_no_win_and_no_loss():
    price = housemath.price("baccarat", "player")
    banker = housemath.price("baccarat", "banker").chance.exact
    assert price.edge.exact == banker - price.chance.exact
    assert price.fair_multiplier.exact == 1 + banker / price.chance.exact
