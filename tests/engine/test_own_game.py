"""A user's own game, from a file."""

from fractions import Fraction
from pathlib import Path

import pytest

import housemath
from housemath._core.limits import Limit

TEMPLATE = """from housemath import Game

def die(draws, sides):
    return 1 + draws.below(sides)

def rule(draws, settings, player):
    {body}

GAME = Game(name="mine", rule=rule, options={{"sides": 6}}, bets={{"seven": {pays}}})
"""
TWO_DICE = "return sum([die(draws, settings.sides) for _ in range(2)])"


@pytest.fixture
def write(tmp_path):
    def call(body=TWO_DICE, pays="{7: 5.5}", encoding="utf-8"):
        path = tmp_path / "mine.py"
        path.write_text(TEMPLATE.format(body=body, pays=pays), encoding=encoding, newline="\r\n")
        return path

    return call


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_priced_by_walking(write, encoding):
    assert housemath.price(write(encoding=encoding)).rtp.exact == Fraction(11, 12)
    assert housemath.price(write(), settings={"sides": 4}).chance.exact == Fraction(2, 16)


def test_simulation_plays_the_rounds_that_replay_shows(write):
    seeds = {"server": "s", "client": "c"}
    rolls = [roll for _, roll in housemath.replay(write(), nonces=range(5000), **seeds)]
    assert housemath.simulate(write(), rounds=5000, **seeds).wins == rolls.count(7)


def test_a_string_never_loads_a_file(write):
    with pytest.raises(housemath.InputError, match="Unknown game"):
        housemath.price(str(write()))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return (", "mine.py, line 7: SyntaxError"),
        ("return dye(draws)", "mine.py, line 7: NameError"),
        ("return die(draws, 0)", "mine.py, line 4: ValueError"),
        ("return 0.5", "line 6: the rule returned '0.5'"),
        ("raise SystemExit", "mine.py, line 7: SystemExit"),
    ],
)
def test_an_error_is_named_with_its_line(write, refused, body, words):
    assert words in refused("verify", write(body), "s", "c", 0)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return (die(draws, 6) + 2**40) * 2**40 // 2**62", "in Python but"),
        ("return int(open is None) + die(draws, 6)", "line 7: this cannot be compiled"),
        ("return draws.scratch(3)[5 * (draws.below(50_000) == 0)]", "line 7: IndexError"),
    ],
)
def test_a_rule_that_compiles_wrongly_is_refused(write, refused, body, words):
    assert words in refused("simulate", write(body), "--server", "s", "--client", "c")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("import random; return random.randrange(6)", "two results for the same draws"),
        ("return draws.weighted((1, 6, 3))", "running totals"),
        ("return draws.weighted((0.5, 0.8, 1.0))", "line 7: TypeError"),
        ("return draws.below(6.0)", "line 7: TypeError"),
        ("return draws.card(1) + draws.card(2)", "one shoe"),
        ("return draws.card(101)", "0 to 100 decks"),
        ("return draws.below(10**7) if draws.below(10**4) == 0 else 0", "simulate"),
    ],
)
def test_a_rule_that_would_be_counted_wrongly_is_refused(write, refused, body, words):
    assert words in refused("price", write(body))


def test_plain_weights_are_refused_in_a_real_round_too(write, refused):
    assert "running totals" in refused(
        "verify", write("return draws.weighted((1, 6, 3))"), "s", "c", 0
    )


def test_an_infinite_shoe_beside_a_real_one(write):
    path = write("return 0 * draws.card(0) + 7 * (draws.card(8) == draws.card(8))")
    assert housemath.price(path).chance.exact == Fraction(7, 415)


def test_a_changed_global_is_compiled_again():
    names = {"SIDES": 2}
    exec("def die(d): return d.below(SIDES)\ndef rule(d, s, p): return die(d)", names)
    game = housemath.Game(name="mine", rule=names["rule"], bets={"one": {1: 2}})
    assert housemath.simulate(game, rounds=1000).wins > 400
    names["SIDES"] = 1
    assert housemath.simulate(game, rounds=1000).wins == 0


def test_bad_pays_are_refused(write, refused):
    assert "whole results" in refused("price", write(pays="{'7': 5}"))
    assert "includes the stake" in refused("price", write(pays="{7: -1}"))
    assert "line 9: ZeroDivisionError" in refused("price", write(pays="lambda r: 1 / (r - 7) ** 2"))


def test_a_game_too_large_to_walk_still_simulates(write, refused):
    path = write("return 7 * (draws.unit() < 0.125)")
    assert "simulate" in refused("price", path)
    found = housemath.simulate(path, rounds="200k", server="s", client="c")
    assert found.exact is None and found.rtp.low < 5.5 / 8 < found.rtp.high


def test_a_missing_file_is_named(refused):
    assert "absent.py" in refused("price", Path("absent.py"))


def test_a_setting_may_be_named_like_a_draw():
    game = housemath.Game(
        name="mine", rule=lambda d, s, p: d.below(s.card), options={"card": 1}, bets={"all": {0: 2}}
    )
    assert housemath.simulate(game, rounds=10).wins == 10


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"rule": 3}, "must be a function"),
        ({"bets": [1, 2]}, "bets must map"),
        ({"options": {"dice": "three"}}, "options must map"),
        ({"options": {"class": 1}}, "options must map"),
    ],
)
def test_a_game_is_checked_when_it_is_made(fields, words):
    with pytest.raises(housemath.InputError, match=words):
        housemath.Game(**{"name": "coin", "rule": lambda draws, *_: draws.below(2)} | fields)


@pytest.mark.parametrize("pays", [lambda result: 2, lambda result: 2 * (result > 0)])
def test_pays_without_a_bets_name_are_refused(pays):
    game = housemath.Game(name="coin", rule=lambda draws, *_: draws.below(2), bets=pays)
    with pytest.raises(housemath.InputError, match="bets must map"):
        housemath.price(game)


def test_settings_are_a_dictionary():
    with pytest.raises(housemath.InputError, match="must be a dict"):
        housemath.game("baccarat", "decks=6")


@pytest.mark.parametrize(
    ("holder", "question"),
    [
        ("_questions.simulate.simulation", ["streak", "--length", 3]),
        ("_questions.sessions.playing", ["session", "--bankroll", 9, "--rounds", 9]),
    ],
)
def test_every_measurement_limits_its_results(write, refused, monkeypatch, holder, question):
    monkeypatch.setattr(f"housemath.{holder}.RESULTS", Limit("results", 100))
    path = write("return draws.below(2**32)")
    assert "Too many results" in refused(question[0], path, *question[1:])


def test_a_bets_name_may_have_spaces():
    game = housemath.Game(
        name="coin", rule=lambda draws, *_: draws.below(2), bets={"pays: 2": {1: 2}}
    )
    assert housemath.price(game, "Pays: 2").rtp == 1
    assert len(housemath.outcomes(game).bands) == 2
