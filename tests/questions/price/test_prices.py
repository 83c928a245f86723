import csv
import io
import math
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st
from scipy.stats import binom

import housemath
from housemath._core.chart import to_svg
from housemath._engine.totals import Totals


@given(st.integers(101, 10**6))
def test_limbo_follows_the_published_formulas(target):
    found = housemath.price("betkyo/limbo", Fraction(target, 100))
    assert (found.chance.exact, found.rtp.exact) == (Fraction(99, target), Fraction(99, 100))
    assert found.sd.value == pytest.approx(math.sqrt(0.99 * target / 100 - 0.9801))


def test_a_stake_is_floored_to_the_currency():
    assert housemath.price("betkyo/limbo", 1.23, stake=0.37).payout == "0.45"
    coin = housemath.price("betkyo/limbo", 1.23, stake=0.37, decimals=8)
    assert (coin.payout, coin.rtp.exact) == ("0.45510000", Fraction(99, 100))


@given(st.sampled_from(["under", "over"]), st.integers(200, 9800))
def test_betkyo_dice_agree_with_counting_the_rolls(side, target):
    found = housemath.price("betkyo/dice", f"{side}:{target / 100}")
    wins = sum(roll < target if side == "under" else roll > target for roll in range(1, 10_000))
    shown = target if side == "under" else 10_000 - target
    assert found.rtp.exact == Fraction(wins, 9999) * Fraction(990_000 // shown, 100)
    assert found.edge.exact == Fraction(1, 100) + found.cost.floor.exact + found.cost.grid.exact


@given(
    st.sampled_from(["dice", "betkyo/dice"]),
    st.sampled_from(["under", "over"]),
    st.integers(1030, 49_500),
)
def test_a_typed_multiplier_picks_the_likeliest_bet_that_pays_it(game, side, thousandths):
    wanted = Fraction(thousandths, 1000)
    found = housemath.price(game, f"{side}:x{thousandths / 1000}")
    likelier = Fraction(found.bet.partition(":")[2]) + Fraction(1 if side == "under" else -1, 100)
    assert Fraction(housemath.price(game, f"{side}:{likelier}").multiplier) < wanted
    assert wanted <= Fraction(found.multiplier)


def test_the_sweep_gives_betkyos_published_figures():
    found = housemath.price("betkyo/dice", "under", bands="98.5%,98.95%")
    assert (found.bets, found.best.bet, found.worst.bet) == (9601, "under:90.00", "under:97.06")
    assert round(found.mean_rtp.value, 4) == 0.9872
    assert [band.bets for band in found.bands] == [1453, 9601 - 1453 - 585, 585]


@pytest.mark.parametrize("rounds", [1, 100, 5000, 10**12])
def test_a_win_within_some_rounds(rounds):
    found, law = housemath.price("limbo", 10_000, within=rounds), binom(rounds, 99e-6)
    wanted = [law.sf(0), law.pmf(1), law.sf(1)]
    assert [found.within.value, found.exactly_one.value, found.two_or_more.value] == pytest.approx(
        wanted, rel=1e-9
    )


def test_several_bets_and_counts_make_a_table(cli):
    printed = cli("price", "limbo", 2, 10, "--within", "1,2", "--within", 3, "--csv").out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(row["bet"], row["within_rounds"]) for row in rows][2:4] == [
        ("2.00", "3"),
        ("10.00", "1"),
    ]
    assert float(rows[1]["within"]) == pytest.approx(1 - 0.505**2)


@pytest.mark.parametrize("rounds", [1, 7, 1000, 10**7])
def test_the_range_of_results_is_the_binomials(rounds):
    found = housemath.price("roulette", "straight:17", stake=2, rounds=rounds).outlook
    wins = binom(rounds, 1 / 37).ppf([0.025, 0.975])
    assert [found.low, found.high] == list(2 * (36 * wins - rounds))
    assert found.expected_loss.exact == Fraction(2 * rounds, 37)


def test_the_range_of_a_bet_with_several_prizes():
    one = {
        Fraction(0): Fraction(5, 8),
        Fraction(39, 20): Fraction(1, 3),
        Fraction(9): Fraction(1, 24),
    }
    totals = Counter({Fraction(0): Fraction(1)})
    for _ in range(25):
        before, totals = totals, Counter()
        for back, chance in one.items():
            totals.update({total + back: p * chance for total, p in before.items()})
    ends = [
        next(t for t in sorted(totals) if sum(p for s, p in totals.items() if s <= t) >= share)
        for share in (0.025, 0.975)
    ]
    assert Totals(one, 25).quantiles(0.025, 0.975) == ends


def test_every_game_is_compared_cheapest_first():
    rows = housemath.price(stake=10, rounds=100).rows
    assert {row.game for row in rows} == {g.name for g in housemath.games().games if g.bets}
    assert [row.edge.value for row in rows] == sorted(row.edge.value for row in rows)
    for row in rows:
        assert row.outlook.expected_loss.value == pytest.approx(1000 * row.edge.value)
        assert row.outlook.low < -row.outlook.expected_loss.value < row.outlook.high


def test_bands_include_their_lower_cut():
    found = housemath.outcomes("betkyo/limbo", bands=[1.01, "2", 10_000])
    wanted = ["2/101", "9801/20200", "494901/1000000", "99/1000000"]
    assert ([str(band.chance.exact) for band in found.bands], found.median) == (wanted, "1.98")
    assert housemath.outcomes("roulette", bands="0.5").bands[0].chance.exact == Fraction(1, 37)


def test_blackjacks_outcomes_are_its_profits():
    found = {band.name: band.chance for band in housemath.outcomes("blackjack").bands}
    # A blackjack from six decks, which the dealer does not match.
    natural = 2 * 24 * 96 / (312 * 311) * (1 - 2 * 23 * 95 / (310 * 309))
    assert found["1.5"].value == pytest.approx(natural, abs=5e-4)
    mean = sum(float(name) * chance.value for name, chance in found.items())
    assert mean == pytest.approx(-housemath.price("blackjack").edge.value, abs=0.003)


def test_each_result_says_its_kind():
    questions = [("dice", "under:50"), ("blackjack",), ("slots/orchard",), ("roulette", "dozen")]
    assert [housemath.price(*each).kind for each in questions] == ["bet", "bet", "slot", "bets"]


def test_bets_with_amounts_bring_their_own_stake():
    found = housemath.price("roulette", "red=5+straight:17=1", rounds=37)
    assert (found.stake, found.outlook.expected_loss.exact) == ("6.00", 6)


def test_baccarats_outcomes_are_its_winners():
    found = {
        band.name: round(band.chance.value, 4) for band in housemath.outcomes("baccarat").bands
    }
    assert found == {"banker": 0.4586, "player": 0.4462, "tie": 0.0952}


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        (["price", "betkyo/limbo", "1.00"], "1.01 to 10000.00"),
        (["price", "betkyo/limbo", "2.005"], "2.00 or 2.01"),
        (["price", "betkyo/limbo", "1e999999999"], "exponent"),
        (["price", "betkyo/limbo", "2", "--stake", "0.001"], "--decimals"),
        (["price", "betkyo/limbo", "2", "--stake", "-1"], "above 0"),
        (["price", "betkyo/dice", "under:98.01"], "2.00 to 98.00"),
        (["price", "betkyo/dice", "under:x50"], "x1.01 to x49.50"),
        (["price", "betkyo/dice", "50"], "needs a side"),
        (["price", "stake/prime-dice"], "not established"),
        (["price", "roulette", "red", "--set", "wheels=2"], "zeros"),
        (["price", "--within", "5"], "no meaning"),
        (["price", "slots/comet", "--within", "5"], "Ask streak"),
        (["price", "roulette", "17"], "Write straight:17"),
        (["outcomes", "limbo", "--bands", "2,1.5"], "must rise"),
        (["price", "blackjack", "--bands", "99%"], "no meaning"),
    ],
)
def test_bad_questions_are_refused(tokens, words, refused):
    assert words in refused(*tokens)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (lambda: housemath.price("betkyo/limbo"), "Chance of a win"),
        (lambda: housemath.price("betkyo/dice", "under:80"), "The dot is under:80.00"),
        (lambda: housemath.price("limbo", 2, 10, within="1,10"), "Rounds"),
        (lambda: housemath.price("baccarat"), "14.36%"),
        (lambda: housemath.price("baccarat", "banker"), "x1.95"),
        (lambda: housemath.outcomes("betkyo/sicbo"), "12.5%"),
    ],
)
def test_charts_draw_and_notebooks_show_them(question, words):
    result = question()
    assert words in to_svg(result.chart())
    assert "<table>" in (html := result._repr_html_()) and "<svg" in html


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.html", b"<!doc")]
)
def test_plot_writes_by_the_ending(name, start, cli, tmp_path):
    assert cli("price", "limbo", "--plot", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)
