"""The result in Python, and its views."""

import csv
from fractions import Fraction

import pytest

from housemath import InputError, dice


def test_results_add_as_independent_rolls():
    die = dice("d6")
    assert die + die == sum([die, die]) == dice("2d6") != 2 * die
    assert 10 - die * 2 == dice("10-2*d6")
    assert abs(-die) // 2 % 2 == dice("d{0,1,1,0,0,1}")
    assert (die / 0.5).mean.exact == 7


def test_results_compare():
    assert (dice("2d6") > dice("1d12")).chance.exact == Fraction(1, 2)
    assert dice("2d6").equals(7).chance.exact == Fraction(1, 6)
    assert (dice("1d6!") > 600).chance.exact == Fraction(1, 6**100)
    assert ((dice("d20") >= 11) * dice("2d6")).mean.exact == Fraction(7, 2)


def test_a_roll_is_not_mistaken_for_a_number():
    with pytest.raises(TypeError, match="chance"):
        bool(dice("d6") > 3)
    with pytest.raises(TypeError, match="equals"):
        assert dice("d6") == 3


def test_results_map():
    assert dice("d4").map(lambda n: n * n) == dice("d{1,4,9,16}")
    assert dice("d4").map(lambda n: n > 1).mean.exact == Fraction(3, 4)
    even = dice("1d6!").map(lambda n: n % 2 == 0).mean
    assert (even.how, even.value) == ("computed", pytest.approx(0.4, abs=1e-12))
    with pytest.raises(InputError, match="not a number"):
        dice("d4").map(lambda n: None)


def test_the_distribution_is_a_sequence():
    rows = dice("2d6").distribution
    assert (len(rows), rows[0].value, rows[-1].chance.exact) == (11, 2, Fraction(1, 36))
    assert rows[4:6] == list(rows)[4:6]
    assert rows == dice("d6+d6").distribution


def test_many_tries_are_computed():
    figure = dice("10d6", event="60", times="1M").at_least_once
    assert (figure.how, figure.value) == ("computed", pytest.approx(1 - (1 - 6**-10) ** 10**6))


def test_side_by_side(cli):
    found = cli("dice", "2d6", "1d12", "--event", ">=11", "--json").json
    assert [each["chance"]["exact"] for each in found["expressions"]] == ["1/12", "1/6"]
    assert found["distribution"][1]["at_least"]["exact"] == "35/36"
    with pytest.raises(InputError, match="several"):
        dice("2d6", "1d12") + 1


def test_csv_keeps_an_expression_as_text(cli):
    header, first, _ = csv.reader(cli("dice", "-1d2", "--csv").out.splitlines())
    assert header[:3] == ["expression", "total", "chance"]
    assert first[:3] == ["'-1d2", "-2", "0.5"]


def test_a_long_table_is_banded():
    lines = str(dice("d1000")).splitlines()
    assert len(lines) < 80
    assert lines[-1].split()[:5] == ["987", "to", "1,000", "1.4%", "1.4%"]


@pytest.mark.parametrize("rolls", [["3d6"], ["2d6", "d1000"], ["7"]])
def test_charts(cli, tmp_path, rolls):
    assert cli("dice", *rolls, "--plot", tmp_path / "dice.svg").status == 0
    assert rolls[-1] in (tmp_path / "dice.svg").read_text()
