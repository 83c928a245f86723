"""The limits of one round, and arithmetic on pays that refuses to pass them.

Compiled code cannot hold a `Message`, so the rule raises these classes, which supply their own.
"""

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg

ROUND_DRAWS = Limit(msg("draws in a slot's round with its free spins"), 1_200_000)
CASCADES = Limit(msg("cascades in one spin"), 1000)
UNITS = Limit(
    msg("smallest units of pay in a slot's win"),
    10**18,
    msg("Use smaller pays, or fewer decimals."),
)
_MOST_UNITS = UNITS.most


class RoundTooLong(InputError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            msg(
                "A round's free spins ran past the limit of {most:,} draws. Award fewer "
                "free_spins, or make the scatter rarer.",
                most=ROUND_DRAWS.most,
            )
        )


class EndlessCascade(InputError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            msg(
                "With these reels and pays, a [cascade] never ends: one spin still won after "
                "{most:,} windows. Make wins rarer, or change the order of the strips.",
                most=CASCADES.most,
            )
        )


class WinTooLarge(InputError):
    def __init__(self, *_: object) -> None:
        refusal = msg("A round won more than the limit of {most:,} units.", most=UNITS.most)
        super().__init__(joined([refusal, UNITS.remedy]))


def times(pay: int, factor: int) -> int:
    """The product. It is first tried in doubles, since 64-bit integers would wrap around."""
    if float(pay) * factor > _MOST_UNITS:
        raise WinTooLarge
    return pay * factor


def scaled(pay: int, multiplier: int, scale: int) -> int:
    """A pay times `multiplier` over `scale`, of which the unit makes every pay a multiple."""
    return times(pay if scale == 1 else pay // scale, multiplier)  # A division is slow.


def plus(pay: int, more: int) -> int:
    if pay + more > _MOST_UNITS:
        raise WinTooLarge
    return pay + more
