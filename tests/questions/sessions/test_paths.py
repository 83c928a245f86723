"""Counted and simulated sessions against a slow player, written from the manual's table alone."""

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


def wanted(terms, history):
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
    stake = wanted(terms, history)
    return "short" if stake > balance and terms["short"] == "stop" else min(stake, balance)


def every_path(bet, cases, terms):
    """(chance, end, balance, wagered, rounds) of each path."""

    def onward(chance, balance, wagered, played, history):
        stake = decide(terms, balance, played, history)
        if isinstance(stake, str):
            yield chance, stake, balance, wagered, played
            return
        for result, share in cases:
            gain = bet.payout(result, stake) - stake
            later = [*history, (stake, gain > 0)] if gain else history
            yield from onward(chance * share, balance + gain, wagered + stake, played + 1, later)

    return list(onward(F(1), terms["bankroll"], 0, 0, []))


def one_after_another(rules, terms, sessions, settle):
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


def assert_agrees(found, paths):
    def near(value):
        return pytest.approx(float(value), rel=1e-9, abs=1e-9)

    for end in ("goal", "broke", "short", "time"):
        assert getattr(found.ends, end).value == near(sum(p[0] for p in paths if p[1] == end))
    for column, key in enumerate(("mean_balance", "mean_wagered", "mean_rounds"), 2):
        assert getattr(found, key).value == near(sum(p[0] * p[column] for p in paths))
    assert found.ahead.value == near(sum(p[0] for p in paths if p[2] > found.bankroll))
    if not any("is cut" in note for note in found.notes):
        finals = Counter()
        for chance, _, balance, *_ in paths:
            finals[balance] += chance
        listed = {band.balance: band.chance.value for band in found.distribution}
        assert listed == {balance: near(chance) for balance, chance in finals.items()}
        middle = found.percentiles[50]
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
def with_its_law(name):
    """The game, with its law counted once for all examples."""
    rules = game(name)
    law = rules.law and law_of(rules)
    return replace(rules, law=law and (lambda _: law))


@settings(max_examples=150)
@given(st.sampled_from(BETS), some_terms(st.integers(1, 8)))
def test_the_count_is_the_sum_over_every_path(wager, terms):
    rules = with_its_law(wager[0])
    bet, alike = rules.bet(wager[1]), {}
    for result, chance in bet.cases(law_of(rules)):
        alike[bet.pays(result)] = result, alike.get(bet.pays(result), (0, 0))[1] + chance
    terms["rounds"] = min(terms["rounds"], int(math.log(400, len(alike))))
    found = session(rules, wager[1], **terms)
    assert found.mean_balance.how == "computed"
    assert_agrees(found, every_path(bet, list(alike.values()), terms))


@settings(max_examples=50)
@given(st.sampled_from([*BETS, ("slots/orchard", None)]), some_terms(st.integers(1, 40)))
def test_simulated_sessions_are_the_real_rounds_in_order(wager, terms):
    rules = with_its_law(wager[0])
    bet = rules.bet(wager[1])

    def settle(draws, stake, balance):
        return bet.payout(rules.play(draws).result, stake) - stake

    found = session(rules, wager[1], **terms, simulate=12, **SEEDS)
    assert found.mean_balance.how == "measured"
    assert_agrees(found, list(one_after_another(rules, terms, 12, settle)))


class Careful:
    """Counts the chips in hand before each double or split."""

    def __init__(self, chart, stake, balance):
        self.chart, self.stake, self.left, self.denied = (
            ChartPlayer(chart),
            stake,
            balance - stake,
            0,
        )

    def choose(self, situation, allowed):
        action = self.chart.choose(situation, allowed)
        while ACTIONS[action] in ("double", "split") and self.left < self.stake:
            allowed, self.denied = allowed & ~(1 << action), 1
            action = self.chart.choose(situation, allowed)
        self.left -= self.stake * (ACTIONS[action] in ("double", "split"))
        return action


@pytest.mark.parametrize(("plan", "short"), [("flat", "stop"), ("martingale", "all-in")])
def test_blackjack_never_puts_up_more_than_the_balance(plan, short):
    rules = game("blackjack", {"surrender": "late"})
    bet, chart, denied, added = rules.bet(), chart_of(rules), [], []
    terms = {"plan": plan, "short": short, "bankroll": F(3), "base": F(1), "rounds": 12}
    terms |= {"goal": None, "table_max": None}

    def settle(draws, stake, balance):
        result = rules.rule(draws, rules.settings, player := Careful(chart, stake, balance))
        assert stake * bet.staked(result) <= balance
        denied.append(player.denied)
        added.append(stake * (bet.staked(result) - 1))
        return stake * bet.net(result)

    paths, pinched = [], 0
    for path in one_after_another(rules, terms, 300, settle):
        paths.append(path)
        pinched += any(denied)
        denied.clear()
    found = session(rules, **terms, simulate=300, **SEEDS)
    assert_agrees(found, paths)
    assert found.uncovered.value == pinched / 300 > 0.05
    assert found.mean_added.value == pytest.approx(sum(added) / 300)
    assert "cannot cover is not allowed" in " ".join(str(found).split())


def test_a_stake_that_must_grow_past_the_balance_is_refused():
    greedy = replace(PARTIAL.bet(), staked=lambda result: F(3))
    with pytest.raises(ValueError, match="more than the balance"):
        session(replace(PARTIAL, bets=lambda _: BetMenu([greedy])), bankroll=2, rounds=5)


@settings(max_examples=100)
@given(st.sampled_from(BETS), some_terms(st.integers(1, 60)))
def test_rows_of_balances_give_what_the_graph_of_states_gives(wager, terms):
    rules = with_its_law(wager[0])
    terms["rounds"] = min(terms["rounds"], 8 if terms["plan"] == "labouchere" else 60)
    terms["short"] = "stop"
    graph = session(rules, wager[1], **terms)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_FEW", 1)
        rows = session(rules, wager[1], **terms)
    for key in ("ahead", "mean_balance", "mean_wagered", "mean_rounds"):
        assert getattr(rows, key).value == pytest.approx(getattr(graph, key).value, abs=1e-9)
    for end, chance in vars(graph.ends).items():
        assert getattr(rows.ends, end).value == pytest.approx(chance.value, abs=1e-12)
    assert (rows.percentiles, rows._fan) == (graph.percentiles, graph._fan)


def test_a_long_martingale_on_banker_is_counted_without_a_large_graph(monkeypatch):
    monkeypatch.setattr(counting, "STATES", Limit("states", 1))
    found = session(
        with_its_law("baccarat"), "banker", plan="martingale", bankroll=1000, rounds=1000
    )
    assert found.mean_loss.how == "computed"
    assert found.mean_loss.value == pytest.approx(found.expected_loss.value, rel=1e-9)
