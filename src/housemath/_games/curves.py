"""Multipliers that rise with one uniform draw, as in Limbo and crash, and their exact chances."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from housemath._core.messages import msg
from housemath._engine.draws import Draws, unit52
from housemath._engine.laws import Law
from housemath._engine.players import Player

LOWEST = 100  # The multiplier 1.00, in hundredths.
BUSTABIT_FORMULA = msg(
    "floor(99 / (1 - u)) hundredths, at least 1.00, where u is the first 13 hex digits over 2^52"
)


class MonotoneLaw(Law):
    """The law of `curve(n)` for a uniform n under 2**bits. The curve must never decrease."""

    def __init__(self, curve: Callable[[int], int], bits: int) -> None:
        self._curve, self._bits, self._size = curve, bits, 2**bits
        super().__init__(curve(0), curve(self._size - 1))

    def below(self, result: int) -> Fraction:
        # Binary search for how many n fall short. `bisect` cannot index this far in a browser.
        count = 0
        for bit in range(self._bits, -1, -1):
            if (trial := count + (1 << bit)) <= self._size and self._curve(trial - 1) < result:
                count = trial
        return Fraction(count, self._size)

    def quantile(self, share: Fraction) -> int:
        return self._curve(min(math.floor(share * self._size), self._size - 1))


def bustabit_multiplier(u: float) -> int:
    """The curve of bustabit and BC.Game, in hundredths."""
    return max(LOWEST, math.floor(99 / (1 - u)))


def law_of_52_bits(curve: Callable[[float], int]) -> Law:
    return MonotoneLaw(lambda bits: curve(bits / 2**52), 52)


def law_of_word(curve: Callable[[int], int]) -> Law:
    """The law of a curve that falls as a 32-bit word rises, as Stake's do."""
    return MonotoneLaw(lambda n: curve(2**32 - 1 - n), 32)


def shown_unit52(draws: Draws) -> float:
    u = unit52(draws)
    draws.show("u", u)
    return u


def bustabit_rule(draws: Draws, settings: Any, player: Player) -> int:
    return bustabit_multiplier(shown_unit52(draws))
