"""The player's terms for a session, checked and turned into whole units of money."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housemath._core.errors import InputError
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._questions.sessions.plans import CEILING, PLANS, SessionRules, fibonacci_terms

ROUNDS = Limit(msg("rounds in a session"), 1_000_000)
SIMULATED = Limit(
    msg("rounds in all simulated sessions"), 10**11, msg("Simulate fewer, or shorter ones.")
)
MONEY_UNITS = Limit(
    msg("smallest units of money in a bankroll, goal or stake"),
    10**15,
    msg("Use fewer decimals, or amounts that are closer in size."),
)
_ROUNDED_UNITS = 10**13  # Units in a bankroll that cannot stay exact. That leaves room to grow.
_MIN_STAKE_UNITS = 10**8  # With fewer units in a stake, cutting its payouts would show in the edge.


@dataclass(frozen=True, kw_only=True)
class SessionChoices:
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
class SessionTerms(SessionChoices):
    payout_unit: Fraction | None  # What payouts are rounded down to, if they are.

    def __post_init__(self) -> None:
        if self.rounds is None and (self.plan != "flat" or self.goal is None):
            raise InputError(
                msg(
                    "Say how long the session lasts, such as [--rounds 200]. Only a flat "
                    "plan with a [--goal] can do without."
                )
            )
        for amount in self._amounts:
            if self.payout_unit and amount % self.payout_unit:
                raise InputError(
                    msg(
                        "The amount {amount} is finer than the currency's {unit}, to "
                        "which this game rounds its payouts. Give the currency's decimals, "
                        "such as [--decimals 8] for a coin.",
                        amount=decimal_text(amount),
                        unit=decimal_text(self.payout_unit),
                    )
                )
        MONEY_UNITS.check(self._largest * self._least_scale)

    @property
    def _line_stakes(self) -> list[Fraction]:
        return [entry * self.base for entry in self.line]

    @property
    def _amounts(self) -> list[Fraction]:
        """Every amount that a stake can be made of. Each must be a whole number of units."""
        return [self.bankroll, self.base, *self._line_stakes, self.table_max or self.base]

    @property
    def _largest(self) -> Fraction:
        return max(self.bankroll, self.base, self.goal or self.base, *self._line_stakes)

    @property
    def _least_scale(self) -> int:
        return math.lcm(*(x.denominator for x in (*self._amounts, self.payout_unit or 1)))

    def shown_decimals(self, currency: int) -> int:
        """Decimals for showing money: the currency's, or more if the player's amounts need it."""
        exact = (places for places in range(currency, 19) if 10**places % self._least_scale == 0)
        return next(exact, currency)

    def scale(self, denominator: int) -> tuple[int, Fraction | None]:
        """The number of whole units in 1 of the currency, for pays with this common denominator.

        The second value is None if those units hold every balance exactly, and otherwise the unit
        that payouts are cut to. Going all in divides a balance again and again, so it always cuts.
        """
        scale = self._least_scale
        if self.payout_unit or denominator == 1:
            return scale, None
        if (needed := self._largest * scale * denominator) <= MONEY_UNITS.most:
            scale *= denominator
            if self.short == "stop":
                return scale, None
        for factor in (denominator, 10):
            while self._largest * scale * factor <= _ROUNDED_UNITS:
                scale *= factor
        if min(self._amounts) * scale < _MIN_STAKE_UNITS:
            MONEY_UNITS.check(needed)
        return scale, Fraction(1, scale)

    def rules(self, scale: int) -> SessionRules:
        import numpy as np

        def units(amount: Fraction | None) -> int:
            return CEILING if amount is None else min(math.ceil(amount * scale), CEILING)

        base, table_max = units(self.base), units(self.table_max)
        fibonacci = fibonacci_terms(base, table_max) if self.plan == "fibonacci" else None
        return SessionRules(
            plan=PLANS.index(self.plan),
            bankroll=units(self.bankroll),
            base=base,
            goal=units(self.goal),
            table_max=table_max,
            all_in=self.short == "all-in",
            payout_unit=units(self.payout_unit) if self.payout_unit else 1,
            sequence=np.array(fibonacci or [units(x) for x in self._line_stakes], np.int64),
        )


def mixed_numbers(multiples: Iterable[Fraction]) -> Any:
    """Each multiple as a row (whole, numerator, denominator), whose products fit in 64 bits."""
    import numpy as np

    near = (multiple.limit_denominator(2**31) for multiple in multiples)
    return np.array([(*divmod(x.numerator, x.denominator), x.denominator) for x in near], np.int64)
