"""The result in Python, and its views."""

import copy
import csv
import pickle
from dataclasses import replace
from fractions import Fraction

import pytest

from housemath import InputError, dice
from housemath._calculators.dice.syntax import Operation
from tests.plain_values import check_plain_value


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
    answer = cli("dice", "2d6", "1d12", "--event", ">=11", "--json").json
    assert [each["chance"]["exact"] for each in answer["expressions"]] == ["1/12", "1/6"]
    assert answer["distribution"][1]["at_least"]["exact"] == "35/36"
    with pytest.raises(InputError, match="several"):
        dice("2d6", "1d12") + 1


def test_csv_keeps_an_expression_as_text(cli):
    header, first, _ = csv.reader(cli("dice", "-1d2", "--csv").out.splitlines())
    assert header[:3] == ["expression", "total", "chance"]
    assert first[:3] == ["'-1d2", "-2", "0.5"]


def test_a_long_table_is_binned():
    lines = str(dice("d1000")).splitlines()
    assert len(lines) < 80
    assert lines[-1].split()[:5] == ["987", "to", "1,000", "1.4%", "1.4%"]


@pytest.mark.parametrize("rolls", [["3d6"], ["2d6", "d1000"], ["7"]])
def test_charts(cli, tmp_path, rolls):
    assert cli("dice", *rolls, "--plot", tmp_path / "dice.svg").status == 0
    assert rolls[-1] in (tmp_path / "dice.svg").read_text()


RESULTS = {
    "plain": lambda: dice("4d6kh3", event=">=15", times=3),
    "several": lambda: dice("2d6", "1d12!", "d4/3", event="7"),
    "versus": lambda: dice("1d6!", versus="1d6!"),
    "exploding": lambda: dice("{1d8!,1d6!}kh1-1d4!"),
    "computed": lambda: dice("abs(1d6!-1d6!)"),
    "arithmetic": lambda: abs(dice("d6") - dice("d6!")) * 2 > 5,
    "mapped": lambda: dice("3d6").map(lambda total: total // 2),
    "mapped explosion": lambda: dice("d6!").map(lambda total: total % 2) + dice("d4"),
    "long text": lambda: dice("+".join(["d2"] * 150), versus="+".join(["d2"] * 150)),
}


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_plain_values(name):
    check_plain_value(RESULTS[name])


def pickled(result):
    return pickle.loads(pickle.dumps(result))


def test_a_pickled_roll_can_still_be_followed_further():
    assert pickled(dice("1d6!")).chance_of(">600").exact == Fraction(1, 6**100)
    assert pickled(dice("1d6!-1d6!")).chance_of("0").exact == Fraction(1, 7)
    form = dice("2d6!-1d4!")._table.form
    assert form and pickled(form) == form


def test_the_longest_chain_of_operations_pickles():
    # The limit is 150 in the text, and then 150 more in Python, which would take long to evaluate.
    roll = dice("d6!" + "+1" * 150)._roll
    for _ in range(150):
        roll = replace(roll, node=Operation("-", (roll.node,)))
    assert pickled(roll).node.name == "-"


def test_a_pickled_map_keeps_its_values_but_not_its_function():
    odd = dice("1d6!").map(lambda total: total % 2)
    assert pickled(odd) + 1 == odd + 1
    assert pickled(odd).chance_of("1") == odd.chance_of("1")
    # A factor this large needs rarer totals than the function has seen.
    with pytest.raises(InputError, match="map again"):
        pickled(odd) * 10**20
    assert (copy.deepcopy(odd) * 10**20).mean.value == pytest.approx(0.6e20)


def test_records_are_the_rows_of_every_roll():
    records = dice("d2", "7").to_records()
    assert [(row["expression"], row["total"], row["chance"]) for row in records] == [
        ("d2", 1, 0.5),
        ("d2", 2, 0.5),
        ("7", 7, 1),
    ]


def test_the_records_inside_a_result_have_short_reprs():
    result = dice("30d6!", versus="+".join(["d2"] * 150))
    for record in result.versus, result.unlisted, result.distribution, result.distribution[200]:
        assert len(repr(record)) < 400
