"""Pools that are too large to enumerate, which have algorithms of their own."""

from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from housemath import InputError, dice


def chances(result):
    return {row.value: row.chance.exact for row in result.distribution}


@pytest.mark.parametrize("faces", [(1, 2, 3, 4), (-2, 0, 0, 3)])
@pytest.mark.parametrize(("low", "high"), [(1, 1), (1, 3), (3, 1), (2, 2), (3, 2)])
def test_the_middle_of_a_pool(faces, low, high):
    rolls = Counter(sum(sorted(roll)[low:-high]) for roll in product(faces, repeat=6))
    result = dice(f"6d{{{','.join(map(str, faces))}}}dl{low}dh{high}")
    assert chances(result) == {total: Fraction(ways, 4**6) for total, ways in rolls.items()}


def test_the_middle_of_a_large_pool():
    peer = icepool.d6.middle(30, 20)
    assert chances(dice("30d6dl5dh5")) == {total: peer.probability(total) for total in peer}
    assert dice("100d6dl10dh10").mean.exact == 280  # By symmetry.


@pytest.mark.parametrize("die", ["d6!", "d4!p", "d{-1,0,2}!!", "d10!10>=8f1"])
def test_many_exploding_dice_agree_with_two_halves(die):
    whole, halves = dice(f"12{die}"), dice(f"6{die}+6{die}")
    assert (whole.mean, whole.sd) == (halves.mean, halves.sd)
    assert list(chances(whole).items())[:20] == list(chances(halves).items())[:20]
    assert sum(chances(whole).values()) + whole.unlisted.chance.exact == 1


def test_a_thousand_exploding_dice():
    result = dice("1000d6!", event="<=1001")
    assert (result.mean.exact, result.chance.exact) == (4200, Fraction(1001, 6**1000))


@pytest.mark.parametrize(("number", "sides"), [(2, 2), (7, 2), (9, 6), (3, 20), (40, 7)])
def test_sums_of_fair_dice(number, sides):
    peer = number @ icepool.d(sides)
    assert chances(dice(f"{number}d{sides}")) == {total: peer.probability(total) for total in peer}


def test_the_largest_pool():
    result = dice("10000d6", event="<=10001")
    assert (result.mean.exact, result.chance.exact) == (35_000, Fraction(10_001, 6**10_000))


@pytest.mark.parametrize("text", ["30d6", "9d{1:1,2:1000002,5:1000003}", "4d10kh3/3", "2d6!"])
def test_listed_chances_are_in_lowest_terms(text):
    table = (result := dice(text))._table
    exact = [row.chance.exact.as_integer_ratio() for row in result.distribution]
    assert exact == [table.chance(ways).as_integer_ratio() for ways in table.ways.values()]


def test_a_mixed_pool_of_large_members_is_refused_in_time():
    with pytest.raises(InputError, match="steps"):
        dice("{50d100,300d10!}kh1")


def test_dropping_the_lowest_of_many_exploding_dice():
    # Each chain ends in one die of 1 to 5, and the lowest of those 20 is dropped.
    lowest = sum(Fraction(faces, 5) ** 20 for faces in range(1, 6))
    assert dice("20d6!dl1").mean.exact == 84 - lowest


def test_the_unlisted_chance_is_that_of_the_totals_past_the_cut():
    unlisted = dice("1d6!").unlisted
    sixes, rest = divmod(unlisted.low - 1, 6)
    assert unlisted.chance.exact == Fraction(6 - rest, 6 ** (sixes + 1))
