"""Every figure of a slot, each worked out when it is first asked for."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Generic, TypeVar

from housemath._core.figure import Figure
from housemath._engine.analyser import Chances
from housemath._engine.chances import EXACT_BITS
from housemath._engine.laws import Law, Uncountable, WeightedLaw
from housemath._games.slots.analysis.capped import capped_round, capped_spin, totals_under
from housemath._games.slots.analysis.effort import Effort
from housemath._games.slots.analysis.misses import misses
from housemath._games.slots.analysis.moments import moments
from housemath._games.slots.analysis.passes import Largest, every_pay, largest
from housemath._games.slots.analysis.returns import Parts, Paytable, free_spins_played
from housemath._games.slots.analysis.sample import Sample
from housemath._games.slots.machine import Machine, Reels

T = TypeVar("T")

_SEARCH = 0.5  # The share of the effort that the largest win may take.
_NOISE = 1e-15  # What a Fourier transform leaves where there is no chance.


class _Shared(Generic[T]):
    """A count made once for each set of reels, also where it proves too large."""

    def __init__(self, count: Callable[[Reels], T]) -> None:
        self._count = count
        self._known: list[tuple[Reels, T | Uncountable]] = []

    def __call__(self, reels: Reels) -> T:
        found = next((found for known, found in self._known if known == reels), None)
        if found is None:
            try:
                found = self._count(reels)
            except Uncountable as error:
                found = Uncountable(str(error))  # Without the frames, which hold the states.
            self._known.append((reels, found))
        if isinstance(found, Uncountable):
            raise found
        return found


class Count:
    """The figures of a whole round. `spin` has those of one spin without its free spins."""

    def __init__(
        self, machine: Machine, paytable: Paytable | None = None, share: float = 1
    ) -> None:
        """A `paytable` may come from a machine that differs in its reels alone.

        Each count gets that `share` of the usual effort.
        """
        self._share = share
        self.machine, self.paytable = machine, paytable or Paytable(machine)
        self.free_spins = free_spins_played(machine)
        self.samples: list[Sample] = []
        self._misses = _Shared(lambda reels: misses(machine, reels, Effort(share)))
        self._moments = _Shared(lambda reels: moments(self.paytable, reels, Effort(share)))
        self._grids = _Shared(lambda reels: every_pay(machine, reels, Effort(share)))
        self._largest = _Shared(lambda reels: self._most(reels, machine.scatter_pays))

    @cached_property
    def spin(self) -> "Count":
        if not self.free_spins:
            return self
        alone = self.machine._replace(free_spins=(0,) * len(self.machine.free_spins))
        spin = Count(alone, self.paytable, self._share)
        spin._misses, spin._moments, spin._grids = self._misses, self._moments, self._grids
        spin._largest, spin.samples = self._largest, self.samples
        return spin

    @cached_property
    def parts(self) -> Parts:
        """Before any cap."""
        return self.paytable.parts(self.machine)

    def chances(self) -> Chances:
        return Chances(self.rtp, self.sd, hit_rate=self.hit_rate)

    def counted_rtp(self) -> Fraction | float:
        """Raises `Uncountable`."""
        if not self.cap_bites:
            return self._uncapped
        mean = self._under_cap()[0]
        return min(mean, float(self._uncapped)) if isinstance(mean, float) else mean

    @cached_property
    def rtp(self) -> Figure:
        with suppress(Uncountable):
            return Figure.of(self.counted_rtp())
        found, high, low = self._sample.rtp(), float(self._uncapped), 0.0
        with suppress(Uncountable):  # What a cap c takes from x is at most x^2 / 4c.
            low = max(low, high - self._square() / (4 * float(self.machine.cap or 0)))
        start, end = max(found.low or 0, low), min(found.high or 0, high)
        if start < end:
            low, high = start, end
        return Figure.measured((low + high) / 2, low, high, self._sample.rounds)

    @cached_property
    def sd(self) -> Figure:
        try:
            return self.counted_sd()
        except Uncountable:
            return self._sample.sd()

    def counted_sd(self) -> Figure:
        """Raises `Uncountable`."""
        if not self.cap_bites:
            return _deviation(self._uncapped, self._square())
        return _deviation(*self._under_cap())

    @cached_property
    def hit_rate(self) -> Figure:
        try:
            return Figure.of(self.counted_hit_rate())
        except Uncountable:
            return self._sample.hit_rate()

    def counted_hit_rate(self) -> Fraction | float:
        """Raises `Uncountable`."""
        base = self._blanks(self.machine.base)
        if base.keys() <= {0}:
            return 1 - base.get(0, Fraction(0))
        dry = _dry(self._blanks(self.machine.free))
        if isinstance(dry, Fraction) and max(base) * dry.denominator.bit_length() > EXACT_BITS:
            dry = float(dry)
        return 1 - sum(chance * dry**award for award, chance in base.items())

    def law_up_to(self, top: Fraction) -> Law:
        """Of the rule's results. Those that pay over `top` may be lumped. Raises `Uncountable`."""
        machine, unit = self.machine, self.machine.unit()
        lump = max(math.floor(top * unit), 0) + 1
        lump = min(lump, int(machine.cap * unit)) if machine.cap else lump
        base = self._grids(machine.base)
        if not self.free_spins:
            ways = Counter[int]()
            for (pay, _), count in base.items():
                ways[min(pay, lump)] += count
            return WeightedLaw(ways)
        effort = Effort(2 * self._share)
        step, chances = totals_under(lump, machine, base, self._grids(machine.free), effort)
        effort.spend(200 * len(chances))
        found = {at * step: chance for at, chance in enumerate(chances.tolist())}
        found[lump] = 1 - float(chances.sum())
        return WeightedLaw({pay: chance for pay, chance in found.items() if chance > _NOISE})

    @cached_property
    def max_win(self) -> Largest | None:
        """None where retriggers leave no bound."""
        cap, most = self.machine.cap, self._most_uncapped
        return Largest(cap, True) if cap and (most is None or most.pay >= cap) else most

    @cached_property
    def cap_bites(self) -> bool:
        """False only where it is proven that no round passes the cap."""
        if not (cap := self.machine.cap):
            return False
        most = self._most_uncapped
        return most is None or most.pay > cap or not most.proven

    @cached_property
    def _uncapped(self) -> Fraction:
        return sum(self.parts, Fraction(0))

    @cached_property
    def _sample(self) -> Sample:
        self.samples.append(Sample(self.machine))
        return self.samples[-1]

    @cached_property
    def _capped(self) -> tuple[Fraction, Fraction] | tuple[float, float] | None:
        machine = self.machine
        with suppress(Uncountable):
            if not self.free_spins:
                return capped_spin(machine, self._grids(machine.base))
            base, free = self._grids(machine.base), self._grids(machine.free)
            return capped_round(machine, base, free, Effort(2 * self._share))
        return None

    def _under_cap(self) -> tuple[Fraction, Fraction] | tuple[float, float]:
        if not self._capped:
            raise Uncountable("The return under this cap is too large to count.")
        return self._capped

    def _square(self) -> float:
        """The mean square of a round before any cap. Free spins are a branching process."""
        machine = self.machine
        if not self.free_spins:
            return self._moments(machine.base).square
        pairs = [award * (award - 1) for award in machine.free_spins]
        awards = machine.mean(machine.base, machine.free_spins)
        tree = float(self.parts.free_spins / awards)  # One free spin, with all that it sets off.

        def known(reels: Reels, scale: float) -> float:
            """All of the square but that of each free spin awarded."""
            square, awarded = self._moments(reels)
            both = float(machine.mean(reels, pairs))
            return scale**2 * square + 2 * scale * awarded * tree + both * tree**2

        each = known(machine.free, float(machine.multiplier))
        return known(machine.base, 1) + float(self.free_spins) * each

    def _blanks(self, reels: Reels) -> dict[int, Fraction]:
        """The chance that a spin pays nothing, by its award of free spins."""
        chances: dict[int, Fraction] = {}
        for award, ways in zip(self.machine.free_spins, self._misses(reels), strict=True):
            if ways:
                chances[award] = chances.get(award, 0) + Fraction(ways, self.machine.grids(reels))
        return chances

    def _most(self, reels: Reels, bonus: Sequence[Fraction]) -> Largest:
        found = largest(self.machine, reels, bonus, Effort(_SEARCH * self._share))
        if found.proven:
            return found
        return Largest(max([found.pay, *(win.pay for win in self.paytable.hits(reels))]), False)

    @cached_property
    def _most_uncapped(self) -> Largest | None:
        machine = self.machine
        if not self.parts.free_spins:
            return self._largest(machine.base)
        again = max(machine.free_spins[count] for count in machine.scatters(machine.free))
        if again > 1:
            return None
        free = self._largest(machine.free)

        def with_awards(reels: Reels, each: Fraction) -> Largest:
            pairs = zip(machine.scatter_pays, machine.free_spins, strict=True)
            return self._most(reels, [pay + award * each for pay, award in pairs])

        # A chain of single retriggers adds nothing only if none of its links can pay.
        links = with_awards(machine.free, free.pay + 1) if again else Largest(Fraction(0), True)
        if links.pay > free.pay + 1:
            return None
        most = with_awards(machine.base, free.pay * machine.multiplier)
        return Largest(most.pay, most.proven and free.proven and links.proven)


def _deviation(mean: Fraction | float, square: Fraction | float) -> Figure:
    variance = square - mean**2
    # In doubles, a machine that always pays the same leaves a trace of rounding.
    noise = isinstance(variance, float) and variance < 1e-13 * square
    return Figure.root(0.0 if noise else variance)


def _dry(blanks: dict[int, Fraction]) -> Fraction | float:
    """The chance that a free spin, and all that it sets off, pays nothing."""
    if blanks.keys() <= {0, 1}:
        return blanks.get(0, Fraction(0)) / (1 - blanks.get(1, Fraction(0)))
    low, high = 0.0, 1.0
    for _ in range(64):  # Free spins end on average, so there is one root.
        middle = (low + high) / 2
        over = math.fsum(chance * middle**award for award, chance in blanks.items()) > middle
        low, high = (middle, high) if over else (low, middle)
    return low
