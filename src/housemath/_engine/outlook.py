"""What a run of equal bets is expected to cost, and the range of its likely results."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import count_text, how_known, money_text, number_text, percent
from housemath._core.limits import Limit
from housemath._core.messages import NumberText, msg
from housemath._engine.bets import NOTHING, ONE, Bet, StakeTerms
from housemath._engine.game import Game
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.sampling import sample_rounds

if TYPE_CHECKING:
    from housemath._engine.totals import Totals

OUTLOOK_ROUNDS = Limit(msg("rounds in a range of results"), 10_000_000)


@dataclass(frozen=True)
class Outlook:
    """At least 95% of such runs end with a profit from `low` to `high`.

    `ahead` is the chance of a profit. It and the range are `measured` where they rest on a sample
    of the game's rounds.
    """

    rounds: int
    expected_loss: Figure
    low: float
    high: float
    how: Literal["computed", "measured"]
    _decimals: int = field(default=2, repr=False)
    ahead: Figure | None = None
    _measured_sd: Figure | None = field(default=None, repr=False)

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
    game: Game,
    bet: Bet,
    law: Law | None,
    edge: Figure,
    terms: StakeTerms,
    rounds: int,
    rakeback: Fraction = NOTHING,
) -> Outlook:
    """`edge` is before the `rakeback`."""
    stake, even = terms.stake or ONE, (1 - rakeback) * rounds
    totals = totals_of(game, bet, law, map_figure(lambda share: 1 - share, edge), terms, rounds)
    low, high = (float(stake * (end - even)) for end in totals.quantiles(0.025, 0.975))
    loss = map_figure(lambda share: (share - rakeback) * stake * rounds, edge)
    how: Literal["computed", "measured"] = "computed" if law else "measured"
    return Outlook(
        rounds, loss, low, high, how, terms.decimals, totals.above(even), totals.measured_sd
    )


def totals_of(
    game: Game, bet: Bet, law: Law | None, rtp: Figure | None, terms: StakeTerms, rounds: int
) -> "Totals":
    """What so many bets return in all, in stakes. Without a law, a sample gives the spread."""
    from housemath._engine.totals import SampledTotals, Totals

    if law:
        return Totals(bet.returns(law, terms.stake, terms.decimals), rounds)
    counts = sample_rounds(game).results
    returns = bet.returns(WeightedLaw(counts), terms.stake, terms.decimals)
    return SampledTotals(returns, rounds, counts.total(), rtp)


def rounds_to_outweigh(edge: Figure, sd: Figure | None) -> Figure | None:
    """The rounds after which the expected loss is two standard deviations of the result.

    >>> int(rounds_to_outweigh(Figure.of(Fraction(1, 100)), Figure.of(1)))
    40000
    """
    if sd is None or abs(edge.value) < 1e-12 or (edge.low or 0) < 0 < (edge.high or 0):
        return None

    def rounds(share: float, swing: float) -> float:
        return float(math.ceil((2 * swing / share) ** 2 * (1 - 1e-12)))  # Less a float's noise.

    if edge.how == "measured":
        return map_figure(lambda share: rounds(share, sd.value), edge)
    return map_figure(lambda swing: rounds(edge.value, swing), sd)


def outweigh_sentences(rounds: Figure | None) -> Iterator[str]:
    if rounds and rounds > 1:
        yield msg(
            "It takes about {rounds} rounds for the edge to outweigh luck: by then the expected "
            "result is two standard deviations from even.",
            rounds=number_text(float(f"{rounds.value:.3g}"), 0),
        )


def outlook_sentence(outlook: Outlook, stake: str | None) -> str:
    assert outlook.ahead
    return msg(
        "Over {rounds} at {stake} each, the expected loss is {expected_loss}. At least "
        "19 runs in 20 end with a result of {outlook}. The chance of being ahead is then "
        "{ahead} ({how}).",
        rounds=count_text(outlook.rounds, "round", "rounds"),
        stake=stake or 1,
        expected_loss=outlook._loss_text,
        outlook=str(outlook),
        ahead=percent(outlook.ahead, 2),
        how=how_known(outlook.ahead, share=True),
    )
