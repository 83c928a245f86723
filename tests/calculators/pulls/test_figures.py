"""Figures from the textbook, from SciPy and from published models."""

import math
import subprocess
import sys
from fractions import Fraction as F
from itertools import product

import pytest
from scipy import stats

from housemath import InputError, pulls


@pytest.mark.parametrize(
    ("options", "chance"),
    [
        ({"rate": "10%"}, 1 - F(9, 10) ** 10),
        ({"rate": "10%", "rerolls": 1}, 1 - F(9, 10) ** 20),
        ({"rate": "10%", "rerolls": 2, "reroll_rate": "50%", "pulls": 1}, 1 - F(9, 40)),
        ({"rate": "10%", "rerolls": 1, "reroll_on": "20%", "pulls": 1}, F(12, 100)),
        ({"rate": "10%", "ramp": "1%"}, 1 - math.prod(F(90 - k, 100) for k in range(10))),
        ({"rates": "5%x7,10%x3"}, 1 - F(19, 20) ** 7 * F(9, 10) ** 3),
        ({"rates": "0,05x7; 0,1×3", "pulls": 20}, 1 - F(19, 20) ** 14 * F(9, 10) ** 6),
        ({"rate": "10%", "boost_if": "40%:20%"}, 1 - F(9, 10) ** 10 + F(2, 5) ** 9 / 5),
        ({"box": 100, "targets": 1}, F(1, 10)),
        ({"box": 5, "targets": 1}, 1),
        ({"rate": 0}, 0),
        ({"rate": 0, "spark": 10}, 1),
    ],
)
def test_at_least_one(options, chance):
    assert pulls(**options).at_least_one.exact == chance


@pytest.mark.parametrize(
    ("banner", "options", "mean", "median"),
    [
        # Origin: GGanalysis, and the KQM Theorycrafting Library for Genshin Impact's medians.
        ("genshin", {}, 93.44599805944645, 80),
        ("genshin", {"copies": 7}, 654.1219864161252, 654),
        ("blue-archive", {}, 107.80200663752993, 99),
    ],
)
def test_published_banners(banner, options, mean, median):
    result = pulls(banner, **options)
    assert (result.mean_pulls.value, result.median_pulls) == (pytest.approx(mean, abs=1e-9), median)
    assert result.mean_pulls.how == "exact"


@pytest.mark.parametrize(("rate", "size", "copies"), [(0.01, 5000, 40), (1e-9, 10**10, 3)])
def test_long_batches_match_scipy(rate, size, copies):
    result, law = pulls(rate=rate, pulls=size, copies=copies), stats.binom(size, rate)
    assert list(map(float, result.exactly[:60])) == pytest.approx(
        law.pmf(range(60))[: len(result.exactly)]
    )
    assert result.chance.value == pytest.approx(law.sf(copies - 1), rel=1e-9)
    assert (result.mean.value, result.variance.value) == pytest.approx(law.stats())
    assert result.mean_pulls.exact == copies / F(str(rate))
    assert result.median_pulls == stats.nbinom(copies, rate).median() + copies


def test_a_box_is_hypergeometric():
    result = pulls(box=300, targets=12, pulls=40, copies=3)
    assert list(map(float, result.exactly)) == pytest.approx(
        stats.hypergeom(300, 12, 40).pmf(range(41))
    )
    assert result.mean_pulls.exact == F(3 * 301, 13)


@pytest.mark.parametrize("rate", [0.1, 0.8])
def test_exploding_is_negative_binomial(rate):
    result, law = pulls(rate=rate, explode=True), stats.nbinom(10, 1 - rate)
    assert list(map(float, result.exactly[:30])) == pytest.approx(law.pmf(range(30)))
    assert (result.mean.value, result.variance.value) == pytest.approx(law.stats())
    assert 0 < pulls(rate=rate, explode=True, hard_pity=5).mean.lost < 1e-17


def test_tiers_match_enumeration():
    rates = {"crit": F(1, 10), "hit": F(3, 10), "miss": F(6, 10)}
    rolls = [r for r in product(rates, repeat=5) if r.count("crit") != 1 and r.count("miss") < 3]
    result = pulls(tiers="crit=10%,hit=0,3", pulls=5, event="CRIT ≠ 1 and hits>2")
    assert result.chance.exact == sum(math.prod(map(rates.get, roll)) for roll in rolls)
    assert result.tiers["hit"].exactly == pulls(rate="30%", pulls=5).exactly
    assert result.at_least_one == pulls(rate="40%", pulls=5).at_least_one


def test_tiers_in_a_long_batch_and_in_the_simulation():
    result = pulls(tiers={"a": "1%", "b": "5%"}, pulls=400, event="a>=4", simulate=5000, seed=1)
    assert result.chance.value == pytest.approx(stats.binom(400, 0.01).sf(3))
    assert result.simulated.chance.low < result.chance.value < result.simulated.chance.high


@pytest.mark.parametrize("options", [{}, {"hard_pity": 50}, {"spark": 50}, {"event": ">=1"}])
def test_an_exact_tie_counts_as_reached(options):
    assert pulls(rate="10%", solve="pulls", want="27.1%", **options).solved.exact == 3
    assert pulls(rate="10%", solve="pulls", want="27.1001%", **options).solved.exact == 4


@pytest.mark.parametrize(("want", "level"), [("50%", 0), ("90%", 1), ("99%", 2)])
@pytest.mark.parametrize("options", [{}, {"explode": True}, {"copies": 7}, {"hard_pity": 90}])
def test_a_solved_rate_needs_the_pulls_it_was_solved_for(want, level, options):
    batches = [10, 25, 60, 77]
    results = [pulls(solve="rate", want=want, pulls=batch, **options) for batch in batches]
    assert [result.needed[level].pulls for result in results] == batches


def test_long_chains_of_rerolled_tries_are_negative_binomial():
    result = pulls(rate="2.123456789%", rerolls=20, explode=True, pulls=5, copies=30)
    misses = stats.nbinom(5, (1 - 0.02123456789) ** 21)
    assert result.chance.value == pytest.approx(misses.sf(29), rel=1e-12, abs=0)
    assert list(map(float, result.exactly[:30])) == pytest.approx(misses.pmf(range(30)), 1e-12, 0)


def test_a_certainty_is_found_where_the_batch_is_counted_in_doubles():
    options = {"rate": "13.123456%", "hard_pity": 10, "boost_if": "4%:20%", "copies": 30}
    result = pulls(solve="pulls", want=1, **options)
    assert (result.pulls, result.chance.how) == (300, "computed")


def test_solving_for_pulls():
    assert pulls("genshin", solve="pulls", want="100%", copies=2).pulls == 360
    assert pulls("blue-archive", solve="pulls", want="100%").pulls == 200
    assert pulls(rate="1%", spark=200, copies=2, solve="pulls", want=1).pulls == 400
    assert pulls(box=30, targets=4, solve="pulls", want=1).pulls == 27
    assert pulls(rate="10%", boost_if="90%:50%", solve="pulls", want="65%").pulls == 3


@pytest.mark.parametrize(
    ("banner", "options"),
    [
        (None, {}),
        (None, {"copies": 3}),
        ("genshin", {"pulls": 50}),
        (None, {"explode": True, "event": ">3"}),
    ],
)
def test_the_solved_rate_gives_the_wanted_chance(banner, options):
    solved = pulls(banner, **options, solve="rate", want="40%").solved
    assert solved.how == "computed"
    assert pulls(banner, **options, rate=solved.value).chance.value == pytest.approx(0.4, abs=1e-12)


def test_a_simple_solved_rate_is_exact():
    assert pulls(solve="rate", want="75%", pulls=2).solved.exact == F(1, 2)


def test_a_playtest():
    chance = 1 - F(19, 20) ** 10
    terms = [math.comb(50, k) * chance**k * (1 - chance) ** (50 - k) for k in range(51)]
    wanted = float(sum(term for term in terms if term <= terms[14]))
    assert pulls(rate="5%", observed="14/50").p_value.value == pytest.approx(wanted)


def test_costs():
    result = pulls(rate="10%", cost="2.50").to_dict()
    assert [(row["pulls"], row["cost"]) for row in result["needed"]] == [
        (7, "17.5"),
        (22, "55"),
        (44, "110"),
    ]
    assert (result["batch_cost"], result["mean_cost"]["exact"]) == ("25", "25")


def test_a_wait_that_may_never_end_has_no_mean():
    assert pulls(rate=0).mean_pulls is None
    result = pulls(box=10, targets=1, featured="50%")
    assert (result.mean_pulls, [row.pulls for row in result.needed]) == (None, [10, None, None])


def test_a_sweep():
    result = pulls(sweep="1%..20%", hard_pity=30)
    assert [row.rate for row in result.sweep] == [k / 100 for k in range(1, 21)]
    assert result.sweep[4].mean_pulls == pulls(rate="5%", hard_pity=30).mean_pulls
    assert [row.rate for row in pulls(sweep="0..0.5:0.2").sweep] == [0, 0.2, 0.4, 0.5]


def test_a_seed_repeats_a_simulation():
    first = pulls(rate="10%", simulate=1000).simulated
    assert pulls(rate="10%", simulate=1000, seed=first.seed).simulated == first


def test_a_plain_batch_needs_only_the_standard_library():
    code = (
        "import sys; before = set(sys.modules); import housemath;"
        "[(r.to_dict(), r.chart(), list(r._view())) for r in "
        "(housemath.pulls(rate='1%', pulls=n, copies=2) for n in (10, 5000))];"
        "print({m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "{'housemath'}\n"


def test_a_long_batch_keeps_its_exact_moments():
    batch = pulls(rate="10%", pulls=1000)
    assert (batch.mean.exact, batch.variance.exact) == (100, 90)


def test_extra_tries_keep_their_exact_moments():
    assert pulls(rate="10%", explode=True).mean.exact == F(10, 9)
    batch = pulls(rates="5%x2,30%", pulls=6, explode=True, rerolls=1, featured="1/3", spark=4)
    listed = [chance.value for chance in batch.exactly]
    mean = sum(hits * chance for hits, chance in enumerate(listed))
    variance = sum((hits - mean) ** 2 * chance for hits, chance in enumerate(listed))
    assert (batch.mean.exact, batch.variance.exact) == pytest.approx((mean, variance), rel=1e-12)


def test_a_search_that_ends_early_says_how_far_it_went():
    with pytest.raises(InputError, match="up to 100,000,000,000,000,000 gives"):
        pulls(rate="1e-15", featured="1%", event=">=1", solve="pulls", want="99%")
