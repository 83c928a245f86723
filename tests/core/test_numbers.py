"""How typed numbers are read with no language chosen, in English and in Spanish."""

import re
import warnings
from contextlib import nullcontext
from decimal import Decimal
from fractions import Fraction
from functools import partial

import pytest

import housemath
from housemath import InputError, InputWarning
from housemath._core.formatting import decimal_text, money_text, one_in, percent
from housemath._core.language import using_language
from housemath._core.messages import translate
from housemath._core.numbers import read_amount, read_count, read_number, read_rate, split_values

pytestmark = pytest.mark.filterwarnings("error::housemath.InputWarning")

LANGUAGES = [None, "en", "es"]
ASKS = "asks"
count = partial(read_count, most=10**12)


def choosing(language):
    return using_language(language) if language else nullcontext()


def reading(read, value, language):
    with choosing(language):
        try:
            return read(value, "it")
        except InputError as error:
            assert "reads two ways" in error.message
            return ASKS


@pytest.mark.parametrize(
    ("read", "text", "unchosen", "english", "spanish"),
    [
        (count, "20,000", 20_000, 20_000, ASKS),
        (count, "20.000", ASKS, ASKS, 20_000),
        (count, "1000.000", ASKS, ASKS, ASKS),
        (count, "1.500k", ASKS, ASKS, ASKS),
        (count, "1,500k", ASKS, ASKS, ASKS),
        (read_amount, "1,000", ASKS, 1000, 1),
        (read_number, "1.909", Fraction("1.909"), Fraction("1.909"), ASKS),
        (read_number, "1,909", ASKS, ASKS, Fraction("1.909")),
        (read_rate, "2.703%", Fraction("0.02703"), Fraction("0.02703"), ASKS),
    ],
)
def test_one_mark_before_three_digits(read, text, unchosen, english, spanish):
    assert [reading(read, text, it) for it in LANGUAGES] == [unchosen, english, spanish]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("read", "values", "number"),
    [
        (count, ["1.500.000", "1,500,000", "1 500 000", "1.5M", "1,5M"], "1500000"),
        (count, [20.0, Decimal("20.000")], "20"),
        (read_amount, ["1,000.50", "1.000,50", "1 000,50", "1000.5"], "1000.5"),
        (read_amount, [1.125, Decimal("1.125"), decimal_text(Fraction(9, 8))], "1.125"),
        (read_rate, ["0.125", "0,125", "12.5%", "12,5 %"], "0.125"),
    ],
)
def test_one_meaning_is_read_in_every_language(read, values, number, language):
    assert {reading(read, value, language) for value in values} == {Fraction(number)}


def test_money_with_three_places_warns_unless_a_language_says_what_it_is():
    with pytest.warns(InputWarning, match="read as 1. If you mean thousands, write 1000"):
        assert read_amount("1.000", "the stake") == 1
    assert [reading(read_amount, "1.000", it) for it in ("en", "es")] == [1, 1000]


def test_stored_text_ignores_the_language_and_never_warns():
    with using_language("es"), using_language(None):
        assert read_amount("1.125", "it") == read_number("1.125", "it") == Fraction(9, 8)
        assert count("1.500k", "it") == 1500
        assert split_values("10,100") == ["10", "100"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("read", [count, read_amount, read_number])
@pytest.mark.parametrize("text", ["20,000", "20.000", "1,500", "1.500", "1,909", "1.909"])
def test_advice_is_read_alike_in_every_language(text, read, language):
    whole = int(re.sub("[.,]", "", text))
    with choosing(language), warnings.catch_warnings(action="ignore"):
        try:
            assert read(text, "it") in (
                [whole] if read is count else [whole, Fraction(whole, 1000)]
            )
        except InputError as error:
            advised = re.findall(r"\d+(?:[.,]\d+)?", str(error).partition(f"{text}'")[2])
            meant = [whole] if read is count else [whole, Fraction(whole, 1000)]
            for other in LANGUAGES:
                assert [reading(read, it, other) for it in advised] == meant


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("1, 2, 3, 4", ["1", "2", "3", "4"]),
        ("1.01,2,10", ["1.01", "2", "10"]),
        ("10, 100", ["10", "100"]),
        ("1,5;2", ["1,5", "2"]),
        ("1,5;", ["1,5"]),
        ("1,000", ["1,000"]),
        ("10, 1,000,000", ["10", "1,000,000"]),
    ],
)
def test_lists_with_one_meaning(text, items, language):
    with choosing(language):
        assert split_values(text) == items


@pytest.mark.parametrize(
    ("text", "language"),
    [("10,100", "en"), ("1,5", "es"), ("1,5, 2", "es"), ("98,5%", "es"), ("10,1,000", None)],
)
def test_a_list_that_may_be_one_number_is_refused(text, language):
    with choosing(language), pytest.raises(InputError) as refusal:
        split_values(text)
    assert re.search("for a list|semicolons", refusal.value.message)


def test_a_list_that_looks_like_thousands_warns():
    with pytest.warns(InputWarning, match="read as a list"):
        assert split_values("10,100") == ["10", "100"]


def test_counts_have_no_decimal_comma():
    with using_language("es"):
        assert split_values("2,10", counts=True) == ["2", "10"]


def test_a_question_never_takes_thousands_of_rounds_for_tens():
    ask = partial(housemath.streak, "roulette", "red", length=14)
    wanted = ask(rounds=20_000).to_dict()
    assert ask(rounds="20,000").to_dict() == wanted
    with pytest.raises(InputError, match="write 20000"):
        ask(rounds="20.000")
    with using_language("es"):
        assert ask(rounds="20.000").to_dict() == wanted


def test_numbers_for_people():
    texts = [money_text(Fraction(2469, 2)), money_text(-1e-15), percent(3.2e-22), one_in(3e-22)]
    assert texts == ["1,234.50", "0.00", "<0.000000001%", "1 in 3.33 x 10^21"]
    with using_language("es"):
        assert translate(texts[0]) == "1.234,50"


@pytest.mark.parametrize("language", [[], ["--lang", "en"], ["--lang", "es"]], ids=str)
@pytest.mark.parametrize(
    "command",
    [
        "dice 1d2000 --versus 1.000",
        "dice 1d6*1.000",
        "dice 1d2000 --event >=1.000",
        "dice 1d2000 --event 1..1.000",
        "pulls --rate 1/1.000",
        "pulls --rate 1/1,000",
        "odds 1:1.000",
        "odds 1:1,000",
        "odds --favour 1 1.000",
    ],
)
def test_a_thousand_in_a_ratio_or_a_roll_is_never_read_as_one(command, language, refused):
    assert "1000" in refused(*command.split(), *language)


def test_three_decimals_in_a_roll_keep_their_reading_with_a_warning(cli):
    ran = cli("dice", "1d1*1.125", "--json")
    assert ran.json["mean"]["value"] == 1.125 and "1125" in ran.err


def test_a_list_that_may_hold_a_decimal_comma_warns():
    with choosing("es"), pytest.warns(InputWarning, match="punto y coma"):
        assert split_values("1,5,10") == ["1", "5", "10"]
