"""What a player brings to a session, checked, and put in whole ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housemath._core.errors import InputError, one_of
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.numbers import Number, listed, read_amount
from housemath._questions.sessions.plans import CEILING, PLANS, SessionRules, fibonacci_terms

ROUNDS = Limit("rounds in a session", 1_000_000)
SIMULATED = Limit("rounds in all simulated sessions", 10**11, "Simulate fewer, or shorter ones.")
LINE = Limit("entries in a Labouchere line", 1000)
TICKS = Limit(
    "smallest units of money in a bankroll, goal or stake",
    10**15,
    "Use fewer decimals, or amounts that are closer in size.",
)
_FINE = 10**13  # The ticks in a bankroll whose payouts divide without end. It can still grow.
_COARSE = 10**8  # With fewer ticks in a stake, cutting its payouts would show in the edge.
_FIRST_LINE = (1, 2, 3, 4)


@dataclass(frozen=True, kw_only=True)
class Asked:
    """What the player chose. `line` is in base stakes."""

    plan: str
    bankroll: Fraction
    base: Fraction
    goal: Fraction | None
    rounds: int | None
    table_max: Fraction | None
    short: str
    line: tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class Terms(Asked):
    cent: Fraction | None  # What payouts are rounded down to, if they are.

    def __post_init__(self) -> None:
        if self.rounds is None and (self.plan != "flat" or self.goal is None):
            raise InputError(
                "Say how long the session lasts, such as --rounds 200. "
                "Only a flat plan with a --goal can do without."
            )
        for amount in self._stakes:
            if self.cent and amount % self.cent:
                raise InputError(
                    f"The amount {decimal_text(amount)} is finer than the currency's "
                    f"{decimal_text(self.cent)}, to which this game rounds its payouts. "
                    "Give the currency's decimals, such as --decimals 8 for a coin."
                )
        TICKS.check(self._largest * self._unit)

    @property
    def _entries(self) -> list[Fraction]:
        return [entry * self.base for entry in self.line]

    @property
    def _stakes(self) -> list[Fraction]:
        return [self.bankroll, self.base, *self._entries, self.table_max or self.base]

    @property
    def _largest(self) -> Fraction:
        return max(self.bankroll, self.base, self.goal or self.base, *self._entries)

    @property
    def _unit(self) -> int:
        return math.lcm(*(x.denominator for x in (*self._stakes, self.cent or 1)))

    def scale(self, parts: int) -> tuple[int, bool]:
        """The ticks in one unit of money, where pays come in `parts` of a stake.

        Also whether they hold every balance. Going all in divides a balance again and again.
        """
        scale = self._unit
        if self.cent or parts == 1:
            return scale, True
        if (needed := self._largest * scale * parts) <= TICKS.most:
            scale *= parts
            if self.short == "stop":
                return scale, True
        for factor in (parts, 10):
            while self._largest * scale * factor <= _FINE:
                scale *= factor
        if min(self._stakes) * scale < _COARSE:
            TICKS.check(needed)
        return scale, False

    def rules(self, scale: int) -> SessionRules:
        import numpy as np

        def ticks(amount: Fraction | None) -> int:
            return CEILING if amount is None else min(math.ceil(amount * scale), CEILING)

        base, table_max = ticks(self.base), ticks(self.table_max)
        terms = fibonacci_terms(base, table_max) if self.plan == "fibonacci" else None
        return SessionRules(
            plan=PLANS.index(self.plan),
            bankroll=ticks(self.bankroll),
            base=base,
            goal=ticks(self.goal),
            table_max=table_max,
            all_in=self.short == "all-in",
            grain=ticks(self.cent) if self.cent else 1,
            line=np.array(terms or [ticks(entry) for entry in self._entries], np.int64),
        )


def ratios(multiples: Iterable[Fraction]) -> Any:
    """Rows of (whole, top, bottom), whose products fit in 64 bits."""
    import numpy as np

    near = (multiple.limit_denominator(2**31) for multiple in multiples)
    return np.array([(*divmod(x.numerator, x.denominator), x.denominator) for x in near], np.int64)


def read_plans(plans: str | Iterable[str]) -> list[str]:
    """The plans that are named, once each.

    >>> read_plans(["D'Alembert, flat", "flat"])
    ['dalembert', 'flat']
    """
    spelling = str.maketrans("èÈ", "ee", "'’")
    typed = [str(name).translate(spelling) for part in listed(plans) for name in listed(part)]
    names = [one_of(name, "plan", (*PLANS, "all")) for name in typed or [""]]
    return list(PLANS if "all" in names else dict.fromkeys(names))


def read_line(line: Number | Iterable[Number] | None, plans: list[str]) -> tuple[Fraction, ...]:
    if line is not None and "labouchere" not in plans:
        raise InputError("--line belongs to Labouchere's plan. Add --plan labouchere, or drop it.")
    entries = listed(_FIRST_LINE if line is None else line) or [""]
    LINE.check(len(entries))
    return tuple(read_amount(entry, "an entry of --line") for entry in entries)
