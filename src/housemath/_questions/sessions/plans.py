"""The rules of a session and its six plans, for the counting and the simulation alike.

Money is a whole number of ticks. A plan remembers `plan_state[head:tail]`: Labouchere's line,
Fibonacci's place in its terms, or any other plan's next stake. Numba compiles these functions.
"""

from typing import Any, NamedTuple

from housemath._engine.rounding import round_down

PLANS = ("flat", "martingale", "dalembert", "fibonacci", "paroli", "labouchere")
FLAT, MARTINGALE, DALEMBERT, FIBONACCI, PAROLI, LABOUCHERE = range(6)
GOAL, BROKE, SHORT, TIME, PLAYING = range(5)
CEILING = 2**60  # No balance reaches this, so it also stands for no goal and no table maximum.


class SessionRules(NamedTuple):
    plan: int
    bankroll: int
    base: int
    goal: int
    table_max: int
    all_in: bool
    grain: int  # A payout is rounded down to a multiple of this.
    line: Any  # Labouchere's first line, or Fibonacci's terms.


def fibonacci_terms(base: int, table_max: int) -> list[int]:
    """Up to the first term at or over the table maximum.

    >>> fibonacci_terms(1, 7)
    [1, 1, 2, 3, 5, 8]
    """
    terms = [base]
    while terms[-1] < table_max:
        terms.append(sum(terms[-2:]))
    return terms


def start_plan(rules: SessionRules, plan_state: Any) -> tuple[int, int]:
    """Write the plan's first memory, and return its head and tail."""
    if rules.plan != LABOUCHERE:
        plan_state[0] = 0 if rules.plan == FIBONACCI else rules.base
        return 0, 1
    for place in range(len(rules.line)):
        plan_state[place] = rules.line[place]
    return 0, len(rules.line)


def end_at(rules: SessionRules, balance: int) -> int:
    """The ends that come before the count of rounds is looked at."""
    if balance >= rules.goal:
        return GOAL
    return BROKE if balance == 0 else PLAYING


def next_stake(rules: SessionRules, plan_state: Any, head: int, tail: int, balance: int) -> int:
    """The stake that is placed, or 0 where the session ends short."""
    wanted: int = plan_state[head]
    if rules.plan == FIBONACCI:
        wanted = rules.line[wanted]
    elif tail - head > 1:
        wanted += plan_state[tail - 1]
    stake = min(wanted, rules.table_max)
    if stake <= balance:
        return stake
    return balance if rules.all_in else 0


def update_plan(
    rules: SessionRules, plan_state: Any, head: int, tail: int, stake: int, gain: int
) -> tuple[int, int]:
    """Change the plan's memory after a round, and return its head and tail."""
    if gain == 0 or rules.plan == FLAT:
        return head, tail
    won, base = gain > 0, rules.base
    if rules.plan == MARTINGALE:
        plan_state[head] = base if won else 2 * stake
    elif rules.plan == DALEMBERT:
        plan_state[head] = max(stake - base, base) if won else stake + base
    elif rules.plan == FIBONACCI:
        plan_state[head] = (
            max(plan_state[head] - 2, 0) if won else min(plan_state[head] + 1, len(rules.line) - 1)
        )
    elif rules.plan == PAROLI:
        plan_state[head] = 2 * plan_state[head] if won and plan_state[head] < 4 * base else base
    elif won:
        return (head + 1, tail - 1) if tail - head > 2 else start_plan(rules, plan_state)
    else:
        plan_state[tail] = stake
        return head, tail + 1
    return head, tail


def times(stake: int, ratios: Any, row: int) -> int:
    """A stake times a ratio (whole, top, bottom), rounded down. Too much gives the CEILING."""
    whole: int = ratios[row, 0]
    top: int = ratios[row, 1]
    bottom: int = ratios[row, 2]
    if float(stake) * whole >= CEILING:
        return CEILING
    if top == 0:
        return stake * whole
    return stake * whole + stake // bottom * top + stake % bottom * top // bottom


def payout(rules: SessionRules, stake: int, pays: Any, row: int) -> int:
    """`Bet.payout`, in ticks."""
    owed = times(stake, pays, row)
    return round_down(owed, rules.grain) if rules.grain > 1 and owed < CEILING else owed
