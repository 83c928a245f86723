"""`luck`, and the distribution of totals under it, against sums in exact fractions."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from housemath import luck, price, streak
from housemath._engine import totals
from housemath._engine.totals import SampledTotals, Totals

F = Fraction


def convolved(returns, rounds):
    chances = {F(0): F(1)}
    for _ in range(rounds):
        chances, before = Counter(), chances
        for total, chance in before.items():
            for returned, share in returns.items():
                chances[total + returned] += chance * share
    return chances


def binomial(rounds, wins, p):
    top, rest = p.numerator, p.denominator - p.numerator
    ways = sum(math.comb(rounds, k) * top**k * rest ** (rounds - k) for k in wins)
    return float(F(ways, p.denominator**rounds))


PAYS = st.sampled_from([F(0), F("0.2"), F(1), F("1.98"), F(4, 3), F(26), F(1000)])


@given(st.dictionaries(PAYS, st.sampled_from([1, 7, 10**4]), min_size=1, max_size=4), st.data())
def test_both_tails_keep_their_digits(weights, data):
    returns = {pay: F(weight, sum(weights.values())) for pay, weight in weights.items()}
    chances = convolved(returns, rounds := data.draw(st.integers(1, 8)))
    total = data.draw(st.sampled_from(sorted(chances))) + data.draw(st.sampled_from([0, F(1, 999)]))
    at_most, at_least = Totals(returns, rounds).tails(total)
    for found, side in ((at_most, -1), (at_least, 1)):
        expected = sum(chance for each, chance in chances.items() if side * (each - total) >= 0)
        assert found.value == pytest.approx(float(expected), rel=1e-6, abs=found.lost or 0)


@pytest.mark.parametrize("wins", [0, 1, 300, 495, 560, 999, 1000])
def test_wins_follow_the_binomial_distribution(wins):
    answer, p = luck("49.5%", rounds=1000, wins=wins), F("0.495")
    expected = binomial(1000, range(wins + 1), p), binomial(1000, range(wins, 1001), p)
    assert (answer.this_bad, answer.this_good) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_profit_on_an_even_bet_is_a_number_of_wins():
    by_profit = luck("roulette", "red", rounds=1000, net="-400", stake=5)
    assert by_profit.this_bad == pytest.approx(binomial(1000, range(461), F(18, 37)), rel=1e-9)
    assert by_profit.expected.exact == F(-5000, 37)
    bare = luck("18/37", multiplier=2, rounds=1000, net=-80)
    assert bare.this_bad == pytest.approx(by_profit.this_bad.value)


def test_a_bet_with_many_pays():
    rules, pays = {"rows": 8, "risk": "high"}, [F(x) for x in ("29", "4", "1.5", "0.3", "0.2")]
    one = Counter()
    for bucket in range(9):
        one[pays[min(bucket, 8 - bucket)]] += F(math.comb(8, bucket), 256)
    expected = sum(chance for total, chance in convolved(one, 20).items() if total <= 8)
    answer = luck("stake/plinko", rounds=20, net=-12, settings=rules)
    assert answer.this_bad == pytest.approx(float(expected), rel=1e-9)


def test_a_coarse_grid_says_how_far_it_may_be_off():
    returns = {F(0): F(1, 2), F("1.0001"): F(49, 100), F(50): F(1, 100)}
    steps, chances = Totals(returns, 60)._steps, Totals(returns, 60)._chances
    at_most, _, error = totals._tails(steps, chances, 60, F(450_000), cells=2**12)
    expected = sum(chance for total, chance in convolved(returns, 60).items() if total <= 45)
    assert 0 < error < 0.02 and abs(at_most - expected) <= error


def test_a_samples_interval_holds_the_true_tail():
    true, seen = (
        {F(0): 1 - small - large, F(1): small, F(20): large}
        for small, large in ((F("0.5"), F("0.02")), (F("0.501"), F("0.0201")))
    )
    expected = Totals(true, 500).tails(F(400))[0]
    for mean in (None, Totals(true, 1).mean_return):
        found = SampledTotals(seen, 500, 200_000, mean).tails(F(400))[0]
        assert found.low < expected < found.high < found.low + 0.05


def test_a_bare_chance_is_like_a_game_with_that_chance():
    bare, limbo = (streak(*it, length=9, rounds=500) for it in (["49.5%"], ["limbo", 2]))
    assert bare.within == limbo.within == luck("49.5%", rounds=500, longest=9).longest


def test_the_answer_can_be_quoted_and_marks_the_players_place(cli, tmp_path):
    question = "luck", "limbo", 2, "--rounds", 20_000, "--wins", 9750, "--longest", 14
    words = " ".join(cli(*question, "--plot", tmp_path / "luck.svg").out.split())
    for part in ("about 1 player in 58", "after seeing the results", "audit", "No plan beats"):
        assert part in words
    assert ">You<" in (tmp_path / "luck.svg").read_text(encoding="utf-8")


def test_price_gives_the_chance_of_being_ahead_and_when_the_edge_wins():
    red = price("roulette", "red", rounds=100)
    assert red.outlook.ahead == pytest.approx(binomial(100, range(51, 101), F(18, 37)))
    assert red.rounds_to_outweigh == 4 * (37**2 - 1)  # Four variances over the squared edge.
    paid_back = price("roulette", "red", rounds=100, rakeback="3%").outlook
    assert paid_back.ahead == pytest.approx(binomial(100, range(49, 101), F(18, 37)))


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("roulette red", "Say how it went"),
        ("roulette red --wins 3 --net 1", "Say how it went"),
        ("roulette red --wins 11", "10"),
        ("roulette red --wins 4 --longest 7", "6"),
        ("roulette red --net=-11", "from -10.00 to 10.00"),
        ("limbo 2 --net 1 --stake 0.001", "--decimals 8"),
        ("49.5% --net 1", "--multiplier 2"),
        ("49.5% red --wins 1", "no bets"),
        ("49.5 --wins 1", "write 49.5%"),
    ],
)
def test_bad_input_is_named(refused, question, cause):
    assert cause in " ".join(refused("luck", *question.split(), "--rounds", 10).split())
