"""What every registered game must do, under every value of every setting.

Registering a game enrols it here, and adding an option adds its cases.
"""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest
from games.conformance import (
    check_fit,
    check_law,
    check_price,
    compiled_results,
    is_chained,
    play,
    seeds_of,
    variants,
)

import housemath
from housemath._core.language import using_language
from housemath._core.messages import translate
from housemath._engine.list_outcomes import WordList
from housemath._games.registry import registry


def every_game(condition=lambda game: True):
    games = [game for game in registry().values() if condition(game)]
    return pytest.mark.parametrize("game", games, ids=lambda game: game.name)


def every_variant(condition=lambda game: True):
    chosen = (game for game in registry().values() if condition(game))
    games = [game.set(settings) for game in chosen for settings in variants(game)]
    return pytest.mark.parametrize("game", games, ids=lambda game: game.title)


def some_bets(game, count):
    """The usual bet, and a seeded sample of the others."""
    texts = [bet.text for bet in game.bet_menu.every()]
    sample = random.Random(game.title).sample(texts, min(count, len(texts)))
    return list(dict.fromkeys([game.bet_menu.usual, *sample]))


def can_be_checked(game):
    return game.chosen.get("strategy") != "composition"  # That one needs recorded actions.


@every_game()
def test_it_is_described(game):
    assert game.about and game.evidence and (game.formula or game.unverifiable)
    assert game.pay_table is None or game.pay_table.source


@every_game()
def test_each_setting_reads_its_default_and_refuses_nonsense(game):
    assert game.set(game.chosen).chosen == game.chosen
    for key in game.chosen:
        with pytest.raises(housemath.InputError, match=key):
            game.set({key: "no such value"})


@every_game(lambda game: game.unverifiable)
def test_an_unpublished_draw_is_never_verified(game):
    with pytest.raises(housemath.InputError, match="not how its rounds are drawn"):
        housemath.verify(game, **seeds_of(game, 0))


@every_variant(lambda game: not game.unverifiable)
def test_its_outcome_verifies_as_text_and_as_json(game):
    for nonce in range(3):
        seeds = seeds_of(game, nonce)
        if not can_be_checked(game):
            seeds["actions"] = play(game.set({"strategy": "basic"}), nonce).actions
        found = housemath.verify(game, **seeds, explain=True)
        for claim in (found.outcome, game.outcome.text(found.outcome)):
            assert housemath.verify(game, **seeds, claimed=claim).outcome_matches
        assert json.loads(json.dumps(found.to_dict()))["outcome"] == found.outcome
        assert found.steps[-1].text in str(found)


@every_game(lambda game: not game.unverifiable)
def test_another_rounds_outcome_is_a_mismatch(game):
    outcomes = (game.outcome_of(play(game, nonce)) for nonce in range(50))
    true = next(outcomes)
    other = next(outcome for outcome in outcomes if outcome != true)
    with pytest.raises(housemath.Mismatch):
        housemath.verify(game, **seeds_of(game, 0), claimed=other)


@every_variant(lambda game: (game.bets or game.law) and not is_chained(game))
def test_compiled_rounds_equal_interpreted_ones(game):
    rounds = 100 if game.changed else 1500
    if can_be_checked(game):
        expected = [play(game, nonce).result for nonce in range(rounds)]
        assert compiled_results(game, rounds).tolist() == expected


@every_variant(lambda game: game.law)
def test_its_law_is_its_rules(game):
    check_law(game)


@every_variant(lambda game: game.bets)
def test_its_prices_are_its_rules(game):
    for bet in some_bets(game, 2):
        check_price(game, bet)


@every_variant(lambda game: game.bets and game.bet(game.bet_menu.usual).key)
def test_a_bets_key_groups_results_that_pay_alike(game):
    results = compiled_results(game, 30_000)
    for bet in map(game.bet, some_bets(game, 10)):
        keys = bet.key.of(results).tolist()
        for result, key in zip(results[:500].tolist(), keys, strict=False):
            assert bet.pays(result) == bet.pays(bet.key.examples[key])
        if bet.law:
            check_fit(bet.law, Counter(keys))


@every_variant(lambda game: game.actions)
def test_its_actions_cost_what_its_rule_stakes(game):
    for nonce in range(300 * can_be_checked(game)):
        played = play(game, nonce)
        assert 1 + game.cost_of(played.actions) == game.bet().staked(played.result)


@every_game(lambda game: game.bets)
def test_its_bets_round_trip(game):
    assert all(bet.key for bet in game.bet_menu.every() if bet.law), "A bet's law is of its key."
    texts = [bet.text for bet in game.bet_menu.every()]
    assert len(set(texts)) == len(texts)
    for text in [game.bet_menu.usual, *texts[:: 1 + len(texts) // 300]]:
        assert game.bet(text).text == text


@every_variant(lambda game: game.bets)
def test_a_written_outcome_pays_as_the_round_did(game):
    if not can_be_checked(game):
        game = game.set({"strategy": "basic"})
    bets = [bet for bet in map(game.bet, some_bets(game, 5)) if not bet.incomplete]
    for played in (play(game, nonce) for nonce in range(25)):
        text = game.outcome.text(game.outcome_of(played))
        for actions in (played.actions or None, None):
            read = game.recorded_result(text, actions)
            assert read is not None
            assert [bet.pays(read) for bet in bets] == [bet.pays(played.result) for bet in bets]
    assert game.recorded_result("no such outcome") is None


@every_game(lambda game: isinstance(game.outcome, WordList) and not game.unverifiable)
def test_an_outcome_in_words_verifies_as_spanish_shows_it(game):
    english = game.outcome.text(game.outcome_of(play(game, 0)))
    with using_language("es"):
        spanish = translate(english)
    assert spanish != english
    assert housemath.verify(game, **seeds_of(game, 0), claimed=spanish).outcome_matches


@every_game(lambda game: game.spelling)
def test_its_spelling_in_a_sites_file_round_trips(game):
    spelling = game.spelling
    for nonce in range(20):
        played = play(game, nonce)
        cell = spelling.write(played.shown)
        assert spelling.read(cell) == play(replace(game, rule=spelling.rule), nonce).result
        assert game.outcome.matches(spelling.outcome_in(cell), game.outcome_of(played))


@every_game(lambda game: any(option.pays_only for option in game.option_specs.values()))
def test_a_setting_for_the_pays_alone_changes_no_outcome(game):
    for settings in variants(game):
        if all(game.option_specs[name].pays_only for name in settings):
            other = game.set(settings)
            for nonce in range(20):
                assert other.outcome_of(play(other, nonce)) == game.outcome_of(play(game, nonce))
