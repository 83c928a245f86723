"""`Pulls` as a plain value, in each of its forms."""

import pandas as pd
import pytest
from plain_values import check_plain_value

from housemath import pulls


@pytest.mark.parametrize(
    ("banner", "options"),
    [
        (None, {"rate": "10%", "cost": "1.50"}),
        (None, {"rate": 0}),
        (None, {"rate": "1%", "pulls": 5000, "copies": 40}),
        (None, {"rates": "5%x7,10%x3", "explode": True, "boost_if": "40%:20%"}),
        ("genshin", {"copies": 2, "pulls": 180}),
        ("blue-archive", {}),
        (None, {"tiers": "crit=10%,hit=30%", "event": "crit>=1,hit>=2"}),
        (None, {"box": 30, "targets": 2}),
        (None, {"solve": "rate", "want": "50%"}),
        (None, {"solve": "pulls", "want": "90%", "rate": "5%"}),
        (None, {"sweep": "0%..5%"}),
        (None, {"sweep": "1%,2%", "rate": "5%", "hard_pity": 20}),
        (None, {"rate": "5%", "observed": "192/500", "simulate": 1000, "seed": 1}),
    ],
)
def test_is_a_plain_value(banner, options):
    check_plain_value(lambda: pulls(banner, **options))


def test_different_questions_differ():
    assert pulls(rate="10%") != pulls(rate="11%")
    assert pulls(rate="10%", simulate=99, seed=1) != pulls(rate="10%", simulate=99, seed=2)


def test_a_tiers_name_overwrites_no_column():
    table = pd.DataFrame(pulls(tiers="exactly=10%,at_least=30%", pulls=1))
    assert table.to_dict("list") == {
        "hits": [0, 1],
        "exactly": [0.6, 0.4],
        "at_least": [1, 0.4],
        "tiers.exactly": [0.9, 0.1],
        "tiers.at_least": [0.7, 0.3],
    }


def test_a_sweep_has_a_row_for_each_rate():
    table = pd.DataFrame(pulls(sweep="10%,50%", pulls=1))
    assert table[["rate", "mean_pulls"]].values.tolist() == [[0.1, 10], [0.5, 2]]


def test_nested_records_have_short_reprs():
    result = pulls("genshin", pulls=300, cost=2, observed="9/10", simulate=9, seed=1, sweep="1%")
    tier = pulls(tiers="a=1%,b=5%", pulls=300).tiers["a"]
    records = result.banner, *result.needed, result.observed, result.simulated, *result.sweep, tier
    assert max(len(repr(record)) for record in records) < 400
    assert repr(tier).startswith("TierFigures(rate=0.01, ")
