"""Stake's keno, from its price to its audit."""

import hashlib
import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from questions.audit.histories import audited, counts

import housemath

RISKS = ["classic", "low", "medium", "high"]
SERVER, CLIENT = "a server seed", "me"
# As real bets in public archives paid at high risk, when every number hit. Fewer hits paid nothing.
REAL_PAYS = {1: "3.96", 2: "17.1", 3: "81.5"}


def drawn(rounds):
    return [
        numbers
        for _, numbers in housemath.replay(
            "stake/keno", server=SERVER, client=CLIENT, nonces=range(rounds)
        )
    ]


@pytest.mark.parametrize("spots", REAL_PAYS)
def test_the_price_of_the_tickets_seen_in_real_bets(spots):
    price = housemath.price("stake/keno", f"spots:{spots}", settings={"risk": "high"})
    all_hit = Fraction(math.perm(10, spots), math.perm(40, spots))
    assert (price.chance.exact, price.rtp.exact) == (all_hit, all_hit * Fraction(REAL_PAYS[spots]))


@pytest.mark.parametrize("risk", RISKS)
def test_every_table_returns_about_99_percent(risk):
    prices = housemath.price("stake/keno", settings={"risk": risk})
    assert prices.bets == 10
    assert all(0.9865 <= round(row.rtp, 4) <= 0.9907 for row in prices.rows)


def test_named_numbers_have_the_odds_of_their_count_and_win_on_the_real_draws():
    high = {"risk": "high"}
    named = housemath.price("stake/keno", "Numbers: 17, 4", settings=high)
    assert (named.bet, named.rtp) == (
        "numbers:4,17",
        housemath.price("stake/keno", "spots:2", settings=high).rtp,
    )
    run = housemath.simulate(
        "stake/keno", named.bet, rounds=2000, server=SERVER, client=CLIENT, settings=high
    )
    assert run.wins == sum({4, 17} <= set(numbers) for numbers in drawn(2000))


def test_streaks_sessions_and_outcomes_are_counted():
    high = {"settings": {"risk": "high"}}
    assert housemath.streak("stake/keno", "spots:1", length=2, **high).in_a_row == Fraction(9, 16)
    session = housemath.session(
        "stake/keno",
        "spots:1",
        bankroll=1,
        rounds=1,
        simulate=400,
        server=SERVER,
        client=CLIENT,
        **high,
    )
    assert session.exact.ends.broke == 0.75
    assert session.ends.broke == sum(1 not in numbers for numbers in drawn(400)) / 400
    bands = housemath.outcomes("stake/keno", "spots:1", **high).bands
    assert [band.chance for band in bands] == [0.75, 0.25]


@pytest.mark.parametrize(
    ("bet", "words"),
    [
        ("spots:11", "from 1 to 10"),
        ("numbers:0,4", "from 1 to 40"),
        ("numbers:4,4", "each once"),
        ("numbers:", "1 to 10 numbers"),
        ("numbers:1,2,3,4,5,6,7,8,9,10,11", "1 to 10 numbers"),
        ("10", "spots:10"),
    ],
)
def test_bad_tickets_are_refused(bet, words, refused):
    assert words in refused("price", "stake/keno", bet)


@pytest.fixture(scope="module")
def rows():
    """An honest history, paid without the product's own pay code."""
    rng, rows = random.Random(0), []
    for nonce, numbers in enumerate(drawn(300)):
        ticket = rng.sample(range(1, 41), rng.randint(1, 3))
        pay = Decimal(REAL_PAYS[len(ticket)]) if set(ticket) <= set(numbers) else 0
        rows.append(
            {
                "game": "stake/keno",
                "server_seed": SERVER,
                "commitment": hashlib.sha256(SERVER.encode()).hexdigest(),
                "client_seed": CLIENT,
                "nonce": nonce,
                "bet": f"numbers:{','.join(map(str, ticket))}",
                "stake": "0.50",
                "outcome": " ".join(map(str, numbers)),
                "payout": pay / 2,
                "risk": "high",
            }
        )
    return rows


@pytest.mark.parametrize("size", [40, 300])  # One by one, and in a batch.
def test_an_audit_checks_each_payout(rows, size):
    honest = audited(rows[:size])
    assert (counts(honest), honest.payouts_not_checked, honest.evidence.bets) == (
        (size, 0, 0),
        0,
        size,
    )
    wins = sum(bool(row["payout"]) for row in rows[:size])
    assert audited([row | {"payout": 0} for row in rows[:size]]).kinds["payout"] == wins > 0


@pytest.mark.parametrize(
    ("missing", "reason"), [({"risk": ""}, "--set risk"), ({"bet": "spots:2"}, "numbers:")]
)
def test_an_audit_guesses_neither_the_risk_nor_the_numbers(rows, missing, reason):
    incomplete = [row | missing for row in rows]
    result = audited(incomplete)
    assert counts(result) == (0, 0, 300) and reason in result.not_checked[0].reason
    incomplete[0]["outcome"] = rows[1]["outcome"]
    assert audited(incomplete).kinds["outcome"] == 1
