"""The simulated twin: batches played try by try, from the rules and without the machine."""

from dataclasses import dataclass
from typing import Any

from housemath._calculators.pulls.banner import Banner
from housemath._calculators.pulls.events import ALL_HITS, Event
from housemath._core.figure import Figure
from housemath._core.intervals import measured_mean, measured_share
from housemath._core.limits import Limit
from housemath._core.progress import progress

TRIES = Limit(
    "pulls and rerolls in --simulate, counting at least 2,000 batches",
    5 * 10**9,
    "Simulate fewer batches, or shorter ones.",
)

_CHUNK = 1 << 15
_OVERHEAD = 2_000  # A pull costs as much as this many batches, however few there are.


@dataclass(frozen=True)
class Simulated:
    batches: int
    seed: int
    at_least_one: Figure
    chance: Figure
    mean: Figure


def check_simulation(banner: Banner, batches: int) -> None:
    chain = 1 / (1 - banner.extra_try()) if banner.explode and not banner.box else 1
    TRIES.check(max(batches, _OVERHEAD) * banner.pulls * (1 + banner.rerolls) * chain)


def simulate(
    banner: Banner, event: Event | None, batches: int, seed: int, variance: float
) -> Simulated:
    """`variance` is that of the hits in one batch, as counted."""
    import numpy as np

    rng = np.random.default_rng(seed)
    some = successes = total = 0
    with progress("Simulating", batches * banner.pulls) as advance:
        for first in range(0, batches, _CHUNK):
            players = _Players(np, rng, banner, min(_CHUNK, batches - first))
            for slot in range(banner.pulls):
                players.pull(slot)
                advance(len(players.copies))
            copies = players.copies + banner.sparks(banner.pulls)
            met = _meets(event, banner, copies, rng) if event else copies >= banner.copies
            some += int((copies > 0).sum())
            successes += int(met.sum())
            total += int(copies.sum())
    shares = measured_share(some, batches), measured_share(successes, batches)
    return Simulated(batches, seed, *shares, measured_mean(total / batches, variance, batches))


def _meets(event: Event, banner: Banner, hits: Any, rng: Any) -> Any:
    met = event.allows(ALL_HITS, hits)
    if banner.tiers:
        counts = rng.multinomial(hits, [float(rate / banner.rates[0]) for _, rate in banner.tiers])
        for (name, _), column in zip(banner.tiers, counts.T, strict=True):
            met &= event.allows(name, column)
    return met


class _Players:
    """Many players side by side. `who` is always an array of their indices."""

    def __init__(self, np: Any, rng: Any, banner: Banner, size: int) -> None:
        self.np, self.rng, self.banner = np, rng, banner
        self.everyone = np.arange(size)
        self.copies = np.zeros(size, dtype=np.int64)
        self.pity = np.full(size, banner.pity)
        self.owed = np.full(size, banner.guaranteed)
        self.low = np.full(size, True)
        self.left, self.targets = np.full(size, banner.box), np.full(size, banner.targets)

    def pull(self, slot: int) -> None:
        banner, boost = self.banner, self.banner.boost_if
        rate = self._rate(self.everyone, slot)
        if boost and slot == banner.pulls - 1:
            rate = self.np.minimum(rate + self.low * float(boost.step), 1)
        who = self._try(self.everyone, rate)
        self.pity += 1
        if boost:
            self.low[who] = False
            self.low &= self.rng.random(len(rate)) * self._miss_chance(rate) < float(boost.low_miss)
        while len(who):
            self.pity[who] = 0
            featured = self.owed[who] | (self.rng.random(len(who)) < float(banner.featured))
            self.copies[who] += featured
            self.owed[who] = ~featured & banner.guarantee
            who = self._try(who, self._rate(who, slot)) if banner.explode else who[:0]

    def _rate(self, who: Any, slot: int) -> Any:
        banner, np, pull = self.banner, self.np, self.pity[who] + 1
        if banner.box:
            rate = self.targets[who] / np.maximum(self.left[who], 1)
        else:
            steps = np.maximum(pull - banner.ramp_from + 1, 0)
            base = float(banner.rates[slot % len(banner.rates)])
            rate = np.minimum(base + float(banner.ramp) * steps, 1)
        if banner.hard_pity:
            rate[(pull >= banner.hard_pity) & ((self.targets[who] > 0) | (not banner.box))] = 1
        return rate

    def _try(self, who: Any, rate: Any) -> Any:
        """Those who hit, on a try or one of its rerolls."""
        banner, winners = self.banner, []
        for _ in range(1 + banner.rerolls):
            roll = self.rng.random(len(who))
            hit = roll < rate
            winners.append(who[hit])
            if banner.box:
                self.left[who] -= 1
                self.targets[who] -= hit
            again = ~hit if banner.reroll_on is None else ~hit & (1 - roll <= self._earning)
            who = who[again]
            rate = self._rate(who, 0) if banner.box else self._reroll_rate(rate[again])
        return self.np.concatenate(winners)

    @property
    def _earning(self) -> float:
        return 1.0 if self.banner.reroll_on is None else float(self.banner.reroll_on)

    def _reroll_rate(self, rate: Any) -> Any:
        fixed = self.banner.reroll_rate
        return rate if fixed is None else self.np.full(len(rate), float(fixed))

    def _miss_chance(self, rate: Any) -> Any:
        """A low miss is given as a share of all pulls, so it needs the share that miss."""
        missed, trying = 1.0, 1.0
        for _ in range(1 + self.banner.rerolls):
            missed = missed - trying * rate
            trying = trying * self.np.minimum(1 - rate, self._earning)
            rate = self._reroll_rate(rate)
        return missed
