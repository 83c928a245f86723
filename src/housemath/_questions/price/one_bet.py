"""The price of one bet at one stake."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text
from housemath._engine.bets import Bet, Chances, StakeTerms
from housemath._engine.chances import EXACT_BITS, chances_from_returns
from housemath._engine.laws import Law


@dataclass(frozen=True)
class CostParts:
    """Two parts of the gap between the advertised return and the true one."""

    floor: Figure  # From flooring the multiplier.
    grid: Figure  # From the site's shown chance being higher than the true one.


@dataclass(frozen=True, kw_only=True)
class BetPrice:
    """`within`, the chance of a win in `within_rounds`, is `exactly_one` plus `two_or_more`."""

    bet: str
    rtp: Figure
    edge: Figure
    sd: Figure | None = None
    chance: Figure | None = None
    hit_rate: Figure | None = None
    multiplier: str | None = None
    payout: str | None = None
    fair_multiplier: Figure | None = None
    shown_chance: Figure | None = None
    cost: CostParts | None = None
    within_rounds: int | None = None
    within: Figure | None = None
    exactly_one: Figure | None = None
    two_or_more: Figure | None = None
    hourly_cost: Figure | None = None
    _position: Fraction | None = None


def price_from_chances(bet: Bet, chances: Chances) -> BetPrice:
    return BetPrice(bet=bet.text, edge=chances.edge, _position=bet.position, **vars(chances))


def price_bet(bet: Bet, law: Law, terms: StakeTerms) -> BetPrice:
    stake = terms.stake
    terms.check(bet)
    chances = chances_from_returns(bet.returns(law, stake, terms.decimals))
    priced = price_from_chances(bet, chances)
    cases = [(result, bet.pays(result), chance) for result, chance in bet.cases(law)]
    wins = [case for case in cases if case[1] > 1]
    if len({pays for _, pays, _ in wins}) != 1:
        return priced
    (result, multiplier, _), won = wins[0], sum(chance for *_, chance in wins)
    # The fair multiplier makes the return 100%, with pushes and partial returns unchanged.
    fair = (1 - sum(pays * chance for _, pays, chance in cases if pays <= 1)) / Fraction(won)
    shown, cost = bet.shown_chance, None
    if shown and bet.advertised:
        cost = CostParts(
            Figure.of(bet.advertised - shown * multiplier), Figure.of((shown - won) * multiplier)
        )
    return replace(
        priced,
        multiplier=decimal_text(multiplier, bet.places),
        payout=terms.money(bet.payout(result, stake, terms.decimals) if stake else multiplier),
        fair_multiplier=Figure.of(fair),
        shown_chance=Figure.of(shown) if shown else None,
        cost=cost,
    )


def with_wins_within(single: BetPrice, rounds: int) -> BetPrice:
    """The price, with the binomial chances of winning in `rounds` rounds added."""
    assert single.chance and single.chance.exact is not None
    p = single.chance.exact
    if p in (0, 1) or rounds * p.denominator.bit_length() <= EXACT_BITS:
        some, once = 1 - (1 - p) ** rounds, rounds * p * (1 - p) ** (rounds - 1)
        figures = map(Figure.of, (some, once, some - once))
    else:
        figures = map(Figure.of, _wins_in_doubles(float(p), rounds))
    within, one, more = figures
    return replace(single, within_rounds=rounds, within=within, exactly_one=one, two_or_more=more)


def _wins_in_doubles(p: float, rounds: int) -> tuple[float, float, float]:
    miss = math.log1p(-p) if p < 1 else -math.inf
    return (
        -math.expm1(rounds * miss),
        rounds * p * math.exp((rounds - 1) * miss),
        -math.expm1((rounds - 1) * miss + math.log1p((rounds - 1) * p)),
    )
