"""Counted and simulated sessions against a slow reference, written from the manual alone."""

import math
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

from housemath import Game, game, session
from housemath._core.limits import Limit
from housemath._engine.bets import BetMenu
from housemath._engine.chances import law_of
from housemath._engine.players import ChartPlayer
from housemath._engine.sampling import chart_of
from housemath._engine.scheme import Seeds
from housemath._games.blackjack.rule import ACTIONS
from housemath._questions.sessions import counting

PLANS = ["flat", "martingale", "dalembert", "fibonacci", "paroli", "labouchere"]
SEEDS = {"server": "a server seed", "client": "paths"}
F = Fraction


def planned_stake(terms, history):
    """The plan's next stake, from the stakes placed and whether each won. Pushes are left out."""
    plan, base, most = terms["plan"], terms["base"], terms["table_max"]
    first = [base * entry for entry in terms.get("line", ())]
    stake, line, terms_so_far, wins = base, first, [base], 0
    for placed, won in history:
        wins = wins + 1 if won else 0
        if plan == "martingale":
            stake = base if won else 2 * placed
        elif plan == "dalembert":
            stake = max(base, placed - base) if won else placed + base
        elif plan == "paroli":
            stake = base * 2 ** (wins % 3)
        elif plan == "labouchere":
            line = (line[1:-1] or first) if won else [*line, placed]
        elif plan == "fibonacci":
            if won:
                terms_so_far = terms_so_far[:-2] or [base]
            elif not most or terms_so_far[-1] < most:
                terms_so_far = [*terms_so_far, sum(terms_so_far[-2:])]
            stake = terms_so_far[-1]
    if plan == "labouchere":
        stake = line[0] + (line[-1] if len(line) > 1 else 0)
    return min(stake, most or stake)


def decide(terms, balance, played, history):
    """How the session ends now, or else the stake."""
    if terms["goal"] and balance >= terms["goal"]:
        return "goal"
    if balance == 0:
        return "broke"
    if played == terms["rounds"]:
        return "time"
    stake = planned_stake(terms, history)
    return "short" if stake > balance and terms["short"] == "stop" else min(stake, balance)


def every_path(bet, cases, terms):
    """(chance, end, balance, wagered, rounds) of each path."""

    def paths_from(chance, balance, wagered, played, history):
        stake = decide(terms, balance, played, history)
        if isinstance(stake, str):
            yield chance, stake, balance, wagered, played
            return
        for result, share in cases:
            gain = bet.payout(result, stake) - stake
            later = [*history, (stake, gain > 0)] if gain else history
            yield from paths_from(
                chance * share, balance + gain, wagered + stake, played + 1, later
            )

    return list(paths_from(F(1), terms["bankroll"], 0, 0, []))


def sessions_in_order(rules, terms, sessions, settle):
    """The same, for sessions that follow each other along the real stream."""
    nonce = 0
    for _ in range(sessions):
        balance, wagered, played, history = terms["bankroll"], 0, 0, []
        while not isinstance(stake := decide(terms, balance, played, history), str):
            gain = settle(rules.stream(Seeds(**SEEDS, nonce=nonce)), stake, balance)
            history += [(stake, gain > 0)] if gain else []
            balance, wagered, played, nonce = balance + gain, wagered + stake, played + 1, nonce + 1
            assert balance >= 0
        yield F(1, sessions), stake, balance, wagered, played


def assert_agrees(answer, paths):
    def near(value):
        return pytest.approx(float(value), rel=1e-9, abs=1e-9)

    for end in ("goal", "broke", "short", "time"):
        assert getattr(answer.ends, end).value == near(sum(p[0] for p in paths if p[1] == end))
    for column, key in enumerate(("mean_balance", "mean_wagered", "mean_rounds"), 2):
        assert getattr(answer, key).value == near(sum(p[0] * p[column] for p in paths))
    assert answer.ahead.value == near(sum(p[0] for p in paths if p[2] > answer.bankroll))
    if not any("is cut" in note for note in answer.notes):
        finals = Counter()
        for chance, _, balance, *_ in paths:
            finals[balance] += chance
        listed = {band.balance: band.chance.value for band in answer.distribution}
        assert listed == {balance: near(chance) for balance, chance in finals.items()}
        middle = answer.percentiles[50]
        below = sum(chance for balance, chance in finals.items() if balance < middle)
        assert below < F(1, 2) <= below + finals[middle]


def amounts(least, most):
    return st.integers(least, most).map(F) | st.integers(4 * least, 4 * most).map(lambda n: F(n, 4))


@st.composite
def some_terms(draw, rounds):
    terms = {
        "plan": draw(st.sampled_from(PLANS)),
        "bankroll": draw(amounts(1, 30)),
        "base": draw(st.sampled_from([F(1), F(1), F(2), F(37, 100)])),
        "goal": draw(st.none() | amounts(5, 50)),
        "table_max": draw(st.none() | amounts(1, 9)),
        "short": draw(st.sampled_from(["stop", "all-in"])),
        "rounds": draw(rounds),
    }
    if terms["plan"] == "labouchere":
        terms["line"] = draw(st.lists(st.integers(1, 4), min_size=1, max_size=5))
    return terms


PARTIAL = Game(
    name="partial",
    rule=lambda draws, settings, player: draws.below(5),
    bets={"spin": {0: "1/2", 1: 1, 2: "10/3"}},
)
BETS = [
    ("roulette", "red"),
    ("roulette", "dozen:2"),
    ("baccarat", "banker"),
    ("limbo", "1.23"),
    ("limbo", "1.01"),
    ("dice", "under:47"),
    (PARTIAL, "spin"),
]


@cache
def with_cached_law(name):
    """The game, with its law counted once for all examples."""
    rules = game(name)
    law = rules.law and law_of(rules)
    return replace(rules, law=law and (lambda _: law))


@settings(max_examples=150)
@given(st.sampled_from(BETS), some_terms(st.integers(1, 8)))
def test_the_count_is_the_sum_over_every_path(wager, terms):
    rules = with_cached_law(wager[0])
    bet, by_pay = rules.bet(wager[1]), {}
    for result, chance in bet.cases(law_of(rules)):
        by_pay[bet.pays(result)] = result, by_pay.get(bet.pays(result), (0, 0))[1] + chance
    terms["rounds"] = min(terms["rounds"], int(math.log(400, len(by_pay))))
    answer = session(rules, wager[1], **terms)
    assert answer.mean_balance.how == "computed"
    assert_agrees(answer, every_path(bet, list(by_pay.values()), terms))


@settings(max_examples=50)
@given(st.sampled_from([*BETS, ("slots/orchard", None)]), some_terms(st.integers(1, 40)))
def test_simulated_sessions_are_the_real_rounds_in_order(wager, terms):
    rules = with_cached_law(wager[0])
    bet = rules.bet(wager[1])

    def settle(draws, stake, balance):
        return bet.payout(rules.play(draws).result, stake) - stake

    answer = session(rules, wager[1], **terms, simulate=12, **SEEDS)
    assert answer.mean_balance.how == "measured"
    assert_agrees(answer, list(sessions_in_order(rules, terms, 12, settle)))


class ChipCountingPlayer:
    """Counts the chips in hand before each double or split."""

    def __init__(self, chart, stake, balance):
        self.chart, self.stake = ChartPlayer(chart), stake
        self.left, self.denied = balance - stake, False

    def choose(self, situation, allowed):
        action = self.chart.choose(situation, allowed)
        while ACTIONS[action] in ("double", "split") and self.left < self.stake:
            allowed, self.denied = allowed & ~(1 << action), True
            action = self.chart.choose(situation, allowed)
        if ACTIONS[action] in ("double", "split"):
            self.left -= self.stake
        return action


@pytest.mark.parametrize(("plan", "short"), [("flat", "stop"), ("martingale", "all-in")])
def test_blackjack_never_puts_up_more_than_the_balance(plan, short):
    rules = game("blackjack", {"surrender": "late"})
    bet, chart, denied, added = rules.bet(), chart_of(rules), [], []
    terms = {"plan": plan, "short": short, "bankroll": F(3), "base": F(1), "rounds": 12}
    terms |= {"goal": None, "table_max": None}

    def settle(draws, stake, balance):
        result = rules.rule(
            draws, rules.settings, player := ChipCountingPlayer(chart, stake, balance)
        )
        assert stake * bet.staked(result) <= balance
        denied.append(player.denied)
        added.append(stake * (bet.staked(result) - 1))
        return stake * bet.net(result)

    paths, uncovered = [], 0
    for path in sessions_in_order(rules, terms, 300, settle):
        paths.append(path)
        uncovered += any(denied)
        denied.clear()
    answer = session(rules, **terms, simulate=300, **SEEDS)
    assert_agrees(answer, paths)
    assert answer.uncovered.value == uncovered / 300 > 0.05
    assert answer.mean_added.value == pytest.approx(sum(added) / 300)
    assert "cannot cover is not allowed" in " ".join(str(answer).split())


def test_a_stake_that_must_grow_past_the_balance_is_refused():
    greedy = replace(PARTIAL.bet(), staked=lambda result: F(3))
    with pytest.raises(ValueError, match="more than the balance"):
        session(replace(PARTIAL, bets=lambda _: BetMenu([greedy])), bankroll=2, rounds=5)


@settings(max_examples=100)
@given(st.sampled_from(BETS), some_terms(st.integers(1, 60)))
def test_the_lattice_agrees_with_the_graph(wager, terms):
    rules = with_cached_law(wager[0])
    terms["rounds"] = min(terms["rounds"], 8 if terms["plan"] == "labouchere" else 60)
    terms["short"] = "stop"
    graph = session(rules, wager[1], **terms)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_SMALL_STATES", 1)
        lattice = session(rules, wager[1], **terms)
    for key in ("ahead", "mean_balance", "mean_wagered", "mean_rounds"):
        assert getattr(lattice, key).value == pytest.approx(getattr(graph, key).value, abs=1e-9)
    for end, chance in vars(graph.ends).items():
        assert getattr(lattice.ends, end).value == pytest.approx(chance.value, abs=1e-12)
    assert (lattice.percentiles, lattice._history) == (graph.percentiles, graph._history)


def test_a_long_martingale_on_banker_is_counted_without_a_large_graph(monkeypatch):
    monkeypatch.setattr(counting, "STATES", Limit("states", 1))
    answer = session(
        with_cached_law("baccarat"), "banker", plan="martingale", bankroll=1000, rounds=1000
    )
    assert answer.mean_loss.how == "computed"
    assert answer.mean_loss.value == pytest.approx(answer.expected_loss.value, rel=1e-9)
