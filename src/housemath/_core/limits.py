"""Stated limits. The manual's page of limits lists every module-level `Limit`."""

import math
from dataclasses import dataclass
from fractions import Fraction

from housemath._core.errors import InputError
from housemath._core.messages import NumberText, joined, msg


@dataclass(frozen=True)
class Limit:
    """The most of something that we accept. `what` is a plural noun: "dice in a pool"."""

    what: str
    most: int
    remedy: str = ""

    def check(self, amount: float | Fraction) -> None:
        """Refuse an amount past the limit.

        >>> Limit("rounds", 1000).check(1001)
        Traceback (most recent call last):
        housemath._core.errors.InputError: Too many rounds: 1,001, and the limit is 1,000.
        """
        if amount > self.most:
            found = NumberText(f"{math.ceil(amount):,}") if amount < 10**24 else msg("over 10^24")
            refusal = msg(
                "Too many {what}: {found}, and the limit is {most:,}.",
                what=self.what,
                found=found,
                most=self.most,
            )
            raise InputError(joined([refusal, self.remedy]))
