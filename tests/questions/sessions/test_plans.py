"""Auto-bet settings, bonuses and users' own plans, against a slow walk of every path."""

import math
import random
from collections import Counter
from fractions import Fraction
from random import randint

import pytest
from hypothesis import given, settings, strategies as st

from housemath import InputError, Plan, game, replay, session
from housemath._engine.chances import law_of

F = Fraction
SEEDS = {"server": "a server seed", "client": "plans"}
ENDS = ("goal", "wagered", "stop_loss", "broke", "time", "short")
CHANGES = {
    "reset": lambda stake, base: base,
    "keep": lambda stake, base: stake,
    "x3": lambda stake, base: 3 * stake,
    "+12%": lambda stake, base: stake * F("1.12"),
    "-10%": lambda stake, base: stake * F("0.9"),
    "+2": lambda stake, base: stake + 2 * base,
}
BETS = [("roulette", "red"), ("roulette", "dozen:1"), ("baccarat", "banker"), ("limbo", "1.37")]


def auto_bet_terms(rounds):
    def maybe(*values):
        return st.sampled_from([None, *values])

    changes = st.sampled_from(list(CHANGES))
    return st.fixed_dictionaries(
        {
            "on_loss": changes,
            "on_win": changes,
            "reset_after": maybe(2, 3),
            "bankroll": st.sampled_from([4, 9, 30]),
            "base": st.sampled_from([1, F("0.75")]),
            "goal": maybe(33, 40),
            "stop_loss": maybe(3, F("7.5")),
            "wager": maybe(5, 20),
            "rakeback": maybe(F("0.01")),
            "rounds": st.just(rounds),
        }
    )


def end_of(terms, balance, wagered, played, placed):
    holds = (
        terms["goal"] and balance >= terms["goal"],
        terms["wager"] and wagered >= terms["wager"],
        terms["stop_loss"] and terms["bankroll"] - balance >= terms["stop_loss"],
        balance == 0,
        played == terms["rounds"],
        placed > balance,
    )
    return next((end for end, held in zip(ENDS, holds, strict=True) if held), None)


def every_path(bet, cases, terms):
    """(chance, end, balance, wagered) of each path, in exact fractions."""
    base = terms["base"]

    def paths_from(chance, balance, wagered, played, stake, losses):
        placed = F(math.floor(stake * 100), 100)
        if end := end_of(terms, balance, wagered, played, placed):
            yield chance, end, balance, wagered
            return
        for result, share in cases:
            gain, later = bet.payout(result, placed) - placed, (stake, losses)
            if gain > 0:
                later = CHANGES[terms["on_win"]](stake, base), 0
            elif gain < 0 and losses + 1 == terms["reset_after"]:
                later = base, 0
            elif gain < 0:
                later = CHANGES[terms["on_loss"]](stake, base), losses + 1
            after = balance + gain + placed * (terms["rakeback"] or 0)
            yield from paths_from(chance * share, after, wagered + placed, played + 1, *later)

    return list(paths_from(F(1), F(terms["bankroll"]), F(0), 0, F(base), 0))


def cases_by_pay(name, text):
    bet, chances, examples = game(name).bet(text), Counter(), {}
    for result, chance in bet.cases(law_of(game(name), bet)):
        chances[examples.setdefault(bet.pays(result), result)] += chance
    return bet, list(chances.items())


@settings(max_examples=60)
@given(st.sampled_from(BETS), auto_bet_terms(rounds=6))
def test_auto_bet_is_counted_as_every_path_adds_up(bet, terms):
    paths, answer = every_path(*cases_by_pay(*bet), terms), session(*bet, **terms)
    assert answer.sessions is None
    for end in ENDS:
        expected = sum(chance for chance, ended, *_ in paths if ended == end)
        assert getattr(answer.ends, end).value == pytest.approx(float(expected), abs=1e-12)
    means = [float(sum(path[0] * path[place] for path in paths)) for place in (2, 3)]
    assert [answer.mean_balance.value, answer.mean_wagered.value] == pytest.approx(means)


def assert_agree(answer):
    """Within 2.5 intervals of 95%, which a correct figure misses once in a million."""
    pairs = [(getattr(answer.ends, end), getattr(answer.exact.ends, end)) for end in ENDS]
    for measured, counted in [*pairs, (answer.mean_rounds, answer.exact.mean_rounds)]:
        assert abs(measured - counted) <= 1.25 * (measured.high - measured.low) + 1e-9


@settings(max_examples=25)
@given(st.sampled_from(BETS), auto_bet_terms(rounds=14))
def test_random_auto_bets_are_counted_and_simulated_alike(bet, terms):
    assert_agree(session(*bet, **terms, simulate=4000, **SEEDS))


def machine(last, memory):
    """A state machine, whose settings give each move's next state, stake and bet."""
    move = 3 * (2 * memory[0] + last.won)
    memory[0] = int(last.settings[move])
    return last.settings[move + 1] * last.base, int(last.settings[move + 2])


MOVE = st.tuples(st.integers(0, 2), st.sampled_from([1, 2, 0.5, 3.333, 0]), st.integers(0, 2))


@settings(max_examples=3)
@given(st.lists(MOVE, min_size=6, max_size=6, unique=True))
def test_random_own_plans_are_counted_and_simulated_alike(moves):
    numbers, bets = [each for move in moves for each in move], ["red", "dozen:2", "black"]
    plan = Plan(name="random", rule=machine, memory=1, settings=numbers, bets=bets)
    answer = session("roulette", plan=plan, bankroll=12, goal=20, rounds=25, simulate=8000, **SEEDS)
    assert_agree(answer)
    assert answer.exact.mean_loss.value == pytest.approx(answer.exact.mean_wagered.value / 37)


def by_name(last, memory):
    return last.base if last.won or last.streak % 3 == 0 else 2 * last.stake


def by_place(last, memory):
    stake, _, won, _, _, run = last[:6]
    return 1.0 if won or run % 3 == 0 else 2 * stake


@pytest.mark.parametrize("rule", [by_name, by_place])
def test_a_plan_that_reads_the_streak_matches_the_same_settings(rule):
    terms = {"bankroll": 30, "goal": 40, "rounds": 40}
    own = session("roulette", "red", plan=Plan(name="own", rule=rule), **terms)
    site = session("roulette", "red", on_loss="x2", reset_after=3, **terms)
    assert own.ends.goal.value == pytest.approx(site.ends.goal.value, abs=1e-12)


def test_a_bonus_is_a_bankroll_with_a_wagering_target(cli):
    # Two chips to wager three times: LL and WLLL, LWLL lose them before six spins are made.
    answer, p, q = session("roulette", "red", bonus=2, times="3x"), F(18, 37), F(19, 37)
    assert answer.ends.wagered.value == pytest.approx(float(1 - q**2 - 2 * p * q**3))
    assert answer.worth.value == pytest.approx(2 - answer.mean_wagered.value / 37)
    words = " ".join(cli("session", "roulette", "red", "--bonus", 2, "--times", 3).out.split())
    assert "is cleared" in words and "no plan beats it" in words


def test_a_stake_that_can_shrink_to_nothing_needs_a_last_round():
    terms = {"on_loss": "-10%", "bonus": 3, "times": 2}
    with pytest.raises(InputError, match="never ends"):
        session("roulette", "red", **terms, on_win="keep")
    # Five stakes of at most 1 cannot reach the 6 that must be wagered.
    ends = session("roulette", "red", **terms, on_win="keep", rounds=5).ends
    assert ends.wagered == 0 < ends.time and ends.time + ends.short == pytest.approx(1)


def test_a_replay_stakes_on_the_rounds_that_the_seeds_give():
    seeds = SEEDS["server"], SEEDS["client"]
    answer = session("roulette", "red", plan="martingale", bankroll=10**4, rounds=30, replay=seeds)
    bet, balance, stake = game("roulette").bet("red"), 10**4, 1
    spins = replay("roulette", **SEEDS, nonces=range(30))
    for row, (nonce, pocket) in zip(answer.rows, spins, strict=True):
        balance += stake * bet.net(pocket)
        assert (row.nonce, row.stake, row.balance) == (nonce, stake, balance)
        stake = 1 if bet.net(pocket) > 0 else 2 * stake
    assert (answer.end, answer.balance) == ("time", balance)


def plan_file(folder, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    start = "from housemath import Plan\ndef rule(last, memory):\n"
    (path := folder / "mine.py").write_text(f'{start}{body}PLAN = Plan(name="mine", rule=rule)\n')
    return path


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("return last.base / memory[0]", "ZeroDivisionError"),
        ("return float(memory[8])", "IndexError"),
        ("return -last.stake", "A stake is a number above 0"),
        ("while last.lost: memory[0] += 1", "has not ended after 1,000,000 turns"),
        ("return None", "returned 'None'"),
    ],
)
def test_a_plans_fault_is_named_with_its_line(tmp_path, refused, fault, cause):
    path = plan_file(tmp_path, "if last.streak == -3:", f"    {fault}", "return last.base")
    message = refused("session", "roulette", "red", "--plan", path, "--bankroll", 9, "--rounds", 9)
    assert "mine.py, line 4" in message and cause in " ".join(message.split())


@pytest.mark.parametrize("draw", [lambda: random.choice((1, 2)), lambda: randint(1, 2)])
def test_a_rule_that_draws_random_numbers_is_not_counted(draw):
    plan = Plan(name="coin", rule=lambda last, _: last.base * draw())
    with pytest.raises(InputError, match="draws random numbers"):
        session("roulette", "red", plan=plan, bankroll=9, rounds=9)


def test_only_a_path_loads_a_plans_file(tmp_path):
    path = plan_file(tmp_path, "return 0")
    with pytest.raises(InputError, match="only a Path"):
        session("roulette", "red", plan=str(path), bankroll=9, rounds=9)
    assert session("roulette", "red", plan=path, bankroll=9, rounds=9).ends.stopped == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--bankroll 9 --on-loss x2 --plan flat", "Leave out --plan"),
        ("--bankroll 9 --on-loss 12", "a share like +12%"),
        ("--bankroll 9 --on-win=-100%", "must stay above 0"),
        ("--bankroll 9 --on-loss x2 --base 0.001", "--decimals 8"),
        ("--bonus 9", "--times 40"),
        ("--bonus 9 --times 2 --goal 20", "Leave out --goal"),
        ("--bankroll 9 --plan all --replay a b", "one plan once"),
        ("--stop-loss 3", "--bankroll 100"),
    ],
)
def test_bad_terms_are_named(refused, options, cause):
    message = refused("session", "roulette", "red", "--rounds", 9, *options.split())
    assert cause in " ".join(message.split())
