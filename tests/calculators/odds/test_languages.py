"""Odds in Spanish, and prices as people read them."""

import pickle

import pytest

from housemath import InputError, margin, odds
from housemath._core.language import using_language


@pytest.mark.parametrize(
    ("language", "text", "exact"),
    [
        ("es", "1,909", "1000/1909"),
        ("es", "x1,909", "1000/1909"),
        ("es", "2,000", "1/2"),
        ("es", "2.5", "2/5"),
        ("es", "0.125", "1/8"),
        ("es", "+1.500", "1/16"),
        ("es", "1 de cada 2.500", "1/2500"),
        ("es", 1.909, "1000/1909"),
        ("es", odds("8 in 9").decimal, "8/9"),
        ("en", "1.909", "1000/1909"),
        ("en", "+1,500", "1/16"),
    ],
)
def test_odds_are_read_by_the_language(language, text, exact):
    with using_language(language):
        assert odds(text).exact == exact


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(("es", it) for it in ("1.909", "x1.909", "2.703%", "1.909 a 1", "1 de cada 2,500")),
        *(("en", it) for it in ("1,909", "x1,909", "2,703%")),
    ],
)
def test_odds_that_could_be_either_are_refused(language, text):
    for ask in (lambda: odds(text), lambda: margin(text, "2")):
        with using_language(language), pytest.raises(InputError) as refusal:
            ask()
        assert "reads two ways" in refusal.value.message


def test_a_file_is_read_alike_and_its_problems_are_shown_in_spanish(tmp_path):
    (file := tmp_path / "prices.tsv").write_text("odds\n1.909\n1,909\n-110\n1:04\n")
    english = odds(file=file)
    with using_language("es"):
        spanish = pickle.loads(pickle.dumps(odds(file=file)))
        assert (spanish.to_dict(), spanish.to_csv()) == (english.to_dict(), english.to_csv())
        assert "Línea 5: '1:04' parece una hora" in str(spanish)
        assert str(spanish).count("1,91") == 2


def test_a_price_is_rounded_for_people_and_exact_in_json():
    answer = odds("-110")
    assert "1.91 (21/11)" in str(answer)
    assert answer.to_dict()["decimal"] == "21/11"
    assert "1.001 " in str(odds("x1.001"))


def test_a_tiny_chance_has_an_exponent_only_in_json():
    answer = odds("3.2e-22")
    assert "<0.000000001%" in str(answer)
    assert "e-2" not in str(answer)
    assert answer.to_dict()["reading"].endswith("a chance of 3.2e-20%.")
