import io
import json
import math
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from housemath import Figure, InputError
from housemath._core.files import replacing
from housemath._core.formatting import decimal_text, percent
from housemath._core.intervals import measured_share
from housemath._core.numbers import read_count, read_number, read_rate
from housemath._core.spreadsheet import escape_formula, unescape_formula, write_csv
from housemath._core.terminal import to_text
from housemath._core.view import Heading, Table, to_html


@pytest.mark.parametrize("text", ["200000", "200_000", "2e5", "200k", "0.2M", "200\u202f000"])
def test_counts_as_people_type_them(text):
    assert read_count(text, "N", most=10**9) == 200_000


@pytest.mark.parametrize("text", ["5%", "0.05", "0,05", "1/20", "5\u00a0%", 0.05])
def test_rates_as_people_type_them(text):
    assert read_rate(text, "the rate") == Fraction(1, 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1.7", "whole number"),
        ("-1", "whole number"),
        ("1.000", "two ways"),
        ("1e999999999", "powers of ten"),
        ("9" * 201, "characters"),
        ("nan", "not a number"),
        ("", "not a number"),
        ("1/0", "zero"),
        (True, "not a number"),
    ],
)
def test_bad_counts_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_count(text, "N", most=10**9)


@given(st.fractions(max_denominator=10**6).filter(lambda x: abs(x) < 10**30), st.integers(0, 8))
def test_decimal_text_loses_nothing(number, places):
    assert read_number(decimal_text(number, places), "it") == number


def test_a_huge_fraction_is_kept_but_not_printed():
    figure = Figure.of(1 - Fraction(1, 7) ** 6000)
    assert json.dumps(figure.to_dict()) == '{"value": 1.0, "how": "exact"}'
    assert repr(figure) == "Figure(value=1.0, how=exact)"
    assert percent(figure) == ">99.9999%"


def test_a_figure_takes_a_number_format():
    figure = Figure.of(Fraction(1, 37))
    assert (f"{figure:.2%}", f"{figure}") == ("2.70%", str(1 / 37))


def test_a_root_is_exact_only_where_it_is_rational():
    assert Figure.root(Fraction(9801, 10000)).exact == Fraction(99, 100)
    assert Figure.root(Fraction(2)).how == "computed"


def test_the_binomial_interval_covers_a_rare_prize():
    p, rounds = 99 / 1_000_000, 1000
    found = [measured_share(hits, rounds) for hits in range(10)]
    covered = [hits for hits, share in enumerate(found) if share.low <= p <= share.high]
    assert sum(math.comb(rounds, k) * p**k * (1 - p) ** (rounds - k) for k in covered) >= 0.95


@given(st.text("'=+-@\t1.a", max_size=5))
def test_the_formula_guard_is_undone(text):
    assert unescape_formula(escape_formula(text)) == text


def test_users_text_stays_text():
    nasty = "=[red]<b>\x1b[2J"
    blocks = [Heading(nasty), nasty, Table([nasty], [[nasty]])]
    assert to_text(blocks).count("=[red]<b>\\x1b[2J") == 4
    assert "<b>" not in to_html(blocks)
    write_csv([[nasty, -1]], file := io.StringIO())
    assert file.getvalue() == f"'{nasty},-1\n"


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    (target := tmp_path / "chart.svg").write_text("earlier")
    with pytest.raises(InputError, match="No space"), replacing(target) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("chart.svg", "earlier")
    ]
