"""What every registered game must do. Registering a game enrols it here."""

import hashlib
import json
import math
from collections import Counter

import pytest

import housemath
from housemath._engine.compiled.game import Dealer
from housemath._engine.scheme import Chained, Seeds
from housemath._games.registry import registry

SERVER, CLIENT = "5047c46cb2283510e45ba4fc89b0578e8ab38eb965312e743d88f51e2bac0d9a", "me"


def every(condition=lambda game: True):
    games = [game for game in registry().values() if condition(game)]
    return pytest.mark.parametrize("game", games, ids=lambda game: game.name)


def chained(game):
    return isinstance(game.scheme, Chained)


def seeds_of(game, nonce):
    """What `verify` takes. A crash game has a hash for each round instead of a nonce."""
    if chained(game):
        return {"server": hashlib.sha256(b"%d" % nonce).hexdigest()}
    return {"server": SERVER, "client": CLIENT, "nonce": nonce}


def play(game, nonce):
    return game.play(game.stream(Seeds(seeds_of(game, nonce)["server"], CLIENT, nonce)))


def dealer(game):
    return Dealer.of(game, game.chart(game) if game.chart else (), server=SERVER, client=CLIENT)


@every()
def test_it_is_described(game):
    assert game.about and game.evidence and game.formula


@every()
def test_each_setting_reads_its_default_and_refuses_nonsense(game):
    assert game.set(game.chosen).chosen == game.chosen
    for key in game.chosen:
        with pytest.raises(housemath.InputError, match=key):
            game.set({key: "no such value"})


@every()
@pytest.mark.parametrize("nonce", range(3))
def test_its_outcome_verifies_as_text_and_as_json(game, nonce):
    seeds = seeds_of(game, nonce)
    found = housemath.verify(game, **seeds, explain=True)
    for claim in (found.outcome, game.outcome.text(found.outcome)):
        assert housemath.verify(game, **seeds, claimed=claim).outcome_matches
    assert json.loads(json.dumps(found.to_dict()))["outcome"] == found.outcome
    assert found.steps[-1].text in str(found)


@every()
def test_another_rounds_outcome_is_a_mismatch(game):
    outcomes = (game.outcome_of(play(game, nonce)) for nonce in range(50))
    true = next(outcomes)
    other = next(outcome for outcome in outcomes if outcome != true)
    with pytest.raises(housemath.Mismatch):
        housemath.verify(game, **seeds_of(game, 0), claimed=other)


@every(lambda game: (game.bets or game.law) and not chained(game))
def test_compiled_rounds_equal_interpreted_ones(game):
    nonces = range(1500)
    assert dealer(game).results(0, len(nonces)).tolist() == [play(game, n).result for n in nonces]


@every(lambda game: game.law)
def test_its_law_totals_one_and_fits_real_rounds(game):
    law, rounds = game.law(game.settings), 10_000 if chained(game) else 200_000
    assert (law.below(law.low), law.below(law.high + 1)) == (0, 1)
    if chained(game):
        seen = Counter(play(game, nonce).result for nonce in range(rounds))
    else:
        seen = Counter(dealer(game).results(0, rounds).tolist())
    below, gap = 0, 0
    for result in sorted(seen):
        below += seen[result]
        gap = max(gap, abs(below / rounds - law.below(result + 1)))
    # Dvoretzky-Kiefer-Wolfowitz: a right law fails this once in 10,000 seeds.
    assert gap < math.sqrt(math.log(20_000) / (2 * rounds))


@every(lambda game: game.bets)
def test_its_bets_round_trip(game):
    texts = [bet.text for bet in game.book.every()]
    assert len(set(texts)) == len(texts)
    for text in [game.book.usual, *texts[:: 1 + len(texts) // 300]]:
        assert game.bet(text).text == text


@every(lambda game: game.bets)
def test_its_price_agrees_with_simulation(game):
    bet = game.book.usual
    counted = housemath.price(game, bet).rtp.value
    measured = housemath.simulate(game, bet, rounds="400k", server=SERVER, client=CLIENT).rtp
    assert abs(measured.value - counted) < measured.high - measured.low
