"""What a player's circumstances add to a bet's price: rakeback, and the pace of play."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from housemath._core.figure import Figure, map_figure
from housemath._core.formatting import count_text, how_known, money_text, percent
from housemath._core.limits import Limit
from housemath._core.messages import msg, parameter
from housemath._core.numbers import Number, read_count, read_rate
from housemath._engine.bets import NOTHING, ONE, StakeTerms
from housemath._questions.price.one_bet import BetPrice

PER_HOUR = Limit(msg("rounds in an hour"), 10**7)
HOURLY = msg("Cost per hour")


@dataclass(frozen=True)
class Extras:
    """`rakeback` is the share of each stake that comes back, whatever the result."""

    terms: StakeTerms
    rakeback: Fraction = NOTHING
    per_hour: int | None = None

    @classmethod
    def read(cls, terms: StakeTerms, rakeback: Number | None, per_hour: Number | None) -> "Extras":
        return cls(
            terms,
            NOTHING if rakeback is None else read_rate(rakeback, parameter("rakeback")),
            None
            if per_hour is None
            else read_count(per_hour, parameter("per-hour"), least=1, most=PER_HOUR),
        )

    def __bool__(self) -> bool:
        return bool(self.rakeback or self.per_hour)

    def applied_to(self, priced: BetPrice) -> BetPrice:
        if not self:
            return priced
        rtp = map_figure(lambda share: share + self.rakeback, priced.rtp)
        edge = map_figure(lambda share: share - self.rakeback, priced.edge)
        staked = self._stake * (self.per_hour or 0)
        hourly = map_figure(lambda share: share * staked, edge) if staked else None
        return replace(priced, rtp=rtp, edge=edge, hourly_cost=hourly)

    def money(self, amount: Figure) -> str:
        return money_text(amount, self.terms.decimals)

    def sentences(self) -> Iterator[str]:
        if self.rakeback:
            yield msg(
                "The return and the edge include a rakeback of {rakeback} of each first stake.",
                rakeback=percent(self.rakeback),
            )
        if self.per_hour:
            yield msg(
                "The cost per hour is the average loss on {rounds} at {stake} each.",
                rounds=count_text(self.per_hour, "round", "rounds"),
                stake=self.terms.money(self._stake),
            )

    @property
    def _stake(self) -> Fraction:
        return self.terms.stake or ONE


def hourly_fact(cost: Figure | None, extras: Extras) -> tuple[str, str, str] | None:
    return (HOURLY, extras.money(cost), how_known(cost)) if cost else None
