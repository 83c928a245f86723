import math
from fractions import Fraction
from itertools import groupby, product

import pytest
from hypothesis import given, strategies as st

from housemath import Game, outcomes, price, streak
from housemath._questions.sessions import repeated_bets, runs

SEEDS = {"server": "s", "client": "c"}


@given(st.fractions(0, 1, max_denominator=50), st.integers(1, 10), st.integers(1, 8))
def test_runs_match_every_sequence(p, length, rounds):
    within = mean = 0
    for path in product((True, False), repeat=rounds):
        chance = p ** sum(path) * (1 - p) ** (rounds - sum(path))
        longest = max((len(list(run)) for hit, run in groupby(path) if hit), default=0)
        within, mean = within + chance * (longest >= length), mean + chance * longest
    assert runs.run_within(p, length, rounds) == within
    assert runs.mean_longest(p, rounds) == mean


def by_recurrence(p, length, rounds):
    """The first such run ends at round n if none had by n - length - 1, and a miss came next."""
    within = [0.0] * length + [p**length]
    for n in range(length + 1, rounds + 1):
        within.append(within[-1] + (1 - within[n - length - 1]) * (1 - p) * p**length)
    return within[rounds]


@pytest.mark.parametrize(("p", "length"), [(0.505, 10), (0.505, 60), (0.9, 9), (0.9999, 7000)])
def test_long_spans_match_the_recurrence(p, length):
    answer = float(runs.run_within(p, length, 50_000))
    assert answer == pytest.approx(by_recurrence(p, length, 50_000), rel=1e-10, abs=0)


@pytest.mark.parametrize(("p", "rounds"), [(0.5, 400), (0.99, 700), (1e-9, 500)])
def test_the_mean_longest_run_sums_the_recurrence(p, rounds):
    expected = math.fsum(by_recurrence(p, k, rounds) for k in range(1, rounds + 1))
    assert runs.mean_longest(p, rounds) == pytest.approx(expected, rel=1e-11, abs=0)


def test_smooth_stretches_sum_like_their_terms():
    expected = math.fsum(runs.run_within(0.9995, k, 12_000) for k in range(1, 12_001))
    assert runs.mean_longest(0.9995, 12_000) == pytest.approx(expected, rel=1e-11)


def test_a_vast_span_follows_the_law_of_the_longest_run():
    # The largest of n geometric gaps has a mean of (ln n + Euler's constant) / -ln p - 1/2.
    p, rounds = 1 - 0.99e-4, 10**12
    expected = (math.log(rounds * (1 - p)) + 0.5772156649) / -math.log(p) - 0.5
    assert streak("limbo", 10_000, length=1, rounds=rounds).mean_longest.value == pytest.approx(
        expected, rel=1e-6
    )


def test_ten_losses_at_double_as_betkyo_published(cli):
    command = ("streak", "betkyo/limbo", 2, "--length", 10)
    answer = cli(*command, "--json").json
    assert Fraction(answer["in_a_row"]["exact"]) == Fraction(101, 200) ** 10
    assert (round(100 * answer["in_a_row"]["value"], 2), answer["martingale_stake"]) == (
        0.11,
        "1024",
    )
    assert "next stake is 1,024" in " ".join(cli(*command).out.split())


def test_a_fair_coin_takes_six_flips_to_show_two_heads_running():
    coin = Game(name="coin", rule=lambda draws, *_: draws.below(2), bets={"heads": {1: 2}})
    assert streak(coin, length=2, of="wins").mean_wait.exact == 6


def test_a_push_is_neither_a_win_nor_a_loss():
    wins, losses = (streak("baccarat", "banker", length=3, of=of) for of in ("wins", "losses"))
    assert (round(wins.chance.value, 4), round(losses.chance.value, 4)) == (0.4586, 0.4462)
    assert "A push ends a run" in " ".join(str(losses).split())


def test_rounding_makes_no_certainty():
    assert ">99.9999%" in str(streak("roulette", "red", length=2, rounds="1M"))


def test_blackjack_is_measured_and_says_so(monkeypatch):
    monkeypatch.setattr(repeated_bets, "SAMPLE", 200_000)
    answer = streak("blackjack", length=5, rounds=100, **SEEDS)
    assert answer.chance.value == pytest.approx(0.48, abs=0.01)
    for figure in (answer.in_a_row, answer.within, answer.mean_longest, answer.mean_wait):
        assert figure.low < figure.value < figure.high
    assert "measured, on 200,000 rounds" in " ".join(str(answer).split())


def test_a_slot_uses_what_its_analyser_counts():
    slot = "slots/orchard"
    blanks = streak(slot, length=5, of="blanks")
    assert blanks.chance.how != "measured"
    assert blanks.chance.value == pytest.approx(1 - price(slot).hit_rate.value)
    bands = outcomes(slot, bands=1).bands
    assert streak(slot, length=5).chance.exact == bands[0].chance.exact > blanks.chance.exact


@pytest.mark.parametrize("more", [(), ("--rounds", 5), ("--rounds", "1e12")])
def test_the_chart_is_drawn(cli, tmp_path, more):
    cli("streak", "roulette", "red", "--length", 8, *more, "--plot", tmp_path / "a.svg")
    assert "Losses in a row" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [("--length 0", "--length"), ("--length 3 --of ties", "wins"), ("--length 2e12", "limit")],
)
def test_bad_input_is_named(refused, options, message):
    assert message in refused("streak", "roulette", "red", *options.split())
