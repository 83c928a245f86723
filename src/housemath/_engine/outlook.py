"""What a run of equal bets is expected to cost, and the range of its likely results."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import count_text, money_text
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, msg
from housemath._engine.bets import Bet, StakeTerms
from housemath._engine.game import Game
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.sampling import sample_rounds

OUTLOOK_ROUNDS = Limit(msg("rounds in a range of results"), 10_000_000)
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
    _decimals: int = field(default=2, repr=False)

    @property
    def _loss_text(self) -> str:
        return money_text(self.expected_loss, self._decimals)

    def __str__(self) -> str:
        low, high = (
            NumberText(f"{'+' * (end > 0)}{money_text(end, self._decimals)}")
            for end in (self.low, self.high)
        )
        if self.how == "measured":
            return msg("about {low} to {high}", low=low, high=high)
        return msg("{low} to {high}", low=low, high=high)


def outlook(
    game: Game, bet: Bet, law: Law | None, edge: Figure, terms: StakeTerms, rounds: int
) -> Outlook:
    stake = terms.stake or Fraction(1)
    returns = bet.returns(
        law or WeightedLaw(sample_rounds(game).results), terms.stake, terms.decimals
    )
    # Without a law, a sample gives the spread, and `drift` shifts its mean to the known return.
    drift = 0 if law else 1 - edge.value - sum(pay * chance for pay, chance in returns.items())
    low, high = (
        float(stake * (end + (drift - 1) * rounds)) for end in middle_range(returns, rounds)
    )
    loss = map_figure(lambda share: share * stake * rounds, edge)
    return Outlook(rounds, loss, low, high, "computed" if law else "measured", terms.decimals)


def middle_range(returns: Mapping[Fraction, Fraction], rounds: int) -> tuple[Fraction, Fraction]:
    """The 2.5% and 97.5% points of the total return of `rounds` rounds, by FFT convolution.

    One round's distribution is put on a grid. Its Fourier transform, raised to the power
    `rounds`, is the transform of the total's distribution.

    >>> middle_range({Fraction(0): Fraction(1, 2), Fraction(1): Fraction(1, 2)}, 100)
    (Fraction(40, 1), Fraction(60, 1))
    """
    import numpy as np

    least = min(returns)
    chance_by_offset = {returned - least: float(chance) for returned, chance in returns.items()}
    if len(chance_by_offset) == 1:
        return least * rounds, least * rounds
    mean = sum(offset * chance for offset, chance in chance_by_offset.items())
    spread = math.sqrt(
        rounds * sum((offset - mean) ** 2 * chance for offset, chance in chance_by_offset.items())
    )
    # The convolution is circular. By Bernstein's inequality, under 1e-8 of the chance wraps round.
    widest = float(max(chance_by_offset))
    half_width = 6.5 * spread + 14 * widest
    start = max(0.0, rounds * mean - half_width)
    end = min(rounds * widest, rounds * mean + half_width)
    common = math.lcm(*(offset.denominator for offset in chance_by_offset))
    step = Fraction(math.gcd(*(int(offset * common) for offset in chance_by_offset)), common)
    step *= math.ceil((end - start) / step / (_MOST_CELLS - 2))
    size, first = 2 ** math.ceil(math.log2((end - start) / step + 2)), math.floor(start / step)
    one_round = np.zeros(size)
    for offset, chance in chance_by_offset.items():
        # On a coarser grid a prize is shared between two cells, which keeps its mean.
        cell, part = divmod(offset / step, 1)
        one_round[cell % size] += chance * (1 - part)
        one_round[(cell + 1) % size] += chance * part
    totals = np.roll(np.fft.irfft(np.fft.rfft(one_round) ** rounds, size), -first).cumsum()
    low, high = (first + int(np.argmax(totals >= share)) for share in (0.025, 0.975))
    return least * rounds + low * step, least * rounds + high * step


def outlook_sentence(outlook: Outlook, stake: str | None) -> str:
    return msg(
        "Over {rounds} at {stake} each, the expected loss is {expected_loss}. At least "
        "19 runs in 20 end with a result of {outlook}.",
        rounds=count_text(outlook.rounds, "round", "rounds"),
        stake=stake or 1,
        expected_loss=outlook._loss_text,
        outlook=str(outlook),
    )
