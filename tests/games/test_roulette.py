"""Roulette's layout and prices."""

from collections import Counter
from fractions import Fraction

import pytest

import housemath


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
    costlier = {row.bet: row.edge.exact for row in rows if row.edge.exact != Fraction(1, 19)}
    assert costlier == {"top-line": Fraction(3, 38)}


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
