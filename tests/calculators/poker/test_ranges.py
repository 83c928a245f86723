from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from housemath import InputError
from housemath._calculators.poker.hands import class_name, hand_class
from housemath._calculators.poker.ranges import RANGE_ENTRIES, RANGE_TEXT, read_range


def classes(text):
    return {class_name(hand_class(hand)) for hand in read_range(text).weights}


@pytest.mark.parametrize(
    ("text", "count", "expected", "reading"),
    [
        ("AA", 6, "AA", "pair AA"),
        ("AKs", 4, "AKs", "suited AK"),
        ("kaO", 12, "AKo", "offsuit AK"),
        ("AK", 16, "AKs AKo", "any AK"),
        ("QQ+", 18, "QQ KK AA", "pairs QQ to AA"),
        ("1010+", 30, "TT JJ QQ KK AA", "pairs TT to AA"),
        ("ATo+", 48, "ATo AJo AQo AKo", "offsuit AT to AK"),
        ("T9s+", 4, "T9s", "suited T9"),
        ("KJ+", 32, "KJs KJo KQs KQo", "any KJ to KQ"),
        ("55-22", 24, "22 33 44 55", "pairs 22 to 55"),
        ("22 \N{EN DASH} 33", 12, "22 33", "pairs 22 to 33"),
        ("A5s-A2s", 16, "A2s A3s A4s A5s", "suited A2 to A5"),
        ("T9s-87s", 12, "87s 98s T9s", "suited 87 to T9"),
        ("10h ah", 1, "ATs", "ThAh"),
        ("A♠\N{VARIATION SELECTOR-16}K♡", 1, "AKo", "AsKh"),
        (" AK,\N{NO-BREAK SPACE}AKs, ", 16, "AKs AKo", "any AK, suited AK"),
        ("KK,AA:0", 6, "KK", "pair KK, pair AA at weight 0"),
    ],
)
def test_reads(text, count, expected, reading):
    held = read_range(text)
    assert (len(held.weights), classes(text)) == (count, set(expected.split()))
    assert ", ".join(held.reading) == reading


def test_says_when_a_weight_replaces_another():
    assert read_range("AA:2,KK+").reading[1].endswith("weight 1 (in place of the earlier weight)")


def test_random_is_every_hand():
    assert (len(read_range("Random").weights), len(classes("random"))) == (1326, 169)


@pytest.mark.parametrize(
    ("text", "ratio"),
    [
        ("AA:0.10,KK", "1/10"),
        ("AA:10,KK", "10"),
        ("AA:25%,KK:1/2", "1/2"),
        ("KK+,AA:0.5", "1/2"),
        ("AA:0.5,KK+", "1"),
        ("AA:2,KK+,aa:3", "3"),
    ],
)
def test_weights(text, ratio):
    weights = {class_name(hand_class(hand)): w for hand, w in read_range(text).weights.items()}
    assert Fraction(weights["AA"], weights["KK"]) == Fraction(ratio)


@pytest.mark.parametrize(
    "token",
    ["Z9", "A", "Ah", "AAs", "AKx", "AhKdQc", "AA KK", "AhKd+", "AKs-A2o", "AA-AK", "AK-T2", "Q++"],
)
def test_names_a_token_that_it_cannot_read(token):
    with pytest.raises(InputError) as refusal:
        read_range(f"QQ,{token},JJ")
    assert f"Cannot read '{token}'" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "holds no hand"),
        ("AA:0", "holds no hand"),
        ("AhAh", "Ah is used twice"),
        ("AA:-1", "0 or more"),
        ("AA:", "not a number"),
        ("AA:nan", "not a number"),
        ("KK,AA:0,55", "'AA:0.55' for a weight, or 'AA:0, 55'"),
        ("AA:1e-25,KK", "Round the weights"),
        ("AA:1e25", "Round the weights"),
        (["AA"], "not text"),
    ],
)
def test_refuses(text, words):
    with pytest.raises(InputError, match=words):
        read_range(text)


def test_limits_from_both_sides():
    assert read_range("AA," * RANGE_ENTRIES.most).weights
    assert read_range("AA".ljust(RANGE_TEXT.most)).weights
    assert read_range("AA:1e-24,KK").weights
    for text in "AA," * (RANGE_ENTRIES.most + 1), "AA".ljust(RANGE_TEXT.most + 1):
        with pytest.raises(InputError, match="the limit is"):
            read_range(text)


@given(st.text("AKT1029shdco+-:,./%e ♠", max_size=12))
def test_any_text_is_read_or_refused(text):
    try:
        held = read_range(text)
    except InputError:
        return
    assert min(held.weights.values()) > 0
