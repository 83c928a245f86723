"""Events in words, and answers in Spanish."""

import pickle

import pytest

from housemath import InputError, dice
from housemath._core.language import using_language
from housemath._core.messages import translate

EVENTS = {
    ">=15": ["15 o más", "15 O MAS", "15 o ma\u0301s", "al menos 15", "15 or more", "15+"],
    "<=15": ["15 o menos", "15 or less"],
    "<=10": ["como mucho 10", "como máximo 10", "como maximo 10", "at most 10"],
    ">15": ["más de 15", "mas de 15", "more than 15"],
    "<8": ["menos de 8", "less than 8"],
    "8..12": ["entre 8 y 12", "de 8 a 12", "between 8 and 12", "from 8 to 12"],
    "-2..4": ["entre -2 y 4", "de -2 a 4"],
    "==10": ["exactamente 10", "exactly 10"],
    "7 or 11": ["7 u 11", "7 o 11"],
    "<=4 or >=17": ["4 o menos o 17 o más", "4 or less or 17 or more"],
    "3 or >10": ["3 o más de 10", "3 or more than 10"],
}


@pytest.mark.parametrize("language", [None, "en", "es"])
@pytest.mark.parametrize("signs", EVENTS)
def test_an_event_may_be_in_words(signs, language):
    expected = dice("3d6", event=signs)
    with using_language(language):
        for words in EVENTS[signs]:
            assert dice("3d6", event=words) == expected, words


@pytest.mark.parametrize("event", ["entre 8", "de 8", "más", "15 o", "7,11", "de 8 a 12 o más"])
def test_an_unclear_event_is_refused(event):
    with pytest.raises(InputError, match="Cannot read the event"):
        dice("3d6", event=event)


@pytest.mark.parametrize(
    ("roll", "spanish"),
    [
        ("4d6kh3", "Tira 4 dados de 6 caras; conserva los 3 más altos; suma los resultados."),
        ("2d20kl", "Tira 2 dados de 20 caras; conserva el más bajo; suma los resultados."),
        ("d6*1.5+2", "(1 dado de 6 caras por 1,5) más 2."),
    ],
)
def test_the_reading_is_spanish_and_its_json_english(roll, spanish):
    english = dice(roll).to_dict()["reading"]
    with using_language("es"):
        result = pickle.loads(pickle.dumps(dice(roll)))
        assert translate(result.reading) == spanish
        assert result.to_dict()["reading"] == english


def test_the_longest_roll_can_be_read_in_spanish():
    with using_language("es"):
        assert translate(dice("d2" + "*1" * 150).reading).count(" por 1") == 150


def test_the_notation_has_a_decimal_point_in_spanish_too():
    with using_language("es"):
        assert dice("d{2}*1.5").mean.exact == 3
