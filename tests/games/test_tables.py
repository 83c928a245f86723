"""Roulette's layout, baccarat's count and the house's dice."""

from collections import Counter
from fractions import Fraction

import pytest

import housemath
from housemath._engine.walk import walk
from housemath._games import baccarat
from housemath._games.baccarat.rules import banker_draws


def test_the_layout_has_every_bet_and_each_costs_one_pocket():
    rows = housemath.price("roulette").rows
    assert {row.edge.exact for row in rows} == {Fraction(1, 37)}
    families = Counter(row.bet.partition(":")[0] for row in rows if ":" in row.bet)
    assert families == {
        "straight": 37,
        "split": 60,
        "street": 12,
        "trio": 2,
        "corner": 22,
        "line": 11,
        "dozen": 3,
        "column": 3,
    }


def test_with_two_zeros_the_top_line_alone_costs_more():
    rows = housemath.price("roulette", settings={"zeros": 2}).rows
    dearer = {row.bet: row.edge.exact for row in rows if row.edge.exact != Fraction(1, 19)}
    assert dearer == {"top-line": Fraction(3, 38)}


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Split: 20-17", "split:17-20"),
        ("street:4", "street:4-5-6"),
        ("corner:1-5", "corner:1-2-4-5"),
    ],
)
def test_roulette_bets_are_echoed_in_full(typed, read):
    assert housemath.price("roulette", typed).bet == read


@pytest.mark.parametrize("bet", ["split:3-4", "split:1-36", "corner:3-4-6-7"])
def test_pockets_that_do_not_touch_are_refused(bet, refused):
    assert "do not touch" in refused("price", "roulette", bet)


def test_double_zero_is_a_pocket_of_its_own(refused):
    game = housemath.game("roulette", {"zeros": 2})
    assert [game.bet("straight:00").pays(pocket) for pocket in (0, 37)] == [0, 36]
    assert game.outcome.matches("00", 37) and not game.outcome.matches("00", 0)
    assert "no such place" in refused("price", "roulette", "straight:00")


def test_bankers_drawing_table():
    draws_on = [{card for card in range(10) if banker_draws(total, card)} for total in range(8)]
    any_card = set(range(10))
    assert draws_on[:4] == [any_card, any_card, any_card, any_card - {8}]
    assert draws_on[4:] == [{2, 3, 4, 5, 6, 7}, {4, 5, 6, 7}, {6, 7}, set()]


def test_baccarat_gives_the_published_count():
    # Wizard of Odds: Banker wins 2,292,252,566,437,888 of 4,998,398,275,503,360 eight-deck deals.
    wanted = Fraction(2292252566437888, 4998398275503360)
    assert housemath.price("baccarat", "banker").chance.exact == wanted
    assert housemath.price("baccarat", "banker-pair").chance.exact == Fraction(31, 415)


def test_baccarats_count_agrees_with_the_rule_on_a_small_shoe():
    ranks = {0: 2, 1: 1, 2: 2, 4: 3, 6: 1, 8: 2, 11: 3, 12: 2}
    game = housemath.game("baccarat")
    walked = walk(lambda draws: game.play(draws).result, shoe={4 * r: n for r, n in ranks.items()})
    counted = baccarat.count_coups([ranks.get(rank, 0) for rank in range(13)])
    assert [counted.chance(r) for r in range(16)] == [walked.chance(r) for r in range(16)]


def test_a_push_is_no_win_and_no_loss():
    found = housemath.price("baccarat", "player")
    banker = housemath.price("baccarat", "banker").chance.exact
    assert found.edge.exact == banker - found.chance.exact
    assert found.fair_multiplier.exact == 1 + banker / found.chance.exact


def test_the_houses_dice_keep_their_edge_on_every_setting():
    found = housemath.price("dice")
    assert found.bets == 2 * 9601
    assert Fraction(1, 100) == found.best.edge.exact < found.worst.edge.exact < Fraction(102, 10000)
    assert housemath.price("dice", "over:49.99").chance.exact == Fraction(1, 2)
