"""The counted figures, compared with brute force over every grid of small random slots."""

import math
import random
from collections import Counter
from fractions import Fraction

import pytest
from games.slots.reference_slot import game_of, round_chances, settle, slot_tables, spin_chances
from hypothesis import given, settings, strategies as st

import housemath
from housemath._engine.compiled.game import CompiledGame
from housemath._engine.scheme import Seeds
from housemath._engine.walk import walk
from housemath._games.slots.analysis import budget
from housemath._games.slots.analysis.rounds import RoundCounts


def mean(law, value):
    return sum(value(key) * chance for key, chance in law.items())


def deviation(law, value=lambda pay: pay):
    centre = mean(law, value)
    return math.sqrt(mean(law, lambda key: (value(key) - centre) ** 2))


def allow_no_work(monkeypatch):
    """Only the rates of single wins are then counted."""
    monkeypatch.setattr(budget.Effort, "budget", lambda *_: budget.WorkBudget(0))
    monkeypatch.setattr(budget.Effort, "most_spins", lambda *_: 0)


def whole_round(table):
    """The mean, the mean square and the chance of no pay, a generation of free spins at a time."""
    scale = float(table.get("scatter", {}).get("multiplier", 1))

    def as_floats(law, scale):
        return {(scale * float(w + s), n, w): float(p) for (w, s, n), p in law.items()}

    def add_generation(law, mean_pay, mean_square, no_win):
        return (
            mean(law, lambda k: k[0] + k[1] * mean_pay),
            mean(law, lambda k: (k[0] + k[1] * mean_pay) ** 2 + k[1] * (mean_square - mean_pay**2)),
            mean(law, lambda k: (k[0] == 0) * no_win ** k[1]),
        )

    tree, free = (0, 0, 1), as_floats(spin_chances(table, True), scale)
    while (after := add_generation(free, *tree)) != pytest.approx(tree, rel=1e-12, abs=1e-14):
        tree = after
    return add_generation(as_floats(spin_chances(table), 1), *tree)


def largest_win_within(table, depth):
    """The most that a round pays within so many generations of free spins."""
    scale, most, free = (
        Fraction(table.get("scatter", {}).get("multiplier", 1)),
        0,
        spin_chances(table, True),
    )
    for _ in range(depth):
        most = max(scale * (wins + scatter) + award * most for wins, scatter, award in free)
    return max(wins + scatter + award * most for wins, scatter, award in spin_chances(table))


@settings(max_examples=80)
@given(slot_tables())
def test_every_figure_equals_that_of_every_grid(table):
    price, law = housemath.price(game_of(table)), spin_chances(table)
    assert price.parts.lines.exact == mean(law, lambda spin: spin[0])
    assert price.parts.scatter.exact == mean(law, lambda spin: spin[1])
    assert price.base.hit_rate.exact == mean(law, lambda spin: spin[0] + spin[1] > 0)
    assert price.base.sd.value == pytest.approx(deviation(law, lambda s: s[0] + s[1]), abs=1e-7)
    assert Fraction(price.base.max_win) == max(wins + scatter for wins, scatter, _ in law)
    assert sum(row.rtp.exact for row in price.pays) == price.rtp.exact

    mean_pay, mean_square, no_win = whole_round(table)
    assert price.rtp.value == pytest.approx(mean_pay, rel=1e-9, abs=1e-12)
    assert price.sd.value**2 == pytest.approx(mean_square - mean_pay**2, rel=1e-8, abs=1e-8)
    assert price.hit_rate.value == pytest.approx(1 - no_win, abs=1e-10)
    most = largest_win_within(table, 3)
    assert (price.max_win and Fraction(price.max_win)) == (
        most if most == largest_win_within(table, 4) else None
    )


@settings(max_examples=30)
@given(slot_tables(), st.sampled_from([1, 3, Fraction(15, 2)]))
def test_a_cap_is_priced_in(table, cap):
    price, law = housemath.price(game_of(table | {"cap": cap})), round_chances(table, cap)
    assert price.rtp.how != "measured"
    assert price.rtp.value == pytest.approx(mean(law, float), abs=1e-8)
    assert price.sd.value**2 == pytest.approx(deviation(law, float) ** 2, abs=1e-7)
    assert price.base.rtp.exact == mean(spin_chances(table), lambda s: min(s[0] + s[1], cap))
    assert sum(part.value for part in vars(price.parts).values() if part) == pytest.approx(
        price.rtp.value
    )
    if feature := price.feature:
        added = mean(law, float) - price.base.rtp.value
        assert feature.mean_win * feature.chance == pytest.approx(added, abs=1e-8)


@settings(max_examples=25)
@given(slot_tables(), st.sampled_from([{}, {"cap": 2}, {"cap": 30}]))
def test_the_bands_of_pays_are_those_of_every_round(table, cap):
    result = housemath.outcomes(game_of(table | cap), bands="0.5,2,3")
    law = round_chances(table, min(cap.get("cap", 3), 3))
    ends = [(0, 0.5), (0.5, 2), (2, 3), (3, math.inf)]
    wanted = [sum(p for pay, p in law.items() if low <= pay < high) for low, high in ends]
    assert [band.chance.value for band in result.bands] == pytest.approx(wanted, abs=1e-9)
    assert all(band.chance.how != "measured" for band in result.bands)


def test_bands_that_are_too_large_to_count_are_measured(monkeypatch):
    counted = housemath.outcomes("slots/orchard")
    assert 1 - counted.bands[0].chance.exact == housemath.price("slots/orchard").hit_rate.exact
    assert [band.name for band in counted.bands[:2]] == ["0", "0.6 to under 1"]
    allow_no_work(monkeypatch)
    result = housemath.outcomes("slots/orchard")
    for seen, true in zip(result.bands, counted.bands, strict=True):
        assert abs(seen.chance.value - true.chance.value) < seen.chance.high - seen.chance.low
    assert "measured on 2,000,000 rounds" in str(result)


def test_the_rounding_of_doubles_is_not_given_as_a_chance():
    table = {"rows": 1, "reels": 3, "lines": [[0, 0, 0]], "weights": {"A": 2, "B": 5, "S": 1}}
    table["pays"] = {"A": {"3": 8}, "B": {"3": 1}}
    table["scatter"] = {"symbol": "S", "free_spins": {"1": 2}}
    result = housemath.outcomes(game_of(table), bands="10,10000")
    assert result.bands[1].chance.value > 0 == result.bands[2].chance.value
    assert "10000 or more <0.0000001% almost never" in " ".join(str(result).split())


def test_more_lines_than_a_word_has_bits_all_pay():
    pick = random.Random(0).randrange
    table = {"rows": 3, "reels": 5, "wild": "W", "weights": {"W": 1, "A": 3, "B": 3}}
    table["lines"] = [[pick(3) for _ in range(5)] for _ in range(130)]
    table["pays"] = {"W": {"1": 1, "5": 900}, "A": {"2": 2, "4": 9}, "B": {"3": 4}}
    game = game_of(table)
    for nonce, result in enumerate(
        CompiledGame.of(game, (), server="s", client="c").results(0, 20)
    ):
        (spin,) = housemath.verify(game, server="s", client="c", nonce=nonce).outcome["spins"]
        assert (
            game.bet().pays(int(result)) == Fraction(spin["pay"]) == settle(table, spin["reels"])[0]
        )


@settings(max_examples=25)
@given(slot_tables())
def test_walking_every_branch_of_the_rule_gives_the_same_pays(table):
    table = {key: value for key, value in table.items() if key != "free"}
    if "scatter" in table:
        table["scatter"] = table["scatter"] | {"free_spins": {}}
    game, expected = game_of(table), Counter()
    for (wins, scatter, _), chance in spin_chances(table).items():
        expected[wins + scatter] += chance
    assert game.bet().returns(walk(lambda draws: game.play(draws).result)) == expected


@settings(max_examples=30)
@given(slot_tables(), st.sampled_from([{}, {"cap": 4}]))
def test_played_rounds_pay_what_their_grids_show(table, cap):
    game, scale = game_of(table | cap), Fraction(table.get("scatter", {}).get("multiplier", 1))
    played = [game.play(game.stream(Seeds("s", "c", nonce))) for nonce in range(12)]
    for each in played:
        shown = game.outcome_of(each)["spins"]
        settled = [settle(table, spin["reels"]) for spin in shown]
        pays = [(w + s) * (scale if i else 1) for i, (w, s, _) in enumerate(settled)]
        assert [Fraction(spin["pay"]) for spin in shown] == pays
        assert len(shown) == 1 + sum(award for *_, award in settled)
        assert game.bet().pays(each.result) == min(sum(pays), cap.get("cap", math.inf))
    compiled = CompiledGame.of(game, (), server="s", client="c").results(0, len(played))
    assert compiled.tolist() == [each.result for each in played]


@pytest.mark.parametrize("cap", [{}, {"cap": 30}])
def test_what_is_too_large_to_count_is_measured(monkeypatch, cap):
    table = {
        "rows": 2,
        "reels": 3,
        "lines": [[0, 0, 0], [1, 1, 1], [0, 1, 0]],
        "wild": "W",
        "weights": {"W": 1, "S": 1, "A": 3, "B": 5},
        "pays": {"A": {"2": 2, "3": 50}, "B": {"3": 4}},
        "scatter": {"symbol": "S", "free_spins": {"3": 4}, "multiplier": 2},
    }
    counted = housemath.price(game_of(table | cap))
    allow_no_work(monkeypatch)
    monkeypatch.setattr("housemath._games.slots.analysis.sample._MOST_ROUNDS", 200_000)
    monkeypatch.setattr("housemath._games.slots.analysis.sample._DETAIL_SHARE", 1)
    result = housemath.price(game_of(table | cap))
    assert result.rtp.how == ("measured" if cap else "exact")
    for key in ("sd", "hit_rate", *["rtp"] * bool(cap)):
        figure = getattr(result, key)
        assert figure.how == "measured"
        assert abs(figure.value - getattr(counted, key).value) < figure.high - figure.low < 0.5
    assert result.base.max_win_how == ("exact" if cap else "at least")  # The cap was seen.
    assert "measured on 200,000 rounds" in str(result)


@pytest.mark.parametrize(
    ("cap", "top_pay", "widest"), [(60, 90, 0.004), (2, 90, 0.01), (60, 10**9, 0.1)]
)
def test_a_measured_cap_estimates_only_what_it_removes(monkeypatch, cap, top_pay, widest):
    table = {"rows": 1, "reels": 3, "lines": [[0, 0, 0]], "cap": cap}
    table["weights"] = {"J": 1, "S": 40, "A": 100, "B": 200}  # Three J come once in 40 million.
    table["pays"] = {"J": {"3": top_pay}, "A": {"3": 20}, "B": {"3": 1}}
    table["scatter"] = {"symbol": "S", "free_spins": {"2": 5}, "multiplier": 2}
    counted = housemath.price(game_of(table))
    monkeypatch.setattr(RoundCounts, "_law_and_noise", lambda *_: budget.WorkBudget(0).spend(1))
    monkeypatch.setattr("housemath._games.slots.analysis.sample._MOST_ROUNDS", 400_000)
    result = housemath.price(game_of(table))
    assert result.rtp.low <= counted.rtp <= result.rtp.high < result.rtp.low + widest
    assert result.feature.mean_win.low <= counted.feature.mean_win <= result.feature.mean_win.high


@pytest.mark.parametrize("name", ["orchard", "tidepool", "comet", "landslide"])
def test_a_built_in_machine_returns_95_to_97_percent(name):
    price = housemath.price(f"slots/{name}")
    assert Fraction(95, 100) < price.rtp < Fraction(97, 100)
    assert price.base.hit_rate.how == price.base.max_win_how == "exact"


def test_simulate_and_streak_take_no_second_sample_for_the_price(monkeypatch):
    table = {"rows": 1, "reels": 2, "lines": [[0, 0]], "weights": {"A": 1, "B": 2}}
    table["pays"] = {"A": {"2": 8}}
    assert housemath.simulate(game_of(table | {"cap": 4}), rounds=10).exact.rtp.value == 4 / 9
    allow_no_work(monkeypatch)
    monkeypatch.setattr("housemath._games.slots.analysis.figures.RoundSample", None)
    monkeypatch.setattr("housemath._questions.sessions.repeated_bets.SAMPLE", 1000)
    assert housemath.simulate(game_of(table | {"cap": 4}), rounds=10).exact is None
    exact = housemath.simulate(game_of(table), rounds=10).exact
    assert (exact.rtp.exact, exact.hit_rate) == (Fraction(8, 9), None)
    for kind in ("losses", "blanks"):
        assert housemath.streak(game_of(table | {"cap": 4}), length=2, of=kind).chance.rounds
