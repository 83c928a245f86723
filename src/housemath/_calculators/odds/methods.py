"""Five models of where a bookmaker puts the margin.

Each takes the chances that the prices imply, and gives chances that total 1 with the model's one
parameter. The first two are exact.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

Fair: TypeAlias = tuple[Sequence[Fraction | float], Fraction | float]


def multiplicative(implied: Sequence[Fraction]) -> Fair:
    book = sum(implied, Fraction(0))
    return [chance / book for chance in implied], book


def additive(implied: Sequence[Fraction]) -> Fair:
    cut = (sum(implied, Fraction(0)) - 1) / len(implied)
    return [chance - cut for chance in implied], cut


def power(implied: Sequence[Fraction]) -> Fair:
    logs = [math.log1p(chance - 1) if chance > 0.5 else math.log(chance) for chance in implied]
    return _solved(lambda k: [math.exp(k * log) for log in logs])


def odds_ratio(implied: Sequence[Fraction]) -> Fair:
    against = [float(1 / chance - 1) for chance in implied]
    return _solved(lambda ratio: [1 / (1 + ratio * odds) for odds in against])


def shin(implied: Sequence[Fraction]) -> Fair:
    """With a share z of insiders, each chance p solves (1 - z) p² + z p = implied² / book."""
    book = float(sum(implied))
    squares = [float(chance) ** 2 / book for chance in implied]

    def chance(square: float, z: float) -> float:
        root = math.sqrt(z * z + 4 * (1 - z) * square)
        # Two forms of the same root; each avoids the other's cancellation.
        return 2 * square / (root + z) if z > 0 else (root - z) / (2 * (1 - z))

    chances, ratio = _solved(lambda ratio: [chance(square, 1 - 1 / ratio) for square in squares])
    return chances, 1 - 1 / ratio


def _solved(chances: Callable[[float], list[float]]) -> tuple[list[float], float]:
    """Bisect for the positive x at which chances that fall as x rises total 1."""
    low, high = 1e-30, 1e30
    while low < (middle := math.sqrt(low * high)) < high:
        total = math.fsum(chances(middle))
        if total == 1:
            break
        low, high = (middle, high) if total > 1 else (low, middle)
    return chances(middle), middle


class Method(NamedTuple):
    remove: Callable[[Sequence[Fraction]], Fair]
    words: str  # With a place for the parameter.


METHODS = {
    "multiplicative": Method(multiplicative, "divides every implied chance by {}"),
    "additive": Method(additive, "takes {} from every implied chance"),
    "power": Method(power, "raises every implied chance to the power {}"),
    "odds-ratio": Method(odds_ratio, "divides every outcome's odds in favour by {}"),
    "shin": Method(shin, "takes the share of the money that comes from insiders to be {}"),
}
