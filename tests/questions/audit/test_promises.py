"""No false accusation and no false all-clear, in any game, however the history was saved."""

import math
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest
from questions.audit.damage import DAMAGES, FORMS
from questions.audit.histories import audited, seed
from questions.audit.reference_pays import PLAYS, UNKNOWN

import housemath
from housemath._engine.scheme import ChainScheme, Seeds
from housemath._games.registry import registry

TRIES, BETS = 10, 24
CLIENT_SEEDS = ("00123", "12345", "señor año", "my seed")
WALLETS = [("EUR", 2, ["0.37", "1", "2.50", "1250"]), ("BTC", 8, ["0.00031692", "0.0123", "0.001"])]
EVERY_GAME = pytest.mark.parametrize("name", registry())


def honest_history(name, rng):
    """The seeds give each outcome, and `PLAYS` what it pays."""
    play, (currency, decimals, stakes) = PLAYS[name], rng.choice(WALLETS)
    game, client = housemath.game(name, play.settings), rng.choice(CLIENT_SEEDS)
    chained, rows, nonce = isinstance(game.scheme, ChainScheme), [], 0
    while len(rows) < BETS:
        if chained or not rows:
            server = seed(rng.randrange(10**9))
        nonce += 1
        # A game with no published draw borrows another's rule, which its seeds must not fit.
        played = game.play(game.stream(Seeds(server, client + game.unverifiable, nonce)))
        if {"split", "insure"} & set(played.actions):
            continue
        outcome, stake = game.outcome_of(played), rng.choice(stakes)
        owed = Fraction(stake) * play.pays(outcome, played.actions)
        if play.floors_money:
            owed = Fraction(math.floor(owed * 10**decimals), 10**decimals)
        rows.append(
            {
                "game": name,
                "server_seed": server,
                "commitment": "" if chained else game.scheme.commitment(server),
                "client_seed": "" if chained else client,
                "nonce": "" if chained else str(nonce),
                "bet": play.bet,
                "stake": stake,
                "outcome": str(game.outcome.text(outcome)),
                "payout": f"{Decimal(f'{float(owed):.15g}'):f}",
                "currency": currency,
                "actions": " ".join(played.actions),
                "settings": " ".join(f"{key}={value}" for key, value in play.settings.items()),
            }
        )
    return rows


def with_one_robbed(rows, rng):
    """A payout is taken away, or cut by half or a tenth. None if the history has none."""
    if not (paid := [row for row in rows if Decimal(row["payout"]) >= Decimal(row["stake"])]):
        return None
    robbed, share = rng.choice(paid), Decimal(rng.choice(["0", "0.5", "0.9"]))
    less = {"payout": f"{Decimal(robbed['payout']) * share:f}"}
    return [row | less if row is robbed else row for row in rows]


def damaged(rows, rng):
    """The file, and the names of what was done to it."""
    groups = rng.sample(list(DAMAGES), rng.choice([1, 1, 2, 3]))
    names = []
    for group in filter(groups.__contains__, DAMAGES):
        names.append(name := rng.choice(list(DAMAGES[group])))
        rows = DAMAGES[group][name](rows, rng)
    form = rng.choice(list(FORMS))
    return FORMS[form](rows), (*names, form)


def status_of(file):
    try:
        return audited(file)._status()
    except housemath.InputError:
        return 2


@EVERY_GAME
def test_an_honest_history_passes_and_pays_right_without_its_seeds_too(name):
    rows, has_pays = honest_history(name, Random(name)), PLAYS[name].pays is not UNKNOWN.pays
    whole, hidden = audited(rows), audited([row | {"server_seed": ""} for row in rows])
    assert whole.paid_right == hidden.paid_right == BETS * has_pays
    can_be_verified = has_pays and not registry()[name].unverifiable
    assert (whole._status(), hidden._status()) == (0 if can_be_verified else 3, 3)
    decided = BETS - sum(name.endswith("/rps") and row["outcome"][:4] == "rock" for row in rows)
    assert whole.evidence.bets == hidden.evidence.bets == decided * has_pays


@EVERY_GAME
def test_an_honest_history_is_never_accused_however_it_is_damaged(name):
    for attempt in range(TRIES):
        rng = Random(f"{name} {attempt}")
        file, how = damaged(honest_history(name, rng), rng)
        assert status_of(file) != 1, (attempt, how)


@EVERY_GAME
def test_a_robbed_history_never_passes_however_it_is_saved(name):
    tried = 0
    for attempt in range(TRIES):
        rng = Random(f"{name} robbed {attempt}")
        if rows := with_one_robbed(honest_history(name, rng), rng):
            file, how = damaged(rows, rng)
            assert status_of(file) != 0, (attempt, how)
            tried += 1
    assert tried
