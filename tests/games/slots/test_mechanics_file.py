"""The keys of the mechanics: short forms, overrides, the order of draws, refusals and warnings."""

import tomllib
from decimal import Decimal
from fractions import Fraction

import pytest
from games.slots.reference_slot import game_of
from games.slots.test_file import SEEDS, words

import housemath

TOP = """rows = 2
lines = [[0, 0, 0], [1, 1, 1]]
strips = [["A", "S", "B", "W", "A"], ["B", "A", "W", "S"], ["S", "A", "B", "B", "W", "X"]]
"""
TABLES = """[pays]
A = { 3 = 6 }
B = { 3 = 2 }
[wilds.W]
[scatters.S]
free_spins = { 3 = 2 }
"""


def slot(top="", tables="", old="", new=""):
    text = (TOP + top + "\n" + TABLES + tables).replace(old, new)
    return game_of(tomllib.loads(text, parse_float=Decimal))


def test_short_forms_mean_the_same_as_their_tables():
    short = TOP + (
        'wild = "W"\nwild_multiplier = 2\n[pays]\nA = { 3 = 6 }\nB = { 3 = 2 }\n'
        '[scatter]\nsymbol = "S"\nfree_spins = { 3 = 2 }\nmultiplier = 3\n'
        "[free]\nwild_multiplier = 5"
    )
    free = "[free]\nmultiplier = 3\n[free.wilds.W]\nmultiplier = 5"
    long = slot(tables=free, old="[wilds.W]", new="[wilds.W]\nmultiplier = 2")
    assert housemath.price(game_of(tomllib.loads(short))) == housemath.price(long)


def test_a_free_table_may_pay_in_another_way_and_mix_bare_weights_with_keys():
    free = "[free]\nanywhere = true\nmultiplier = 2\nA = 1\nB = 1\n"
    free += "[free.pays]\nA = { 6 = 64 }\nB = false"
    feature = housemath.price(slot(tables=free)).feature
    assert feature.mean_win.exact == 2 * 2 * 64 * Fraction(1, 2) ** 6


def test_the_order_of_draws_is_variant_stops_multipliers_and_prizes():
    game = slot(
        "multiplier = { values = [1, 10] }",
        "pays = { 1 = 'P' }\n[prizes.P]\nvalues = [100, 200, 300]\n[[variants]]\n[[variants]]\n",
        "[wilds.W]",
        "[wilds.W]\nmultiplier = { values = [2, 3] }",
    )
    seen = set()
    for nonce in range(40):
        spin, stream = (
            housemath.verify(game, **SEEDS, nonce=nonce).outcome["spins"][0],
            words(nonce),
        )
        next(stream)  # The variant.
        assert spin["stops"] == [next(stream) % size for size in (5, 4, 6)]
        drawn = [
            [f"W x{2 + next(stream) % 2}" if name == "W" else name for name in reel]
            for reel in spin["reels"]
        ]
        assert spin.get("windows", [spin["reels"]]) == [drawn]
        if lines := [win for win in spin["wins"] if win["kind"] == "line"]:
            assert (Fraction(lines[0]["pay"]) >= 10) == (next(stream) % 2 == 1)
        for win in (win for win in spin["wins"] if "prize" in win):
            assert Fraction(win["pay"]) == 100 * (1 + next(stream) % 3)
        seen |= {win["kind"] for win in spin["wins"]}
    assert seen == {"line", "scatter"}


def test_cascades_on_weighted_cells_are_measured_and_agree_with_a_geometric_series():
    # One cell wins with the chance 1/3 and is then drawn anew, so it wins 1/2 of a time in all.
    table = {"rows": 1, "reels": 1, "anywhere": True, "weights": {"A": 1, "S": 1, "B": 1}}
    table |= {"pays": {"A": {"1": 2}}, "cascade": {}, "scatters": {"S": {"free_spins": {"1": 3}}}}
    price = housemath.price(game_of(table | {"free": {"scatters": {"S": False}}}))
    true = {"rtp": 1 + 3 / 2, "chance": 1 / 2, "mean_spins": 3, "mean_win": 3}
    for key, figure in (("rtp", price.rtp), *((k, vars(price.feature)[k]) for k in [*true][1:])):
        assert figure.how == "measured"
        assert abs(figure.value - true[key]) <= figure.high - figure.low < 0.05
    assert (price.parts.lines, price.pays, price.max_win_how) == (None, (), "at least")
    assert "no fixed set of stops" in " ".join(str(price).split())


def test_sticky_wilds_without_a_limit_are_followed_until_nothing_is_left():
    free = "[free]\n{}[free.wilds.W]\nsticky = true"
    endless, limited = (
        housemath.price(slot(tables=free.format(it))) for it in ("", "limit = 60\n")
    )
    assert endless.rtp.how == "computed" and endless.max_win_how == "unbounded"
    assert endless.rtp.value == pytest.approx(limited.rtp.value, rel=1e-12)


@pytest.mark.parametrize(
    ("top", "tables", "named"),
    [
        ("anywhere = true", "", "exactly one of lines"),
        ("clusters = 1", "", "clusters must be true or false"),
        ("direction = 'up'", "", 'direction must be "left"'),
        ("direction = { Q = 'any' }", "", "name of [pays] in direction 'Q'"),
        ("wild = 'W'", "", "wild is short for wilds.W"),
        ("multiplier = { values = [1, 2], weights = [1] }", "", "one weight for each of its 2"),
        ("multiplier = { values = [] }", "", "multiplier.values must be a list"),
        ("multiplier = 0", "", "multiplier must be above 0"),
        ("", "[wilds.X]\nexpands = 'reel'\n[cascade]", "wilds.X.expands cannot go with [cascade]"),
        ("", "[cascade]\n[free.wilds.W]\nsticky = true", "[free]: wilds.W.sticky cannot go with"),
        ("", "[wilds.X]\nexpands = [[1]]", 'wilds.X.expands must be "reel"'),
        ("", "[wilds.X]\nexcept = ['Q']", "wilds.X.except 'Q'"),
        ("", "[wilds.X]\nstick = true", "Did you mean sticky"),
        ("", "[wilds.Q]", "[wilds] names a symbol on no reel"),
        ("", "[groups]\nA = ['B']", "groups.A has the name of a symbol"),
        ("", "[free]\nways = true\ndirection = 'any'", "direction cannot go with ways"),
        ("", "[free]\nrows = { values = [2, 3] }", "cannot go with lines"),
        ("", "[free]\ncap = 5", "above the first heading"),
        ("", "[free.buy]", "key in [free] 'buy'"),
        ("", "[[variants]]\nspins = 2", "key in [variants] 'spins'"),
        ("", "[free.scatters.S]\nfree_spins = { 1 = 2 }", "free spins never end"),
        ("", "[cascade]\n[free.scatters.S]\nfree_spins = { 1 = 2 }", "free spins never end"),
        (
            "",
            "[free.wilds.S]\nsticky = true\n[free.scatters.S]\nfree_spins = { 3 = 1 }",
            "never end",
        ),
        ("", "[cascade]\n[free]\nstrips = [['A'], ['A'], ['A']]", "[cascade] never ends"),
        ("", "[cascade]\ncount = 'first'", "cascade.count must be"),
        ("", "pays = { 3 = 'Top' }\n[prizes.Tip]\nvalues = [1]", "Did you mean Tip"),
        (
            "",
            "[free]\nways = true\npays.A = { 3 = 'P' }\nprizes.P.values = [1]",
            "cannot go with ways",
        ),
        ("", "[multipliers.X]\nvalue = 1.5\nstacking = 'product'", "value must be whole"),
        ("", "[multipliers.X]", "multipliers.X.value is missing"),
        ("", "[hold_and_spin]\ncount = 7\nchance = 0.1", "more than the 6 cells"),
        ("", "[hold_and_spin]\ncount = 2\nchance = 2", "chance must be 0 to 1"),
        ("", "[buy]\ncost = 10", "free_spins is missing"),
    ],
)
def test_a_fault_is_refused_by_name(top, tables, named):
    with pytest.raises(housemath.InputError) as refusal:
        housemath.price(slot(top, tables))
    assert named in str(refusal.value)


def test_a_product_of_multipliers_past_64_bits_is_refused_not_wrapped():
    table = {"rows": 3, "strips": [["X"]] * 5, "anywhere": True, "pays": {"X": {"3": 1}}}
    game = game_of(table | {"multipliers": {"X": {"value": 100, "stacking": "product"}}})
    assert housemath.price(game).rtp.exact == 100**15
    with pytest.raises(housemath.InputError, match="won more than the limit"):
        housemath.simulate(game, rounds=10)


@pytest.mark.parametrize(
    ("old", "new", "warned"),
    [
        ("", "", []),
        ("A = { 3", "A = { 2", ["pays.A has no entry for 3, so that pays the same as 2"]),
        ("A = { 3 = 6", "A = { 1 = 1, 3 = 6", ["pays.A has no entry for 2"]),
        ("free_spins = { 3", "pays = { 2", ["scatters.S.pays has no entry for 3"]),
        ("free_spins = { 3", "pays = { 3", []),  # No window shows four.
        ("free_spins = { 3", "free_spins = { 2", []),
    ],
)
def test_a_pay_that_carries_upwards_is_pointed_out(old, new, warned):
    price = housemath.price(slot(old=old, new=new))
    assert len(price.warnings) == len(warned)
    assert all(map(str.startswith, price.warnings, warned))
    assert all(text in " ".join(str(price).split()) for text in warned)
