"""The one model: a player's states, and the moves that a pull makes between them.

Every exact or computed figure is a walk over these moves. Sparks are the exception: they depend
on nothing but the number of pulls, so they are added afterwards.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from housemath._calculators.pulls.banner import Banner

NEGLIGIBLE = 1e-40
_LONGEST_EXACT_CHAIN = 100
_KEPT_BITS = 256  # More than any inexact walk can see.


class State(NamedTuple):
    pity: int = 0  # Pulls since the last hit.
    owed: bool = False  # The next hit is featured.
    low: bool = False  # Every pull of this batch so far was a low miss.
    left: int = 0  # Items in the box.
    targets: int = 0  # Those of them that are hits.


ENOUGH = State(pity=-1)  # The count has reached the cap, and nothing else matters any more.

Place: TypeAlias = tuple[State, int]  # A state and a count of copies.
Moves: TypeAlias = dict[Place, Fraction]


class Machine:
    """A banner's moves. Copies are counted up to `cap`, which stands for that many or more."""

    def __init__(self, banner: Banner, cap: int) -> None:
        self.banner, self.cap = banner, cap
        low = banner.boost_if is not None
        self.start = State(banner.pity, banner.guaranteed, low, banner.box, banner.targets)
        # Long chains of extra tries are cut off once their chance is negligible.
        self._cuts = banner.explode and not banner.box and cap > _LONGEST_EXACT_CHAIN
        self.exact = not (self._cuts or banner.rounded)
        self._top = max(banner.certain_at - 1, 0)
        firsts: dict[tuple[Fraction, bool], int] = {}
        kinds = ((self._rate(slot), self._closes(slot)) for slot in range(banner.period))
        self.slots = [firsts.setdefault(kind, slot) for slot, kind in enumerate(kinds)]
        self.moves = self._moves if banner.box else cache(self._moves)  # A box never repeats.
        self._after_hit, self._extra_tries = cache(self._settle), cache(self._short_tries)

    def rough(self) -> "Machine":
        """The machine for a walk that rounds anyway. It is far quicker on chains of extra tries."""
        if self.exact and self.banner.explode:
            return Machine(replace(self.banner, rounded=True), self.cap)
        return self

    def slot(self, pulls: int) -> int:
        """The slot of the pull after so many, named by the first slot with the same rules."""
        return self.slots[pulls % len(self.slots)]

    def _rate(self, slot: int) -> Fraction:
        return self.banner.rates[slot % len(self.banner.rates)]

    def _closes(self, slot: int) -> bool:
        return self.banner.boost_if is not None and slot == self.banner.pulls - 1

    def _moves(self, state: State, slot: int) -> Moves:
        """The chance of each next state, and of the copies gained on the way, in one pull."""
        if state == ENOUGH:
            return {(ENOUGH, 0): Fraction(1)}
        boost, closes = self.banner.boost_if, self._closes(slot)
        bonus = boost.step if boost and closes and state.low else 0
        moves: Moves = defaultdict(Fraction)
        for chance, hit, after in self._tries(state, slot, bonus):
            if hit:
                settled = self._after_hit(after._replace(pity=0, low=closes), slot)
                for place, share in settled.items():
                    moves[place] += chance * share
                continue
            after = after._replace(pity=min(state.pity + 1, self._top), low=closes)
            if boost and state.low and not closes:
                low = min(boost.low_miss, chance)
                moves[after._replace(low=True), 0] += low
                chance -= low
            moves[after, 0] += chance
        return {place: chance for place, chance in moves.items() if chance}

    def _tries(
        self, state: State, slot: int, bonus: Fraction | int = 0
    ) -> Iterator[tuple[Fraction, bool, State]]:
        """The ways that a try and its rerolls end: the chance, whether it hit, and the state."""
        banner = self.banner
        missed = Fraction(1)
        if banner.box:
            for _ in range(min(1 + banner.rerolls, state.left)):
                left, targets = state.left - 1, state.targets - 1
                if missed and state.targets:
                    hit = missed * banner.with_pity(Fraction(state.targets, state.left), state.pity)
                    yield hit, True, state._replace(left=left, targets=targets)
                    missed -= hit
                state = state._replace(left=left)
        else:
            rate = min(banner.with_pity(self._rate(slot), state.pity) + bonus, Fraction(1))
            if hit := banner.with_rerolls(rate):
                yield hit, True, state
                missed -= hit
        if missed:
            yield missed, False, state

    def _short_tries(self, state: State, slot: int) -> list[tuple[Fraction, bool, State]]:
        return [(self._short(chance), hit, end) for chance, hit, end in self._tries(state, slot)]

    def _short(self, chance: Fraction) -> Fraction:
        """Unless exact, a chance's leading bits: each link of a chain would add thousands."""
        over, under = chance.as_integer_ratio()
        if self.exact or over.bit_length() <= _KEPT_BITS:
            return chance
        shift = _KEPT_BITS + under.bit_length() - over.bit_length()
        return Fraction((over << shift) // under, 1 << shift)

    def _settle(self, state: State, slot: int) -> Moves:
        """Where a hit leads, once every extra try that it earns is over."""
        settled: Moves = defaultdict(Fraction)
        hits: Moves = defaultdict(Fraction, {(state, 0): Fraction(1)})
        while hits:
            # In this order no place is reached again, other than straight from itself.
            place = min(hits, key=lambda hit: (hit[1], -hit[0].left, hit[0].owed))
            chance = self._short(hits.pop(place))
            if self._cuts and chance < NEGLIGIBLE:
                settled[ENOUGH, self.cap] += chance
                continue
            ends = list(self._follow(place, slot))
            chance /= 1 - sum(share for share, hit, end in ends if hit and end == place)
            for share, hit, end in ends:
                if not (hit and end == place):
                    (hits if hit else settled)[end] += chance * share
        return settled

    def _follow(self, place: Place, slot: int) -> Iterator[tuple[Fraction, bool, Place]]:
        """One hit is featured or not, and may earn a try: the chance, a new hit, the place."""
        state, got = place
        featured = Fraction(1) if state.owed else self.banner.featured
        kinds = (featured, got + 1, False), (1 - featured, got, self.banner.guarantee)
        for share, count, owed in kinds:
            if not share:
                continue
            if count >= self.cap:
                yield share, False, (ENOUGH, self.cap)
            elif self.banner.explode:
                for chance, hit, after in self._extra_tries(state._replace(owed=owed), slot):
                    yield share * chance, hit, (after, count)
            else:
                yield share, False, (state._replace(owed=owed), count)
