"""`Equity` and `Outs` as plain values, in each of their forms."""

import pickle

import pandas as pd
import pytest
from plain_values import check_plain_value

from housemath import equity, outs


@pytest.mark.parametrize(
    ("hands", "options"),
    [
        (("AhAs", "KdKc"), {}),
        (("7s7d", "AhKh", "QsQd"), {"board": "7h2h9c", "dead": "2d"}),
        (("QQ+,AKs:0.5", "7s7d"), {"board": "Kh7h2c"}),
        (("random", "22+,A2s+"), {"board": "Kh7h2c"}),
        (("AhAs", "random", "random"), {"simulate": 1000, "seed": 7}),
    ],
)
def test_equity_is_a_plain_value(hands, options):
    check_plain_value(lambda: equity(*hands, **options))


@pytest.mark.parametrize(
    "options",
    [
        {"board": "7h2h9c"},
        {"board": "7h2h9c", "against": "QsQd", "pot": 150, "call": 50},
        {"board": "7h2h9c3s", "against": "9s9d", "dead": "2c"},
    ],
)
def test_outs_is_a_plain_value(options):
    check_plain_value(lambda: outs("AhKh", **options))


def test_a_hand_without_outs_has_no_rows():
    result = outs("AsKs", board="QsJsTs")
    assert result and result == pickle.loads(pickle.dumps(result))
    assert result.to_records() == [] and pd.DataFrame(result).empty


def test_equity_has_a_row_for_each_player():
    table = pd.DataFrame(equity("7s7d", "AhKh", board="7h2h9c"))
    assert table[["hand", "win"]].values.tolist() == [["7s7d", 373 / 495], ["AhKh", 122 / 495]]


def test_nested_records_have_short_reprs():
    player = equity("random", "AhKh", simulate=9999, seed=1).players[0]
    draw = outs("AhKh", board="7h2h9c")
    records = player, *player.kinds, *draw.groups, draw.rule_of_2
    assert max(len(repr(record)) for record in records) < 400
    assert "kinds=<169 items>" in repr(player)
