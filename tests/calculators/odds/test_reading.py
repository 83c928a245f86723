import os
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from housemath import InputError, odds
from tests.plain_values import check_plain_value

READINGS = {
    "1/5": "1:4|1 to 4|1 a 4|2 : 8|0.5:2|20 %|around 20 percent|alrededor del 20 por ciento|"
    "un 20%|Un veinte por ciento de probabilidad|twenty per cent|~20%|a 20% chance.|.2|2e-1|"
    "1\u00a0in\u20095|a one-in-five chance|1-in-5|a fifth|la quinta parte|4-1 against|"
    "4-to-1 against|"
    "odds against: 4 to 1|the odds are about 1 to 4 in favor|probability of 1/5|5 for 1|"
    "una de cada cinco veces|once in five|1 entre 5|Más o menos cuotas de uno a cuatro|"
    "creo que un 20 %|la probabilidad es del 20%|5.0|5,00|x5|uno a cuatro a favor",
    "1/4": "3 to 1 against|TRES A UNO EN CONTRA|1 in 4|uno de cada cuatro|0.25|0,25|1 out of 4|"
    "one chance in four|one time in every four|cero coma veinticinco|point two five|un cuarto|"
    "1 de 4|odds of 1 in 4|3/1|3/1 odds against|25 in 100|una posibilidad entre cuatro",
    "2/7": "5/2|5 / 2|odds of 5/2|a 5/2 chance",
    "2/3": "2/1 on|2 to 1 on|2/1 odds-on|-200|−200|–200|two thirds|dos tercios|about -200",
    "1/2": "evens|EVS|even money|50/50|50-50|fifty-fifty|half|la mitad|+100|-100|1:1|2.00",
    "2/5": "+150|2.5|x2.5|2,5|2.5x|×2.5|@ 2.5|two point five|dos y medio|2.500|1 in 2.5",
    "7/20": "treinta y cinco por ciento|thirty-five percent",
    "1/1000": "1 in 1,000|1 de cada 1.000|one in a thousand|uno entre mil|1 in 1 000|0,001",
    "1/2500000": "1 in 2.5 million|1 in 2,500,000|1 de cada 2.500.000|"
    "uno en dos millones quinientos mil|one in two million five hundred thousand",
    "1/121": "one in a hundred and twenty-one|una de cada ciento veintiuna",
    "1/11": "+1,000|uno de cada once",
    "1/20": "once in twenty",
    "0": "0:1|0|0%|0 in 4",
    "1": "1:0|100%|cien por cien|un cien por ciento|4 in 4",
}
REFUSALS = {
    "reads two ways": "1/4|1/1|1,000|1 de cada 2.500|1/2 on|1,500:1",
    "several readings": "30|1|1.0|2|150|treinta",
    "too small": "+50|-50|-0.5|+0",
    "no way": "0:0|0/0",
    "negative": "-1:4|1:-4|-5/2",
    "zero": "5/0|0 in 0",
    "more successes": "5 in 4",
    "from 0 to 100": "101%|-5%",
    "above 1": "x1|x0.5|x-2",
    "from 0 to 1": "probability of 2.5",
    "range": "3-1|20 - 30",
    "a time or a date": "01:04:00|1:04|01:10|1:04 AM|2-May|May-02|05/02|5/2/2026|2026-05-02",
    "cannot be read": "nan|inf|infinity|1:inf|less than 20%|menos del 20%|20 to 30 percent|"
    "20-30%|two three|not 1 in 4|20% against|1 in 4 or 5|1½|２０％|about|=1+1|de 20 a 30",
    "empty": "| ",
    "the limit is": f"1e999999999|{'1' * 201}|1e-100:1e100",
}


def cases(table):
    return [(text, wanted) for wanted, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "exact"), cases(READINGS))
def test_readings(text, exact):
    assert odds(text).exact == exact


@pytest.mark.parametrize(("text", "words"), cases(REFUSALS))
def test_refusals(text, words):
    with pytest.raises(InputError, match=words):
        odds(text)


@pytest.mark.parametrize(
    ("text", "format_", "exact"),
    [
        ("1/4", "probability", "1/4"),
        ("1/4", "fractional", "4/5"),
        ("1/4", "favour", "1/5"),
        ("1:4", "against", "4/5"),
        ("3-1", "against", "1/4"),
        ("3", "favour", "3/4"),
        ("30", "percent", "3/10"),
        ("30", "Decimal", "1/30"),
        ("1", "probability", "1"),
        ("1,000", "decimal", "1/1000"),
        ("1,000", "american", "1/11"),
        ("150", "american", "2/5"),
        ("0.5", "hongkong", "2/3"),
        ("0.5", "malay", "2/3"),
        ("-0.5", "malay", "1/3"),
        ("-2", "indonesian", "2/3"),
        ("+2", "indonesian", "1/3"),
        ("1 in 4", "percent", "1/4"),
    ],
)
def test_a_named_format(text, format_, exact):
    assert odds(text, as_=format_).exact == exact


@pytest.mark.parametrize(
    ("text", "format_"),
    [("2,500", "decimal"), ("50", "american"), ("2", "malay"), ("1/4", "percent"), ("1", "x")],
)
def test_a_named_format_still_has_rules(text, format_):
    with pytest.raises(InputError):
        odds(text, as_=format_)


@given(st.integers(1, 10**9), st.integers(1, 10**9))
def test_every_format_round_trips(a, b):
    answer = odds(favour=(a, b))
    assert Fraction(answer.exact) == Fraction(a, a + b)
    for name in ("fractional", "decimal", "american", "hongkong", "malay", "indonesian"):
        assert odds(getattr(answer, name), as_=name).exact == answer.exact
    for again in (
        odds(answer.odds),
        odds(answer.american),
        odds(f"x{answer.decimal}"),
        odds(f"{b}:{a}", as_="against"),
        odds(answer.exact, as_="probability"),
        odds(f"{100 * Fraction(answer.exact)}%"),
    ):
        assert again.exact == answer.exact


def test_numbers_from_python():
    values = 0.2, Decimal("0.20"), Fraction(1, 5), 5.0
    assert {odds(value).odds for value in values} == {"1:4"}
    assert odds(-400).odds == odds(percent=80).odds == odds(against=(1, 4)).odds == "4:1"
    for value in (float("nan"), float("inf"), 30, True, 10**5000, Fraction(1, 10**5000), [1, 4]):
        with pytest.raises(InputError):
            odds(value)


def test_only_a_pair_with_no_side_shows_the_bookmakers_reading():
    assert odds("1:4").opposite.exact == "4/5"
    assert "80%" in str(odds("1:4"))
    assert odds("1:4 in favour").opposite is odds(favour=(1, 4)).opposite is None


def test_certainty_has_no_price():
    assert odds("1:0").decimal is odds("0:1").american is None
    assert "no price" in str(odds("1:0"))


@pytest.mark.parametrize(
    ("chance", "about"), [("0.333", "1:2"), ("0.501", "1:1"), ("0.0099", "1:100"), ("0", "0:1")]
)
def test_the_nearest_small_odds(chance, about):
    assert odds(probability=chance).about == about


def test_the_command(cli, refused):
    answer = cli("odds", "--favour", "2", "8", "--json").json
    assert (answer["odds"], answer["percent"], answer["from"]) == ("1:4", 20, "odds")
    assert cli("odds", "1", "in", "4", "--json").json["from"] == "probability"
    assert cli("odds", "-200", "--json").json["exact"] == "2/3"
    assert "Keep one" in refused("odds", "--percent", "20", "--probability", "0.2")
    assert "percent" in refused("odds", "--probability", "20")
    assert "100" in refused("odds", "--percent", "101")
    assert "negative" in refused("odds", "--favour", "-1", "4")
    assert "--file" in refused("odds", "1:4", "--column", "a")
    assert "--as" in refused("odds", "--percent", "5", "--as", "decimal")
    assert "No odds" in refused("odds")


def test_the_standard_library_is_enough():
    code = "import housemath; print(housemath.odds('5/2').exact, housemath.margin(2, 2).overround)"
    source = os.pathsep.join(path for path in sys.path if "site-packages" not in path)
    bare = [sys.executable, "-S", "-c", code]
    assert subprocess.check_output(bare, env={"PYTHONPATH": source}).split() == [b"2/7", b"0.0"]


@pytest.mark.parametrize("text", ["2.5", "02.50", "2,5", "25e-1", "two point five"])
def test_a_decimal_reads_alike_however_it_is_written(text):
    assert odds(text).exact == "2/5"


@given(st.integers(0, 10**6), st.integers(1, 10**6))
def test_a_bare_pair_reads_as_it_does_among_words(a, b):
    assert odds(f"{a}:{b}") == odds(f"odds of {a} to {b}")


def test_a_bare_pair_loads_no_patterns():
    code = "import sys, housemath; housemath.odds('1:4'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "housemath._calculators.odds.reading" in loaded
    assert "housemath._calculators.odds.phrases" not in loaded


@pytest.mark.parametrize("text", ["1:4", "5/2", "1:0", f"{'1' * 90}:{'7' * 89}1"])
def test_odds_are_a_plain_value(text):
    check_plain_value(lambda: odds(text))
    assert len(repr(odds(text).opposite)) < 400
