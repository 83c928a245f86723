"""Random small machines with every mix of mechanics, compared with brute force."""

import math
from collections import Counter
from fractions import Fraction

import pytest
from games.slots.random_machines import random_table
from games.slots.reference_mechanics import round_law
from games.slots.reference_slot import game_of

import housemath
from housemath._engine.compiled.game import CompiledGame
from housemath._engine.scheme import Seeds
from housemath._games.slots.analysis import spins

SEEDS = range(90)


def check_figures(table, bet):
    law, hits = round_law(table, bought=bet == "buy")
    cost = table["buy"]["cost"] if bet == "buy" else 1
    law = {Fraction(pay) / cost: chance for pay, chance in law.items()}
    price = housemath.price(game_of(table), bet)
    mean, square = (sum(pay**k * chance for pay, chance in law.items()) for k in (1, 2))
    assert "measured" not in {price.rtp.how, price.sd.how, price.hit_rate.how}
    assert price.rtp.value == pytest.approx(mean, rel=1e-9, abs=1e-9)
    assert price.sd.value**2 == pytest.approx(square - mean**2, rel=1e-8, abs=1e-7)
    assert price.hit_rate.value == pytest.approx(1 - law.get(0, 0), abs=1e-10)
    assert (Fraction(price.max_win), price.max_win_how) == (max(law), "exact")
    most_often = price.max_win_chance.value if price.max_win_chance else 0
    assert most_often == pytest.approx(law[max(law)], rel=1e-9, abs=2e-12)
    found = {name: prize.hits.value for name, prize in price.prizes.items() if prize.hits.value}
    assert found == pytest.approx(dict(hits), rel=1e-9)
    parts = [part.value for part in vars(price.parts).values() if part]
    assert sum(parts) == pytest.approx(mean, rel=1e-9, abs=1e-9)
    listed = housemath.payouts(game_of(table), bet)
    if listed.how != "measured":
        chances = {
            Fraction(it.pay) / cost: it.weight / listed.total_weight for it in listed.payouts
        }
        assert max(abs(chances.get(pay, 0) - law.get(pay, 0)) for pay in {*law, *chances}) < 1e-9
    return law


def check_played_rounds(table, bet, law):
    """The rule pays only what brute force allows, compiled or not, and as much on average."""
    game = game_of(table).for_bet(bet)
    results = CompiledGame.of(game, (), server="s", client="c").results(0, 20_000).tolist()
    seen = {game.bet().pays(result): n for result, n in Counter(results).items()}
    assert seen.keys() <= law.keys()
    for pay, chance in law.items():
        expected = len(results) * chance
        assert abs(seen.get(pay, 0) - expected) < 6 * math.sqrt(expected) + 4
    for nonce, result in enumerate(results[:8]):
        played = game.play(game.stream(Seeds("s", "c", nonce)))
        outcome = game.outcome_of(played)
        wins = [Fraction(win["pay"]) for spin in outcome["spins"] for win in spin["wins"]]
        assert played.result == result
        assert Fraction(outcome["pay"]) == min(sum(wins), table.get("cap", math.inf))
        assert game.outcome.picture(outcome)


def check_machine(seed):
    table = random_table(seed)
    try:
        for bet in ["spin", "buy"][: 1 + ("buy" in table)]:
            check_played_rounds(table, bet, check_figures(table, bet))
    except RecursionError:
        with pytest.raises(housemath.InputError, match=r"\[cascade\] never ends"):
            housemath.price(game_of(table), bet)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_machine_agrees_with_brute_force(seed):
    check_machine(seed)


@pytest.mark.parametrize("seed", SEEDS[:30])
def test_a_scan_of_every_stop_agrees_too_where_the_reels_are_independent(seed, monkeypatch):
    monkeypatch.setattr(spins, "has_independent_reels", lambda mode: False)
    check_machine(seed)


@pytest.mark.parametrize("least", [4, 5, 7, 8, 9])
@pytest.mark.parametrize("kind", ["anywhere", "clusters"])
def test_large_counts_agree_with_brute_force(kind, least):
    strips = [list("AAAABW"), list("AAABBBW"), list("ABAAA"), list("BBBAAA")]
    table = {"reels": 4, "rows": 3, kind: True, "strips": strips, "wilds": {"W": {}}}
    table["pays"] = {"A": {str(least): 2, "11": 9}, "B": {str(least + 1): 5}}
    check_played_rounds(table, "spin", check_figures(table, "spin"))


def test_the_random_machines_use_every_key():
    text = repr([random_table(seed) for seed in SEEDS])
    keys = (
        "lines ways anywhere clusters coins both any scattered groups except alone expands reel "
        "sticky sum product per_reel symbols multipliers stacks P draws variants spins limit "
        "cascade each hold_and_spin buy cap weights values"
    )
    assert [key for key in keys.split() if f"'{key}'" not in text] == []
