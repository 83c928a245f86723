import random
from pathlib import Path

import pytest
from games.blackjack.small_shoes import (
    ACES,
    EIGHTS,
    SOFT,
    check_shoe,
    check_small_shoes,
    walked_profit,
)
from games.conformance import variants

import housemath
from housemath._core.chart import to_svg
from housemath._games.blackjack.analysis.best_play import StrategyAnalysis
from housemath._games.blackjack.analysis.round_value import StrategyEvaluator
from housemath._games.blackjack.basic import stored_basic
from housemath._games.blackjack.game import BLACKJACK


def edge(**settings):
    return housemath.price("blackjack", settings=settings).edge.value


@pytest.mark.parametrize("settings", [*variants(BLACKJACK)], ids=str)
def test_it_agrees_with_the_walked_rule_under_every_setting(settings):
    check_small_shoes(BLACKJACK.set(settings))


@pytest.mark.parametrize(
    ("shoe", "settings"),
    [
        (EIGHTS, {"max_hands": 3, "peek": False}),
        (EIGHTS, {"max_hands": 6, "strategy": "simple"}),
        (EIGHTS, {"surrender": "late", "peek": False}),
        (ACES, {"resplit_aces": True, "strategy": "composition", "max_hands": 3}),
        (SOFT, {"h17": True, "max_hands": 2}),
    ],
    ids=str,
)
def test_it_agrees_with_the_walked_rule_where_settings_interact(shoe, settings):
    check_shoe(BLACKJACK.set(settings), shoe)


@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_the_rule_under_any_chart(seed):
    settings = {"das": seed & 1, "peek": seed >> 1 & 1, "surrender": "late", "max_hands": 3}
    game, shoe = housemath.game("blackjack", settings), {1: 1, 7: 4, 10: 16}
    analysis = StrategyAnalysis(game.settings, [shoe.get(value, 0) for value in range(1, 11)])
    rankings, rng = analysis.evaluator("simple").rankings, random.Random(seed)
    for hand in rankings[1:]:
        order = rng.sample(range(1, 6), 5)
        hand[:] = sum(code << 4 * place for place, code in enumerate([4, *order]))
    counted = StrategyEvaluator(analysis, rankings).profit()
    assert counted == pytest.approx(walked_profit(game, shoe, rankings), abs=1e-12)


def test_it_gives_the_published_edges():
    # Eric Farmer's analyzer 7.6, CDZ-; and Hugues Hoppe's blackjack notebook for basic strategy.
    assert edge(strategy="composition") == pytest.approx(0.00402870236, abs=1e-11)
    assert edge(decks=8, h17=True, peek=False) == pytest.approx(0.00758, abs=5e-6)


@pytest.mark.parametrize("seed", range(6))
def test_the_stored_charts_are_the_derived_ones(seed):
    rng, game = random.Random(seed), housemath.game("blackjack")
    settings = {key: rng.choice(o.choices) for key, o in game.option_specs.items() if o.choices}
    rules = game.set(
        settings | {"decks": rng.choice([1, 2, 6, "inf"]), "max_hands": 1 + seed}
    ).settings
    assert stored_basic(rules) == StrategyAnalysis(rules).basic, "run scripts/basic_charts.py"


def test_the_chart_is_the_familiar_one_and_every_mistake_costs():
    result = housemath.strategy()
    assert " ".join(result.rows["hard 12"].values()) == "H H S S S H H H H H"
    assert " ".join(result.rows["soft 18"].values()) == "S Ds Ds Ds Ds S S H H H"
    assert " ".join(result.rows["pair 9"].values()) == "P P P P P S P P S S"
    costs = {mistake.name: mistake.cost.value for mistake in result.mistakes}
    assert len(costs) == 8 and min(costs.values()) > 0
    assert costs["always-insure"] == pytest.approx(24 / 312 * (1 - 3 * 96 / 311) / 2)
    assert "Surrender" in to_svg(result.chart())


def test_the_actions_of_a_hand_are_priced():
    result = housemath.strategy(hand="8,8", up="A", settings={"surrender": "late", "h17": True})
    assert (result.best, result.actions["surrender"].value) == ("surrender", pytest.approx(-0.5))
    assert result.insurance.value == pytest.approx((3 * 96 / 309 - 1) / 2)
    assert list(housemath.strategy(hand="4h 5h 7c", up="Td").actions) == ["hit", "stand"]
    assert housemath.strategy(hand="AK", up="T").actions["stand"].value == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("hand", "up", "words"),
    [
        ("Th,6s", "Th", "Th appears 2 times"),
        ("2,2,2,2", "2", "2 appears 5 times"),
        ("K,Q,5", "2", "bust"),
        ("K", "2", "two or more"),
        ("K,Zs", "2", "not a card"),
    ],
)
def test_impossible_hands_are_refused(hand, up, words, refused):
    assert words in refused("strategy", "--hand", hand, "--up", up, "--set", "decks=1")


@pytest.fixture(scope="module")
def chart_csv():
    return housemath.strategy().to_csv()


def test_a_chart_edited_in_a_spreadsheet_is_a_strategy(chart_csv, tmp_path):
    edited = chart_csv.replace("pair T," + "S," * 9 + "S", "Pair 10," + " p ," * 9 + "p")
    path = tmp_path / "mine.csv"
    path.write_text("Mi tabla\n\n" + edited.replace(",", ";"), encoding="utf-16", newline="\r\n")
    assert edge(strategy=path) == edge(strategy="split-tens")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("hard 16,S", "hard 16,", "line 14: hard 16 against 2 is a hole"),
        ("hard 16,S", "hard 16,P", "hard 16 against 2 is 'P'"),
        ("hard 16,", "hard 15,", "has a row already"),
        ("insurance,", "insure,yes", "one answer"),
        ("hard 16,", "hard 61,", "is no hand"),
        ("hard 16,S,S,S,S,S,H,H,H,H,H\n", "", "no row for hard 16"),
    ],
)
def test_a_faulty_chart_is_refused(chart_csv, old, new, words, refused, tmp_path):
    (path := Path(tmp_path, "mine.csv")).write_text(chart_csv.replace(old, new))
    assert words in refused("price", "blackjack", "--set", f"strategy={path}")
