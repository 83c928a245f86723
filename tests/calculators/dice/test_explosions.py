"""What is exact, and what is said to be cut off, when explosions have no limit."""

from fractions import Fraction

import pytest

from housemath import InputError, dice
from housemath._calculators.dice.evaluate import evaluate


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("1d6!", Fraction(7, 2) * Fraction(6, 5)),
        ("1d6!p", Fraction(7, 2) + Fraction(1, 5) * Fraction(5, 2)),
        ("3d6!!+2", 3 * Fraction(21, 5) + 2),
        ("1d6!*1d6!/2", Fraction(21, 5) ** 2 / 2),
        ("1d6!-1d6!", 0),
        ("9d10!10>=8f1", 9 * Fraction(10, 9) * Fraction(2, 10)),
        ("2d6!kh1", Fraction(161, 36)),  # The extra dice cannot beat the six that brought them.
        ("2d6!!kh1", Fraction(29, 5)),
        ("2d6!!kl1", 2 * Fraction(21, 5) - Fraction(29, 5)),
        ("(1d4!)d6", Fraction(10, 3) * Fraction(7, 2)),
        ("4dF!=-1", 0),
        ("300d6!", 1260),
        ("1d20!>=2", 210),
        ("d{1,7,1000000}!>=7", 1_000_008),
        ("d{-3,-1,2}!<=-1", -2),
        # The lowest of a pool is at least k if every chain of sixes ends on k or more.
        ("12d6!dl1", 12 * Fraction(21, 5) - sum(Fraction(k, 5) ** 12 for k in range(1, 6))),
    ],
)
def test_means_with_a_closed_form(text, mean):
    assert dice(text).mean.exact == mean


def test_a_mean_without_a_closed_form_says_what_was_left_out():
    mean = dice("abs(1d6!-1d6!)").mean
    gap = 2 * (Fraction(29, 5) - Fraction(21, 5))  # The higher of two, less the lower.
    assert (mean.how, mean.value) == ("computed", pytest.approx(float(gap), abs=1e-12))
    assert 0 < mean.lost < 1e-15


def test_the_table_is_exact_and_states_the_rest():
    result = dice("3d6!")
    listed = sum(row.chance.exact for row in result.distribution)
    assert listed + result.unlisted.chance.exact == 1
    assert result.chance_of(f">={result.unlisted.low}").exact == result.unlisted.chance.exact
    assert (result.min, result.max) == (3, None)


@pytest.mark.parametrize("text", ["1d6!x6", "1d4!>=3!!", "2d6!>=5", "5d4!dl1"])
def test_what_is_called_exact_stays_when_explosions_are_followed_further(text):
    result = dice(text)
    deeper = evaluate(result._roll.node, 45)
    exact = {row.value: row.chance.exact for row in result.distribution if row.chance.exact}
    assert exact
    assert exact == {value: deeper.chance(deeper.ways[value]) for value in exact}


def test_an_event_past_the_first_cut_is_still_exact():
    assert dice("1d6!", event=">600").chance.exact == Fraction(1, 6**100)


def test_an_event_out_of_reach_is_not_called_exact():
    chance = dice("1d6!", event=">=1000000000").chance
    assert (chance.how, chance.value) == ("computed", 0)


def test_opposed_explosions_are_exact():
    # A tie needs as many sixes and the same last face: 5/36 over 1 - 1/36.
    versus = dice("1d6!", versus="1d6!").versus
    assert [versus.win.exact, versus.tie.exact] == [Fraction(3, 7), Fraction(1, 7)]


@pytest.mark.parametrize(
    "text",
    [
        "3d6!-2d8!",
        "4d6!dl1-2d6!!r1",
        "5d10!10>=8f1-4d10!10>=8",
        "2d4!p-3dFx=-1-1d6!",
        "{1d8!+1,1d6!}kh1-{1d4!,1d6!,5}dl1kl1",
        "(1d4!)d6-9",
    ],
)
@pytest.mark.parametrize("target", [-7, 0, 3])
def test_closed_forms_lie_within_the_truncated_table(text, target):
    result = dice(text, event=f">={target}")
    table = result._table
    listed = table.chance(sum(ways for value, ways in table.ways.items() if value >= target))
    assert listed <= result.chance.exact <= listed + result.unlisted.chance.exact


def test_dropping_from_both_ends_of_an_exploding_pool_is_exact():
    # 2d2! holds two ones, and k twos with chance (k + 1) / 2 ** (k + 2); 2k - 1 is left.
    result = dice("2d2!dl1dh1", event="==5")
    assert result.chance.exact == Fraction(4, 32)
    assert result.mean.exact == 2 * 2 - 1 + Fraction(1, 4)


def test_depth():
    assert dice("1d6!", depth=1) == dice("1d6!depth1") == dice("1d6xo")
    assert dice("1d6!", depth=0) == dice("1d6")
    assert dice("1d6!depth2", depth=5).max == 18


def test_a_function_whose_mean_is_infinite_is_refused():
    with pytest.raises(InputError):
        dice("1d6!").map(lambda total: 2**total)


def test_a_bound_on_the_tail_is_not_called_the_greatest_total():
    assert dice("1d6!%4").max is None
