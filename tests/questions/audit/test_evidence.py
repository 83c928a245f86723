"""The e-values against their definition, and their promises against simulated players."""

import math
import random
from statistics import mean

import numpy as np
import pytest
from questions.audit.histories import audited, history, seed
from scipy import stats

import housemath
from housemath._engine.scheme import Seeds
from housemath._questions.audit.luck import chance_of_at_least, chance_of_at_most

HEADER = "game,commitment,client_seed,nonce,bet,stake,payout\n"


def audit_hidden(bets, game="betkyo/limbo"):
    """The audit of (target, stake, payout) bets whose seed is not revealed."""
    rows = (f"{game},{seed(0)},me,{n},{','.join(map(str, bet))}\n" for n, bet in enumerate(bets))
    return audited(HEADER + "".join(rows))


def limbo(rng, target, stake, rtp=0.99):
    return target, stake, stake * target * (rng.random() < rtp / target)


def by_definition(bets):
    def wins(chosen):
        return mean(
            math.prod(t if paid else (1 - t * 0.99 / x) / (1 - 0.99 / x) for x, _, paid in chosen)
            for t in (1 - 2**k / 200 for k in range(8))
        )

    def tilted(s):
        return math.prod(
            math.exp(-s * paid / stake) / (0.99 / x * math.exp(-s * x) + 1 - 0.99 / x)
            for x, stake, paid in bets
        )

    stakes = [stake for _, stake, _ in bets]
    large = [bet for n, bet in enumerate(bets) if n and bet[1] > 2 * mean(stakes[:n])]
    return wins(bets), wins(large), mean(tilted(2**-k) for k in range(12))


def test_the_values_follow_their_definition():
    rng = random.Random(1)
    bets = [limbo(rng, rng.choice([2, 3, 50]), rng.choice([1, 1, 2, 9]), 0.8) for _ in range(90)]
    evidence = audit_hidden(bets).evidence
    assert (evidence.wins, evidence.large_stakes, evidence.returns) == pytest.approx(
        by_definition(bets)
    )
    path = [mean(by_definition(bets[:count])) for count in range(1, 91)]
    assert (evidence.combined, evidence.peak) == pytest.approx((path[-1], max(path)))


def test_honest_players_who_stop_when_they_like_seldom_see_the_alarm():
    rng, alarms = random.Random(2), 0
    for _ in range(300):
        bets, stake, balance = [], 1, 0
        while len(bets) < 600 and balance > -60:  # Chases losses, and stops at the worst moment.
            bets.append(bet := limbo(rng, rng.choice([2, 2, 10]), stake))
            balance, stake = balance + bet[2] - stake, 1 if bet[2] else min(2 * stake, 8)
        alarms += audit_hidden(bets).evidence.alarm
    assert alarms <= 3


def test_a_five_percent_edge_at_x2_is_caught():
    rng = random.Random(3)
    for _ in range(3):
        result = audit_hidden([limbo(rng, 2, 1, 0.95) for _ in range(30_000)])
        assert result.evidence.alarm and "Alarm" in result.verdict[-1]
        assert result._status() == 3


def test_cheating_on_large_stakes_or_large_prizes_is_caught():
    rng = random.Random(4)
    bets = [limbo(rng, 2, *((20, 0.5) if n % 20 == 19 else (1, 0.99))) for n in range(3000)]
    evidence = audit_hidden(bets).evidence
    assert evidence.large_stakes > 300 > evidence.wins
    halved = [(x, s, paid * 0.5) for x, s, paid in (limbo(rng, 10, 1) for _ in range(9000))]
    evidence = audit_hidden(halved).evidence
    assert evidence.returns > 300 > evidence.wins


def test_rounding_on_tiny_stakes_is_not_taken_for_losing():
    rows = history(400, [("limbo", "1.50", {})], stakes=["0.01"])
    for given in (rows, [row | {"server_seed": ""} for row in rows]):
        assert audited(given).evidence.peak < 10


def test_no_alarm_says_what_could_have_been_seen():
    result = audit_hidden([(2, 1, 2 * (n % 2)) for n in range(10_000)])
    assert result.evidence.detectable_edge == pytest.approx(0.05, abs=0.003)
    assert "fair" not in str(result) and "complete history" in result.verdict[-1]
    assert audit_hidden([(100, 1, 0)] * 50).evidence.detectable_edge is None


def test_a_history_of_only_losses_has_a_finite_e_value():
    assert audit_hidden([(2, 1, 0)] * 5000).evidence.combined == pytest.approx(1e300)


def test_the_sample_passes_and_draws(tmp_path):
    result = housemath.audit(sample=True)
    result.plot(tmp_path / "sample.svg")
    assert "Balance in chips" in (tmp_path / "sample.svg").read_text(encoding="utf-8")


def test_luck_is_the_exact_chance_of_so_few_wins():
    result = audit_hidden([(2, 1, 2 * (n % 25 < 11)) for n in range(1000)])
    assert result.evidence.luck == pytest.approx(stats.binom.cdf(440, 1000, 0.495), rel=1e-9)
    assert "A run this bad or worse: 1 in 3,600. That alone raises no alarm" in result.verdict[-1]


@pytest.mark.parametrize("wins", [0, 1, 5, 30, 60, 61, 100, 149, 150])
def test_the_tails_agree_with_a_convolution(wins):
    chances, counts, law = np.array([0.001, 0.3, 0.9]), np.array([50, 50, 50]), np.ones(1)
    for chance in np.repeat(chances, counts):
        law = np.convolve(law, [1 - chance, chance])
    assert chance_of_at_most(wins, chances, counts) == pytest.approx(law[: wins + 1].sum(), 1e-8, 0)
    assert chance_of_at_least(wins, chances, counts) == pytest.approx(law[wins:].sum(), 1e-8, 0)


@pytest.mark.parametrize("game", ["blackjack", "slots/orchard", "stake/video-poker"])
def test_a_game_that_drops_its_wins_raises_the_alarm(game):
    bet = housemath.game(game).bet_menu.usual
    rows = [row | {"server_seed": ""} for row in history(600, [(game, bet, {})], stakes=["1"])]
    assert audited(rows).evidence.bets == 600 and not audited(rows).evidence.alarm
    kept = [row for n, row in enumerate(rows) if float(row["payout"]) <= 1 or n % 3 == 0]
    assert audited(kept).evidence.alarm


def test_a_players_own_mistakes_at_blackjack_raise_no_alarm():
    game, rows = (
        housemath.game("blackjack"),
        history(300, [("blackjack", "hand", {})], stakes=["1"]),
    )
    for row in rows:
        seeds = Seeds(row["server_seed"], row["client_seed"], int(row["nonce"]))
        played = game.play(game.stream(seeds), (), live=True)
        while played.allowed:  # Hits until the hand is over.
            action = "hit" if "hit" in played.allowed else "decline"
            played = game.play(game.stream(seeds), (*played.actions, action), live=True)
        row |= {"outcome": game.outcome.text(game.outcome_of(played))}
        row |= {
            "actions": " ".join(played.actions),
            "payout": float(game.bet().pays(played.result)),
        }
    revealed, hidden = audited(rows), audited([row | {"server_seed": ""} for row in rows])
    assert revealed.totals[0].loss > 150 and revealed.all_clear
    assert (revealed.evidence.bets, revealed.evidence.alarm) == (300, False)
    assert (hidden.paid_right, hidden.evidence.bets, hidden.evidence.left_out) == (
        300,
        0,
        ("blackjack",),
    )
