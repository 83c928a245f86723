"""The player's terms for a session, checked and turned into whole units of money."""

import math
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

from housemath._core.errors import InputError
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._questions.sessions.auto_bet import AutoBet
from housemath._questions.sessions.named_plans import PLANS
from housemath._questions.sessions.plan import Plan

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
    on_loss: str | None = None
    on_win: str | None = None
    reset_after: int | None = None
    stop_loss: Fraction | None = None
    wager: Fraction | None = None
    rakeback: Fraction = Fraction(0)
    bonus: Fraction | None = None


@dataclass(frozen=True, kw_only=True)
class SessionTerms(SessionChoices):
    staking: Plan
    auto_bet: AutoBet | None = None
    first_bet: int = 0  # Its place among the plan's bets.
    currency_unit: Fraction
    payout_unit: Fraction | None  # What payouts are rounded down to, if they are.

    def __post_init__(self) -> None:
        if not (self.rounds or self.wager or (self.staking is PLANS["flat"] and self.goal)):
            raise InputError(
                msg(
                    "Say how long the session lasts, such as [--rounds 200]. Only a flat "
                    "plan with a [--goal], or any with a [--wager], can do without."
                )
            )
        if not self.rounds and self.auto_bet and self.auto_bet.may_vanish:
            raise InputError(
                msg(
                    "This stake can shrink to nothing, and then the session never ends. Give it a "
                    "last round, such as [--rounds 5000]."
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
        for amount in (self.base, self.table_max or self.base) if self.stake_unit else ():
            if amount % self.currency_unit:
                raise InputError(
                    msg(
                        "The amount {amount} is finer than the currency's {unit}, to which this "
                        "plan's stakes are rounded down. Give the currency's decimals, such as "
                        "[--decimals 8] for a coin.",
                        amount=decimal_text(amount),
                        unit=decimal_text(self.currency_unit),
                    )
                )
        MONEY_UNITS.check(max(self._largest, self.wager or 0) * self._least_scale)

    @property
    def choices(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(SessionChoices)}

    @property
    def stake_unit(self) -> Fraction | None:
        """What stakes are rounded down to. A textbook plan only adds up whole amounts."""
        return self.currency_unit if self.auto_bet or self.staking.user_defined else None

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
        return math.lcm(
            *(x.denominator for x in (*self._amounts, self.payout_unit or self.stake_unit or 1))
        )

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
        denominator = math.lcm(1 if self.payout_unit else denominator, self.rakeback.denominator)
        if denominator == 1:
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
