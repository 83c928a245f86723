import csv
import json
from fractions import Fraction

import pytest

from housemath import Game, InputError, session
from housemath._core.limits import Limit
from housemath._engine.workers.threads import read_workers, thread_pool
from housemath._questions.sessions import counting, playing, wording
from housemath._questions.sessions.lattice import new_lattice

SEEDS = {"server": "s", "client": "c"}
RED = ("session", "roulette", "red")


def coin(pays):
    return Game(name="coin", rule=flip, bets={"heads": pays})


def flip(draws, settings, player):
    return draws.below(2)


def figures(answer):
    keys = ("mean_balance", "mean_wagered", "mean_rounds", "ahead")
    return [x.value for x in (*vars(answer.ends).values(), *(getattr(answer, k) for k in keys))]


def test_ruin_on_red_is_the_textbook_fraction():
    answer, odds = session("roulette", "red", bankroll=50, goal=100), Fraction(19, 18)
    assert answer.ends.goal.exact == (reached := (odds**50 - 1) / (odds**100 - 1))
    assert answer.mean_rounds.exact == 37 * (50 - 100 * reached)
    assert answer.mean_loss == answer.expected_loss


def test_ruin_with_a_fair_coin():
    answer = session(coin({1: 2}), bankroll=3, goal=10)
    assert (answer.ends.goal.exact, answer.mean_rounds.exact) == (Fraction(3, 10), 21)


def test_ruin_keeps_its_digits_with_a_vast_bankroll():
    answer = session("roulette", "red", bankroll="1e12", goal=10**12 + 10)
    assert answer.ends.goal.how == "computed"
    assert answer.ends.goal.value == pytest.approx((18 / 19) ** 10, rel=1e-12)


@pytest.mark.parametrize(
    ("game", "bet", "terms"),
    [
        ("roulette", "red", {"bankroll": 7, "base": 2, "goal": 12}),
        ("roulette", "red", {"bankroll": 7, "base": 5, "table_max": 2, "goal": 12.5}),
        ("roulette", "red", {"bankroll": 7, "base": 2, "goal": 12, "short": "all-in"}),
        ("roulette", "red", {"bankroll": 1, "base": 2, "goal": 12}),
        ("roulette", "red", {"bankroll": 12, "goal": 12}),
        ("roulette", "straight:17", {"bankroll": 20, "goal": 90}),
        ("baccarat", "player", {"bankroll": 4, "goal": 9}),
        ("baccarat", "banker", {"bankroll": 4, "goal": 9}),
        ("limbo", "1.23", {"bankroll": 1, "base": 0.37, "goal": 2, "short": "all-in"}),
    ],
)
def test_no_last_round_is_the_limit_of_many_rounds(game, bet, terms):
    endless, long = session(game, bet, **terms), session(game, bet, rounds=100_000, **terms)
    assert endless.sessions is None
    assert figures(endless) == pytest.approx(figures(long), rel=1e-10, abs=1e-15)


def test_simulated_ruin_agrees_with_the_formula():
    answer = session("roulette", "red", bankroll=10, goal=20, simulate="20k", **SEEDS)
    assert answer.ends.goal.low < answer.exact.ends.goal.exact < answer.ends.goal.high
    assert answer.mean_rounds.low < answer.exact.mean_rounds.exact < answer.mean_rounds.high


def test_a_simulated_session_that_is_cut_off_says_so(monkeypatch):
    for module in (playing, wording):
        monkeypatch.setattr(module, "ROUNDS", Limit("rounds", 50))
    answer = session("roulette", "red", bankroll=10, goal=20, simulate=100, **SEEDS)
    assert answer.ends.time.value > 0
    assert "had not ended after 50 rounds" in " ".join(answer.notes)


def test_every_plan_loses_the_edge_times_what_it_wagers(cli):
    output = cli(
        *RED, "--plan", "all", "--bankroll", 60, "--table-max", 20, "--rounds", 20, "--json"
    )
    plans = output.json["plans"]
    assert len({plan["mean_wagered"]["value"] for plan in plans}) == 6
    for plan in plans:
        loss = 60 - plan["mean_balance"]["value"]
        assert loss == pytest.approx(plan["mean_wagered"]["value"] / 37, rel=1e-9)
        assert loss == pytest.approx(plan["expected_loss"]["value"], rel=1e-9)


def test_a_chance_near_what_was_left_out_shows_no_digits():
    answer = session("roulette", "red", bankroll=102, rounds=120)
    assert 0 < answer.ends.broke.value < 50 * answer.ends.broke.lost
    assert "Chance of losing everything <" in " ".join(str(answer).split())


def test_a_rounded_payout_costs_more_than_the_edge():
    answer = session("limbo", "1.23", bankroll=100, base="0.37", rounds=1)
    assert [band.balance for band in answer.distribution] == [Fraction("99.63"), Fraction("100.08")]
    assert answer.mean_loss.value > 2 * answer.expected_loss.value
    finer = session("limbo", "1.23", bankroll=100, base="0.37", rounds=1, decimals=8)
    assert finer.mean_loss.value == pytest.approx(finer.expected_loss.value)


def test_too_many_states_are_simulated_and_labelled(monkeypatch):
    terms = {"plan": "labouchere", "bankroll": 200, "rounds": 30, **SEEDS}
    counted = session("roulette", "red", **terms)
    monkeypatch.setattr(counting, "_SMALL_STATES", 100)
    monkeypatch.setattr(counting, "STATES", Limit("states", 1000))
    answer = session("roulette", "red", **terms)
    assert (counted.ends.short.how, answer.ends.short.how) == ("computed", "measured")
    assert answer.ends.short.value == pytest.approx(counted.ends.short.value, abs=0.005)
    assert "too many states to count, so the sessions are simulated" in " ".join(answer.notes)


def test_a_hopeless_count_is_given_up_early_but_a_short_lived_session_is_not(monkeypatch):
    lattices = []

    def recording_lattice(*arguments):
        lattices.append(new_lattice(*arguments))
        return lattices[-1]

    monkeypatch.setattr(counting, "new_lattice", recording_lattice)
    vast = session("roulette", "red", bankroll=10**5, rounds=10**6, simulate=2, **SEEDS)
    assert vast.exact is None and 1000 < lattices[-1].totals["steps"] < 20_000_000
    assert session("roulette", "red", bankroll=30, rounds=10**6).ends.broke.how == "computed"


def test_the_history_holds_the_percentiles_of_shorter_sessions():
    terms = {"plan": "dalembert", "bankroll": 30, "goal": 45}
    history = dict(session("roulette", "red", rounds=100, **terms)._history)
    simulated = session("roulette", "red", rounds=100, simulate="20k", **terms, **SEEDS)
    for rounds in (2, 10, 100):
        shorter = session("roulette", "red", rounds=rounds, **terms)
        assert list(history[rounds]) == list(shorter.percentiles.values())
    assert dict(simulated._history)[2] == history[2]
    assert list(dict(simulated._history)[100]) == list(simulated.percentiles.values())


def test_no_more_threads_deal_ahead_than_there_are_cores(monkeypatch):
    thread_counts = []

    def recording_pool(work, ranges, workers):
        thread_counts.append(workers)
        return thread_pool(work, ranges, workers)

    monkeypatch.setattr("housemath._questions.sessions.playing.thread_pool", recording_pool)
    session("baccarat", "banker", bankroll=5, rounds=5, simulate=10, workers=256)
    assert set(thread_counts) == {read_workers(None)}


def test_workers_do_not_change_a_simulation():
    terms = {"plan": "paroli", "bankroll": 50, "rounds": 200, "simulate": 3000, **SEEDS}
    one, three = (session("baccarat", "banker", workers=n, **terms) for n in (1, 3))
    assert one.distribution == three.distribution


def test_a_martingale_whose_ruin_never_came_gets_a_warning():
    terms = {"plan": "martingale", "bankroll": 1_000_000, "goal": 1_000_005, "rounds": 60}
    answer = session("roulette", "red", simulate=2000, **terms, **SEEDS)
    assert answer.mean_loss.high < 0 < answer.exact.mean_loss.value
    assert "may be too narrow" in " ".join(answer.notes)


def test_a_long_distribution_is_given_in_bands():
    answer = session("dice", "under:47", plan="dalembert", bankroll=60, rounds=60)
    assert len(answer.distribution) <= 5000
    assert any(band.up_to > band.balance for band in answer.distribution)
    assert sum(band.chance.value for band in answer.distribution) == pytest.approx(1)


@pytest.mark.parametrize("short", ["stop", "all-in"])
def test_a_stake_is_never_so_small_that_its_payouts_are_cut(short):
    terms = {"base": "0.00000001", "rounds": 100, "short": short}
    answer = session("dice", "under:47", bankroll=1000, **terms)
    assert answer.mean_loss.value / answer.expected_loss.value == pytest.approx(1)
    with pytest.raises(InputError, match="smallest units"):
        session("dice", "under:47", bankroll=10_000, **terms)


def test_a_balance_never_overflows():
    with pytest.raises(InputError, match="grew past"):
        session(coin({1: "1e18"}), bankroll=100, base=10, rounds=5)


def test_a_bet_that_always_pushes_needs_a_last_round():
    with pytest.raises(InputError, match="always pushes"):
        session(coin({0: 1, 1: 1}), bankroll=5, goal=10)


@pytest.mark.parametrize(
    "more",
    [
        ("--goal", 40),
        ("--rounds", 9, "--plan", "flat", "--plan", "Labouchère", "--line", "1,1"),
        ("--rounds", 9, "--simulate", 50),
        ("--rounds", 9, "--simulate", 50, "--plan", "flat,paroli"),
        ("--rounds", 9, "--goal", 5),
    ],
)
def test_every_view_is_drawn(cli, tmp_path, more):
    command = (*RED, "--bankroll", 20, *more)
    assert "Mean final balance" in cli(*command, "--plot", tmp_path / "a.svg").out
    assert "Chance of ending there" in (tmp_path / "a.svg").read_text()
    header, *rows = csv.reader(cli(*command, "--csv").out.splitlines())
    assert {len(row) for row in rows} == {len(header)}
    assert json.loads(cli(*command, "--json").out)["seconds"] > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bankroll -5 --rounds 9", "The bankroll, '-5', must be above 0"),
        ("--bankroll 9", "--rounds 200"),
        ("--bankroll 9 --goal 20 --plan paroli", "Only a flat plan"),
        ("--bankroll 9 --rounds 9 --plan martingail", "Did you mean martingale?"),
        ("--bankroll 9 --rounds 9 --short never", "stop, all-in"),
        ("--bankroll 9 --rounds 9 --line 1,2", "--plan labouchere"),
        ("--bankroll 9 --rounds 9 --plan labouchere --line 1,0", "--line"),
        ("--bankroll 9 --rounds 1000001", "the limit is 1,000,000"),
        ("--bankroll 9 --rounds 1M --simulate 1M", "Simulate fewer"),
        ("--bankroll 9 --rounds 1M --simulate 20k --plan all", "Simulate fewer"),
        ("--bankroll 5000 --goal 6000 --simulate 5M", "Simulate fewer"),
        ("--bankroll 9 --rounds 9 --base 0.001", "--decimals 8"),
        ("--bankroll 1e18 --rounds 9", "smallest units"),
    ],
)
def test_bad_input_is_named(refused, options, message):
    assert message in refused("session", "limbo", 2, *options.split())


@pytest.mark.parametrize(
    ("terms", "loss"),
    [
        ({"bankroll": 1, "goal": 2}, "0.03"),
        ({"bankroll": 1, "goal": 2, "decimals": 4}, "0.0270"),
        ({"bankroll": "0.125", "base": "0.125", "goal": "0.25"}, "0.003"),
    ],
)
def test_money_is_shown_at_the_precision_of_the_currency_or_the_stakes(terms, loss):
    lines = str(session("roulette", "red", **terms)).splitlines()
    assert next(line for line in lines if line.startswith("Mean loss")).split()[2] == loss
