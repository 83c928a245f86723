"""The six staking plans and the rules that end a session, shared by counting and simulation.

Money is a whole number of small units (see `SessionTerms.scale`). A plan remembers
`plan_state[head:tail]`. That is Labouchere's line, and otherwise a single number: Fibonacci's
index into its sequence, or the next stake. Numba compiles these functions, so none allocates.
"""

from typing import Any, NamedTuple

from housemath._engine.rounding import round_down

PLANS = ("flat", "martingale", "dalembert", "fibonacci", "paroli", "labouchere")
FLAT, MARTINGALE, DALEMBERT, FIBONACCI, PAROLI, LABOUCHERE = range(6)
GOAL, BROKE, SHORT, TIME, PLAYING = range(5)  # The four ways to end, and "not ended".
CEILING = 2**60  # No balance may reach this, so it also stands for no goal and no table maximum.


class SessionRules(NamedTuple):
    plan: int
    bankroll: int
    base: int
    goal: int
    table_max: int
    all_in: bool
    payout_unit: int  # A payout is rounded down to a multiple of this.
    sequence: Any  # Labouchere's first line, or Fibonacci's terms.


def fibonacci_terms(base: int, table_max: int) -> list[int]:
    """Fibonacci's stakes, up to the first at or over the table maximum.

    >>> fibonacci_terms(1, 7)
    [1, 1, 2, 3, 5, 8]
    """
    terms = [base]
    while terms[-1] < table_max:
        terms.append(sum(terms[-2:]))
    return terms


def start_plan(rules: SessionRules, plan_state: Any) -> tuple[int, int]:
    """Write the plan's first state, and return its head and tail."""
    if rules.plan != LABOUCHERE:
        plan_state[0] = 0 if rules.plan == FIBONACCI else rules.base
        return 0, 1
    for i in range(len(rules.sequence)):
        plan_state[i] = rules.sequence[i]
    return 0, len(rules.sequence)


def end_at(rules: SessionRules, balance: int) -> int:
    """GOAL, BROKE or PLAYING. After these, a caller checks for TIME and then for SHORT."""
    if balance >= rules.goal:
        return GOAL
    return BROKE if balance == 0 else PLAYING


def next_stake(rules: SessionRules, plan_state: Any, head: int, tail: int, balance: int) -> int:
    """The stake that is placed, or 0 where the session ends SHORT."""
    wanted: int = plan_state[head]
    if rules.plan == FIBONACCI:
        wanted = rules.sequence[wanted]
    elif tail - head > 1:  # Labouchere stakes the sum of both ends of its line.
        wanted += plan_state[tail - 1]
    stake = min(wanted, rules.table_max)
    if stake <= balance:
        return stake
    return balance if rules.all_in else 0


def update_plan(
    rules: SessionRules, plan_state: Any, head: int, tail: int, stake: int, gain: int
) -> tuple[int, int]:
    """Change the plan's state after a round, and return its new head and tail."""
    if gain == 0 or rules.plan == FLAT:
        return head, tail
    won, base, before = gain > 0, rules.base, plan_state[head]
    if rules.plan == MARTINGALE:
        plan_state[head] = base if won else 2 * stake
    elif rules.plan == DALEMBERT:
        plan_state[head] = max(stake - base, base) if won else stake + base
    elif rules.plan == FIBONACCI:
        plan_state[head] = max(before - 2, 0) if won else min(before + 1, len(rules.sequence) - 1)
    elif rules.plan == PAROLI:
        plan_state[head] = 2 * before if won and before < 4 * base else base
    elif won:  # Labouchere strikes out both ends after a win, and appends the stake after a loss.
        return (head + 1, tail - 1) if tail - head > 2 else start_plan(rules, plan_state)
    else:
        plan_state[tail] = stake
        return head, tail + 1
    return head, tail


def multiply(stake: int, ratios: Any, row: int) -> int:
    """A stake times a row of `mixed_numbers`, rounded down. An overflow gives the CEILING."""
    whole, numerator, denominator = ratios[row, 0], ratios[row, 1], ratios[row, 2]
    if float(stake) * whole >= CEILING:
        return CEILING
    product: int = stake * whole
    if numerator:  # The stake is divided first, so that no product overflows.
        product += stake // denominator * numerator + stake % denominator * numerator // denominator
    return product


def payout(rules: SessionRules, stake: int, pays: Any, row: int) -> int:
    """`Bet.payout` in whole units, for the pay in that row."""
    owed, unit = multiply(stake, pays, row), rules.payout_unit
    return round_down(owed, unit) if unit > 1 and owed < CEILING else owed
