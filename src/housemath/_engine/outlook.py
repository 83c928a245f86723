"""What a run of equal bets is expected to cost, and the range that it really ends in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import counted, plain
from housemath._core.limits import Limit
from housemath._engine.bets import Bet, StakeTerms
from housemath._engine.game import Game
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.sampling import sampled

OUTLOOK_ROUNDS = Limit("rounds in a range of results", 10_000_000)
_MOST_CELLS = 2**21


@dataclass(frozen=True)
class Outlook:
    """At least 95% of such runs end with a profit from `low` to `high`.

    The range is `measured` where it rests on a sample of the game's rounds.
    """

    rounds: int
    expected_loss: Figure
    low: float
    high: float
    how: Literal["computed", "measured"]

    def __str__(self) -> str:
        low, high = (f"{'+' * (end > 0)}{plain(end, 2)}" for end in (self.low, self.high))
        return f"{'about ' * (self.how == 'measured')}{low} to {high}"


def outlook(
    game: Game, bet: Bet, law: Law | None, edge: Figure, terms: StakeTerms, rounds: int
) -> Outlook:
    stake = terms.stake or Fraction(1)
    returns = bet.returns(law or WeightedLaw(sampled(game).results), terms.stake, terms.decimals)
    # A sample gives the spread; the centre is still the counted one.
    drift = 0 if law else 1 - edge.value - sum(back * chance for back, chance in returns.items())
    low, high = (
        float(stake * (end + (drift - 1) * rounds)) for end in middle_range(returns, rounds)
    )
    loss = map_figure(lambda share: share * stake * rounds, edge)
    return Outlook(rounds, loss, low, high, "computed" if law else "measured")


def middle_range(returns: Mapping[Fraction, Fraction], rounds: int) -> tuple[Fraction, Fraction]:
    """The 2.5% and 97.5% points of the sum of some rounds, by a Fourier transform.

    >>> middle_range({Fraction(0): Fraction(1, 2), Fraction(1): Fraction(1, 2)}, 100)
    (Fraction(40, 1), Fraction(60, 1))
    """
    import numpy as np

    least = min(returns)
    gaps = {back - least: float(chance) for back, chance in returns.items()}
    if len(gaps) == 1:
        return least * rounds, least * rounds
    mean = sum(gap * chance for gap, chance in gaps.items())
    spread = math.sqrt(rounds * sum((gap - mean) ** 2 * chance for gap, chance in gaps.items()))
    # The sum wraps around a window, outside which Bernstein's inequality leaves under 1e-8.
    reach = 6.5 * spread + 14 * float(max(gaps))
    start, end = (
        max(0.0, rounds * mean - reach),
        min(rounds * float(max(gaps)), rounds * mean + reach),
    )
    common = math.lcm(*(gap.denominator for gap in gaps))
    step = Fraction(math.gcd(*(int(gap * common) for gap in gaps)), common)
    step *= math.ceil((end - start) / step / (_MOST_CELLS - 2))
    size, first = 2 ** math.ceil(math.log2((end - start) / step + 2)), math.floor(start / step)
    one = np.zeros(size)
    for gap, chance in gaps.items():
        # On a coarser grid a prize is shared between two cells, which keeps its mean.
        cell, part = divmod(gap / step, 1)
        one[cell % size] += chance * (1 - part)
        one[(cell + 1) % size] += chance * part
    totals = np.roll(np.fft.irfft(np.fft.rfft(one) ** rounds, size), -first).cumsum()
    low, high = (first + int(np.argmax(totals >= share)) for share in (0.025, 0.975))
    return least * rounds + low * step, least * rounds + high * step


def outlook_sentence(outlook: Outlook, stake: str | None) -> str:
    return (
        f"Over {counted(outlook.rounds, 'round')} at {stake or 1} each, the expected loss is "
        f"{plain(outlook.expected_loss, 2)}. At least 19 runs in 20 end with a result of {outlook}."
    )
