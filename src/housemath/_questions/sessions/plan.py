"""A staking plan: the rule that gives the next stake."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted
from housemath._core.files import decode, read_bytes
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.loop_guard import with_guards
from housemath._engine.user_code import run_as_module, running_user_code

PLAN_FILE = Limit(msg("bytes in a plan's Python file"), 1_000_000)
MEMORY = Limit(msg("numbers in a plan's memory, or in its settings"), 1000)
BETS = Limit(msg("bets of a plan"), 200)
MEND_PLAN = msg("Mend the plan and run it again.")


class LastRound(NamedTuple):
    """What a plan's rule is told. Money is in the currency, as floats."""

    stake: float  # What the plan asked for, unrounded, or less if the table or the balance cut it.
    placed: float  # That, rounded down to the currency's decimals.
    won: bool
    lost: bool
    profit: float  # Of that round.
    streak: int  # The wins in a row, or minus the losses in a row.
    balance: float
    bet: int  # Its place in the plan's `bets`.
    base: float
    bankroll: float
    table_max: float
    unit: float  # Every amount is a whole number of these, which is how memory can hold one.
    settings: Any  # The plan's own.


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A way to choose stakes, which `session` both counts and simulates.

    After each win or loss, `rule(last, memory)` returns the next stake, or 0 to stop. A push
    changes nothing. `last` has the round's `stake`, `won`, `lost`, `profit`, `streak`, `balance`
    and `bet`, and the session's `base` stake and `bankroll`. `memory` is a list of whole numbers
    that the rule may change. The rule is plain Python that Numba can also compile.

    >>> triple = Plan(name="x3", rule=lambda last, _: 3 * last.stake if last.lost else last.base)

    `memory` gives how many numbers there are, all 0 at first, or their first values. `first` is the
    first stake, in base stakes. A plan with `bets` returns a pair: the stake, and the next bet's
    place in that list. `settings` are numbers that the rule reads as `last.settings`. A list that
    grows can be kept in memory: the rule is given `grows` more zeros after the last number in use.
    """

    name: str
    rule: Callable[[LastRound, Any], Any]
    memory: int | Sequence[int] = 8
    first: Any = 1
    bets: Sequence[Any] = ()
    settings: Sequence[float] = ()
    grows: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.rule, FunctionType):
            raise InputError(msg("A plan's rule must be a function, rule(last, memory)."))
        is_count = isinstance(self.memory, int)
        lists = {"bets": (self.bets, object), "settings": (self.settings, Real)}
        lists["memory"] = ([self.memory] if is_count else self.memory, Integral)  # type: ignore[assignment]
        for key, (values, kind) in lists.items():
            if not isinstance(values, list | tuple | range) or not all(
                isinstance(it, kind) for it in values
            ):
                raise InputError(
                    msg(
                        "A plan's {key} cannot be {value}. Give a list: of whole numbers for "
                        "memory, of numbers for settings, and of bets for bets.",
                        key=key,
                        value=quoted(values),
                    )
                )
        MEMORY.check(self.memory if isinstance(self.memory, int) else len(self.memory))
        MEMORY.check(max(len(self.settings) - 1, self.grows - 1))
        BETS.check(len(self.bets))

    @property
    def first_memory(self) -> list[int]:
        return [0] * self.memory if isinstance(self.memory, int) else list(self.memory)

    @property
    def user_defined(self) -> bool:
        return not str(self.rule.__module__).startswith("housemath.")


def load_plan(path: Path) -> Plan:
    """Run the file, and return the one `Plan` that it makes."""
    if path.suffix.lower() != ".py":
        raise InputError(msg("{name} is not a plan's file. Those end in .py.", name=path))
    source = decode(read_bytes(path, PLAN_FILE), str(path))
    with running_user_code(str(path), MEND_PLAN):
        with_guards(tree := ast.parse(source, str(path)))
    names = run_as_module(tree, path, MEND_PLAN)
    plans = {id(value): value for value in names.values() if isinstance(value, Plan)}
    if len(plans) != 1:
        raise InputError(
            msg(
                '{path} makes {count} plans, and needs exactly one: PLAN = Plan(name="...", '
                "rule=rule).",
                path=path,
                count=len(plans),
            )
        )
    return plans.popitem()[1]
