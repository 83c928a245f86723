"""What a question will cost, estimated from the banner alone, before any work is done.

The unit is one multiplication in an array, a few nanoseconds.
"""

import math
from fractions import Fraction

from housemath._calculators.pulls.banner import Banner
from housemath._core.limits import Limit

WORK = Limit(
    "steps in counting a banner",
    3 * 10**9,
    "Ask about fewer pulls, copies or rates, or a shorter pity.",
)
HITS = Limit("hits in a batch, on average", 20_000, "Ask about fewer pulls.")

INTERPRETED = 80  # The same multiplication in the interpreter.
_MOVE = 8_000  # Working out the moves from one state.
_ARRAY_PULL = 2_500  # NumPy's overhead in one pull.
_ARRAY_ITEM = 200  # Dearer than the time alone, so that the arrays stay under 400 MB.
_EXACT_BUDGET = 400_000 * INTERPRETED


def states(banner: Banner) -> int:
    owing = banner.guarantee or banner.guaranteed
    return max(banner.certain_at, 1) * (1 + owing) * (2 if banner.boost_if else 1)


def digits(banner: Banner) -> int:
    """About how many bits a pull adds to an exact denominator."""
    shares = [*banner.rates, banner.ramp, *(banner.boost_if or ())]
    shares += [share for share in (banner.reroll_rate, banner.reroll_on) if share]
    bits = math.lcm(*{share.denominator for share in shares}).bit_length()
    return bits * (1 + banner.rerolls) + banner.featured.denominator.bit_length()


def hit_rate(banner: Banner) -> float:
    """About how many pulls in one hit, featured or not, in the long run."""
    firsts = [Fraction(banner.targets, banner.box)] if banner.box else banner.rates
    rates = [float(banner.with_rerolls(rate)) for rate in firsts]
    rate = sum(rates) / len(rates)
    if banner.boost_if:
        low_miss, step = map(float, banner.boost_if)
        rate = min(1, rate + low_miss ** (banner.pulls - 1) * step / banner.pulls)
    gap, reach, ramp = 0.0, 1.0, float(banner.ramp) * (1 + banner.rerolls)
    for pull in range(1, banner.certain_at + 1):
        gap += reach
        reach *= max(0, 1 - rate - ramp * max(0, pull + 1 - banner.ramp_from))
    return 1 / gap if gap else rate


def _featured_share(banner: Banner) -> float:
    return float(1 / (2 - banner.featured) if banner.guarantee else banner.featured)


def _burst(banner: Banner) -> float:
    """The hits that one hit becomes, with its extra tries."""
    return 1 / (1 - float(banner.extra_try())) if banner.explode and not banner.box else 1


def expected_hits(banner: Banner) -> float:
    """About how many copies a batch brings, without sparks."""
    return banner.pulls * hit_rate(banner) * _burst(banner) * _featured_share(banner)


def likely_cap(banner: Banner) -> int:
    """A count that a batch cannot reach, or hardly ever does."""
    if banner.box:
        return 1 + (banner.targets if banner.explode else min(banner.targets, banner.pulls))
    mean, burst = expected_hits(banner), _burst(banner)
    cap = math.ceil(mean + 10 * math.sqrt(mean * (2 * burst - 1)) + 45 * burst - 20)
    if banner.explode:
        return cap
    return banner.pulls + 1 if banner.pulls <= 300 else min(cap, banner.pulls + 1)


def _branches(banner: Banner, cap: int) -> float:
    """The moves from one state."""
    return 3 + (min(cap, 92 * _burst(banner)) if banner.explode else 0)


def exact_is_cheap(banner: Banner, pulls: int, cap: int, *, every_pull: bool = False) -> bool:
    """Whether to count in integers. `every_pull` also reduces a fraction after each pull."""
    bits = pulls * digits(banner) * (cap if banner.explode else 1)
    reached = min(states(banner), 4 * pulls)
    moves = pulls * reached * _branches(banner, cap) * (3 + cap / 3)
    reducing = (pulls if every_pull else cap) * (bits / 500) ** 2
    return (moves * (1 + bits / 4000) + reducing) * INTERPRETED < _EXACT_BUDGET


def _arrays(banner: Banner, pulls: float, cap: int) -> float:
    moves = states(banner) * _branches(banner, cap)
    kinds = len(set(banner.rates)) + bool(banner.boost_if)
    building = kinds * moves * (_MOVE / 3 * (1 + digits(banner) / 300) + cap * _ARRAY_ITEM)
    return building + pulls * (moves * cap + _ARRAY_PULL)


def _leaps(banner: Banner, hits: float, cap: int) -> float:
    burst, owing = _burst(banner), 4 if banner.guarantee else 1
    width = min(cap, 27 * math.sqrt(hits * (2 * burst - 1)) + 92 * burst)
    cycle = banner.period * states(banner) * width * _branches(banner, cap) / 2
    return (1.5 * owing * width**2 + cycle) * math.sqrt(owing) * INTERPRETED


def _box(banner: Banner, pulls: int, cap: int) -> float:
    hits = min(pulls if not banner.explode else banner.box, banner.targets)
    places = min(hits + 1, cap) * (hits + 1 if banner.featured < 1 else 1)
    spread = min(banner.box, 1 + pulls * banner.rerolls / 2 + hits * banner.explode)
    draws = (1 + banner.rerolls) * (hits if banner.explode else 1)
    return pulls * places * spread * min(states(banner), 2 * pulls) * draws * _MOVE


def batch_cost(banner: Banner, cap: int) -> float:
    if banner.box:
        return _box(banner, banner.pulls, cap)
    if banner.certain_at:
        return _arrays(banner, banner.pulls, cap)
    return _leaps(banner, expected_hits(banner), cap)


def wait_cost(banner: Banner) -> float:
    """The cost of the mean and the percentiles of the pulls needed."""
    copies = banner.copies
    if banner.box:
        return _box(banner, banner.box, copies)
    gap = 1 / max(hit_rate(banner) * _featured_share(banner), 1e-30)
    if banner.spark:
        tail = gap * (copies + 10 * math.sqrt(copies) + 45)
        return _arrays(banner, min(banner.spark * copies, tail), copies)
    exits = banner.period * _branches(banner, copies)
    mean = (states(banner) + copies) * banner.period * exits * INTERPRETED
    if banner.certain_at:
        mean += banner.period**3 * INTERPRETED * (banner.featured < 1)
        return mean + _arrays(banner, gap * (copies + 4 * math.sqrt(copies)), copies)
    return mean + 4 * _leaps(banner, copies, copies)


def worst_case_cost(banner: Banner) -> float:
    if banner.box:
        return _box(banner, banner.box, banner.targets + 1)
    pulls = 2 * banner.copies * (banner.certain_at + banner.period)
    return pulls * states(banner) * _branches(banner, banner.copies) * INTERPRETED


def question_cost(banner: Banner) -> float:
    """The cost of one banner's figures. A batch with too many hits to list is refused here."""
    HITS.check(round(expected_hits(banner)) + banner.sparks(banner.pulls))
    return batch_cost(banner, likely_cap(banner)) + wait_cost(banner)
