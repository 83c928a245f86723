"""Questions asked backwards: the rate, or the fewest pulls, that gives a wanted chance."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from statistics import NormalDist

from housemath._calculators.pulls import costs
from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.batch import chance_of, count_hits, share
from housemath._calculators.pulls.events import ALL_HITS, Event, event_chance, event_cost
from housemath._calculators.pulls.options import EXPLODING, RAREST, check_sizes
from housemath._calculators.pulls.waiting import wait, worst_case
from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.formatting import percent
from housemath._core.limits import Limit

BOOSTED_SEARCH = Limit(
    "pulls for --solve to try with --boost-if", 300, "Want less, or leave out the boost."
)

_TRIALS = 20  # About how many answers a search takes, at the least.


def success(banner: Banner, event: Event | None) -> Figure:
    """The chance of the event, or else of the wanted copies."""
    if event:
        return event_chance(event, banner, count_hits(banner))
    return share(chance_of(banner, banner.copies))


def solve_rate(banner: Banner, event: Event | None, want: Fraction) -> Banner:
    """The banner at the rate that gives the wanted chance."""
    from scipy.optimize import brentq

    def at(rate: float) -> Banner:
        return replace(banner, rates=(Fraction(rate),), rounded=True)

    @cache
    def excess(rate: float) -> float:
        return _trial(at(rate), event).value - float(want)

    if want == 1:
        raise InputError("--solve rate needs a chance under 100%. Try --want 99%.")
    top = 1.0
    if banner.explode:  # Rerolls raise the chance of a try, which must stay within its limit.
        most = 1 - 1 / EXPLODING.most
        top = brentq(lambda rate: float(at(rate).extra_try()) - most, 0, 1) - 1e-9
    # Rising from below, because a long batch at a high rate is dear to count.
    rates = [min(top, 1 / banner.pulls)]
    while (last := rates[-1]) < top:
        rates.append(min(top, 2 * last / (1 + last) if banner.explode else 4 * last))
    _foresee(map(at, [0.3 * rates[0], *rates]), event, want)  # The first has all its digits.
    if excess(0) >= 0:
        raise InputError(
            f"Even a rate of 0% gives {percent(success(at(0), event))}, and --want is "
            f"{percent(want)}. Want more, or ask about fewer pulls or more copies."
        )
    if (high := next((rate for rate in rates if excess(rate) >= 0), None)) is None:
        raise InputError(
            f"No rate gives {percent(want)}: the most is {percent(success(at(top), event))}. "
            "Want less, or ask about more pulls or fewer copies."
        )
    low = max((rate for rate in rates if rate < high), default=0)
    rate = brentq(excess, low, high, xtol=float(RAREST) * 1e-16, rtol=1e-15, maxiter=500)
    simple = replace(banner, rates=(Fraction(rate).limit_denominator(10_000),))
    if success(simple, event).exact == want:
        return simple
    # A rate that is a hair too low would be said to need one pull more than it was solved for.
    step = math.ulp(rate)
    while rate < high and excess(rate) <= 0:
        rate, step = min(rate + step, high), 2 * step
    return at(rate)


def solve_pulls(banner: Banner, event: Event | None, want: Fraction) -> Banner:
    """The banner with the fewest pulls that give the wanted chance."""
    if event and want == 1:
        raise InputError("--solve pulls with --event needs a chance under 100%. Try --want 99%.")
    most = BOOSTED_SEARCH.most if banner.boost_if else banner.box or int(100 / RAREST)
    lengths = [min(2**power, most) for power in range(most.bit_length() + 1)]
    searching = bool(event or banner.boost_if)
    ladder = (replace(banner, pulls=pulls) for pulls in lengths)
    _foresee(ladder, event, want, searching=searching)
    if searching:
        fewest = _search(banner, event, want, lengths)
    elif want == 1:
        costs.WORK.check(costs.worst_case_cost(banner))
        fewest = worst_case(banner)
    else:
        costs.WORK.check(costs.wait_cost(banner))
        fewest = wait(banner, [want]).fewest[0]
    if fewest is None:
        reach = f" up to {most:,}" if searching else ""
        raise InputError(
            f"No number of pulls{reach} gives a chance of {percent(want)} on this banner. "
            "Want less, or add --hard-pity or --spark."
        )
    return replace(banner, pulls=fewest)


def _search(banner: Banner, event: Event | None, want: Fraction, lengths: list[int]) -> int | None:
    def enough(pulls: int) -> bool:
        if want == 1:  # Doubles cannot tell a certainty from a near one.
            return (worst_case(replace(banner, pulls=pulls), pulls) or math.inf) <= pulls
        chance = _trial(replace(banner, pulls=pulls), event)
        if chance.exact is not None:
            return chance.exact >= want
        return chance.value >= want * (1 - 1e-13)

    if banner.boost_if:  # The boost moves with the last pull, so more pulls can be worse.
        unboosted = _trial(replace(banner, pulls=BOOSTED_SEARCH.most, boost_if=None), event).value
        for pulls in range(1, BOOSTED_SEARCH.most + 1):
            at_most = unboosted + float(banner.boost_if.low_miss) ** (pulls - 1)
            if at_most >= want * (1 - 1e-9) and enough(pulls):
                return pulls
        BOOSTED_SEARCH.check(BOOSTED_SEARCH.most + 1)
    if (high := next(filter(enough, lengths), None)) is None:
        return None
    return bisect_left(range(high), True, high // 2, key=enough)


def _foresee(
    ladder: Iterable[Banner], event: Event | None, want: Fraction, *, searching: bool = True
) -> None:
    """Refuse now what the search would refuse after climbing to about its answer."""
    below = None
    for banner in ladder:
        if searching:
            _check_trials(banner, event)
        hits = costs.expected_hits(banner) + banner.sparks(banner.pulls)
        if hits >= _mean_needed(banner, event, want):
            costs.WORK.check(costs.question_cost(below or banner))
            return
        below = banner
    if below and below.box:  # So high a want takes most of the box.
        costs.WORK.check(costs.question_cost(replace(below, pulls=max(1, below.box // 2))))


def _mean_needed(banner: Banner, event: Event | None, want: Fraction) -> float:
    """Roughly the mean hits that give the wanted chance, as if they were Poisson."""
    shares = {ALL_HITS: 1.0} | {name: float(rate / banner.rates[0]) for name, rate in banner.tiers}
    goals = event.conditions if event else [(ALL_HITS, ">=", banner.copies)]
    z = NormalDist().inv_cdf(float(want)) if want < 1 else 0
    means = (max(0, goal + z * math.sqrt(goal)) / (shares[name] or 1) for name, _, goal in goals)
    return max(means)


def _trial(banner: Banner, event: Event | None) -> Figure:
    _check_trials(banner, event)
    return success(banner, event)


def _check_trials(banner: Banner, event: Event | None) -> None:
    check_sizes(banner)
    cap = costs.likely_cap(banner) if event else banner.copies
    trials = max(_TRIALS, banner.pulls.bit_length())
    costs.WORK.check(trials * (costs.batch_cost(banner, cap) + event_cost(banner)))
