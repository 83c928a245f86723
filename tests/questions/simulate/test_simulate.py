import statistics
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

import housemath
from housemath._core.chart import to_svg
from housemath._engine.scheme import Seeds
from housemath._questions.simulate import simulation

SEEDS = {"server": "f" * 100, "client": "año " + "x" * 70}


def nets(game, bet, rounds):
    streams = (game.stream(Seeds(*SEEDS.values(), nonce)) for nonce in range(rounds))
    return [game.bet(bet).net(game.play(stream).result) for stream in streams]


@pytest.mark.parametrize(
    ("name", "bet"), [("betkyo/dice", "over:70"), ("baccarat", "banker"), ("blackjack", None)]
)
def test_the_tally_is_that_of_the_interpreted_rounds(name, bet):
    answer = housemath.simulate(name, bet, rounds=3001, **SEEDS)
    expected = nets(housemath.game(name), bet, 3001)
    assert answer.wins == sum(net > 0 for net in expected)
    assert answer.rtp.value == float(1 + statistics.mean(expected))
    assert answer.sd.value == pytest.approx(statistics.stdev(expected), rel=1e-3)


@pytest.mark.parametrize("rng", ["hmac", "xoshiro"])
def test_any_number_of_workers_gives_the_same_answer(rng):
    def run(workers):
        answer = housemath.simulate("blackjack", rounds=700_001, rng=rng, workers=workers, **SEEDS)
        return answer.to_dict() | {"workers": None, "seconds": None}

    assert run(1) == run(2) == run(7)


@pytest.mark.parametrize(
    ("name", "bet", "change"),
    [("blackjack", None, {"strategy": "never-double"}), ("roulette", "red", {"zeros": 2})],
)
def test_versus_measures_the_difference_on_the_same_draws(name, bet, change):
    answer = housemath.simulate(name, bet, rounds=2000, versus=change, **SEEDS).difference
    both = nets(housemath.game(name), bet, 2000), nets(housemath.game(name, change), bet, 2000)
    gaps = [second - first for first, second in zip(*both, strict=True)]
    assert answer.value == float(statistics.mean(gaps))
    assert answer.high - answer.value == pytest.approx(
        1.96 * statistics.stdev(gaps) / 2000**0.5, 1e-3
    )


def test_an_unseen_prize_is_still_inside_the_interval():
    answer = housemath.simulate("betkyo/limbo", 10_000, rounds=1000, **SEEDS)
    assert (answer.wins, answer.max_win, answer.exact.rtp.exact) == (0, "0.00", Fraction(99, 100))
    assert answer.rtp.low == 0 and answer.rtp.high > 0.99


def test_too_small_a_sample_gets_a_warning():
    assert housemath.simulate("blackjack", rounds=1, **SEEDS).warnings
    assert housemath.simulate("blackjack", rounds=2000, versus={"max_hands": 8}, **SEEDS).warnings
    assert housemath.simulate("baccarat", "banker", rounds=2, **SEEDS).rtp.low >= 0
    assert not housemath.simulate("blackjack", rounds="200k", **SEEDS).warnings


def test_random_seeds_are_reported_so_that_a_run_can_be_repeated():
    first = housemath.simulate("dice", "under:50", rounds="50k")
    seeds = {"server": first.server_seed, "client": first.client_seed}
    assert housemath.simulate("dice", "under:50", rounds="50k", **seeds).wins == first.wins
    assert "counted 99%" in to_svg(first.chart())


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        (["dice"], "Name a bet"),
        (["dice", "under:50", "--rounds", "0"], "from 1"),
        (["dice", "under:50", "--rounds", "1e14"], "limit"),
        (["dice", "under:50", "--rng", "mersenne"], "xoshiro"),
        (["dice", "under:50", "--workers", "1.5"], "whole number"),
        (["blackjack", "--versus", "decks=6"], "changes nothing"),
    ],
)
def test_bad_input_is_refused(tokens, words, refused):
    assert words in refused("simulate", *tokens)


def test_too_many_results_are_refused_before_any_is_priced(monkeypatch):
    monkeypatch.setattr(simulation, "RESULTS", replace(simulation.RESULTS, most=4))
    shards, priced = [(1, Counter({(result,): 1})) for result in range(5)], []
    with pytest.raises(housemath.InputError, match="5, and the limit is 4"):
        simulation.collect(iter(shards), 5, priced.append)
    assert priced == []
    _, running_rtp = simulation.collect(iter([*shards[:3], shards[0], shards[3]]), 5, Fraction)
    assert running_rtp == ((1, 1), (2, 1.5), (3, 2), (4, 1.75), (5, 2.2))
