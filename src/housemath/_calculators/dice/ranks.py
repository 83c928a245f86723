"""Keeping and dropping by rank.

The faces are dealt out from one end, a face at a time, until the kept dice are settled. That takes
a finite number of steps even where explosions make the pool endless, so nothing is cut off.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from housemath._calculators.dice.distribution import (
    ZERO,
    Bound,
    Distribution,
    Part,
    add,
    constant,
    pooled,
    repeat,
    somewhere,
    split,
)
from housemath._calculators.dice.hands import (
    CERTAIN,
    Fates,
    Hand,
    Hands,
    Held,
    Kind,
    binomial,
    endless,
    hand_of,
    replaced,
    run_length,
    size,
)
from housemath._calculators.dice.syntax import Select
from housemath._calculators.dice.work import spend

Worth: TypeAlias = Callable[[Distribution], Distribution]
ALL = 10**9  # More dice than any pool holds.


class State(NamedTuple):
    """Of the dice in `hand`, the first `skip` are dropped and the next `take` join `kept`."""

    hand: Hand
    skip: int
    take: int
    kept: Hand = frozenset()


def window(selects: Sequence[Select], dice: int, from_top: bool) -> tuple[int, int]:
    """The dice to skip from one end, and then to take."""
    skip, take = 0, dice
    for select in selects:
        named = min(select.count, take)
        left = named if select.keep else take - named
        if (select.highest == from_top) != select.keep:
            skip += take - left
        take = left
    return (skip, take) if take else (0, 0)


def _open_window(selects: Sequence[Select], hand: Hand, from_top: bool) -> tuple[int, int] | None:
    """A window that is right however long the hand's runs are, if this end has one."""
    skip, take = window(selects, ALL, from_top)
    if skip > ALL // 2 or ALL // 2 < skip + take < ALL:
        return None
    sizes = range(size(hand), size(hand) + sum(select.count for select in selects) + 2)
    spend(len(sizes) * 10 * len(selects))
    for dice in sizes:
        left = max(0, min(take, dice - skip))
        if window(selects, dice, from_top) != ((skip, left) if left else (0, 0)):
            return None
    return skip, ALL if skip + take == ALL else take


def _start(hands: Hands, selects: Sequence[Select]) -> tuple[bool, dict[State, Fraction]]:
    """The end to deal from, which is the one that settles sooner, and the first states."""
    plans = []
    for from_top in (True, False):
        states, deepest = {}, 0
        for hand, chance in hands.items():
            if not endless(hand):
                skip, take = window(selects, size(hand), from_top)
                take = ALL if skip + take == size(hand) else take
            elif found := _open_window(selects, hand, from_top):
                skip, take = found
            else:
                break
            states[State(hand, skip, take)] = chance
            deepest = max(deepest, skip + take % ALL)
        else:
            plans.append((deepest, from_top, states))
    if not plans:
        # One step alone always has such an end.
        return _start(selected(hands, selects[:1]), selects[1:])
    return min(plans, key=lambda plan: plan[0])[1:]


def aligned(hands: Hands) -> Hands:
    """The hands with one tail for all dice, above every face, so that it ranks like a face."""
    dice = {kind.die for hand in hands for kind, _ in hand}
    if not any(die.tail for die in dice):
        return hands
    usable = {die for die in dice if die.tail and (die.can_cut() or _all_tail(die))}
    floor = min((die.tail[0] for die in usable if die.tail), default=math.inf)

    def fates(kind: Kind, number: int) -> Fates:
        die, again, chance = kind.die, kind.again, CERTAIN
        if die.tail and die not in usable:
            if not die.ways:
                return
            known = 1 - die.share(die.lost)
            chance = (1 - again) / (1 - again * known) if again else known
            die, again = Distribution(die.ways), again * known
        yield chance**number, [(Kind(die.cut(floor), again), number)]

    return replaced(hands, fates)


def _all_tail(die: Distribution) -> bool:
    return not die.ways and die.span[0] > 0


class _Dealer:
    """Deals the faces. With a `worth`, kept dice are scored at once, so that more states merge."""

    def __init__(self, from_top: bool, worth: Worth | None) -> None:
        self.from_top, self.worth = from_top, worth
        self.peel = cache(self._peel)
        self.scored = cache(self._scored)

    def settle(self, first: dict[State, Fraction]) -> Iterator[tuple[Fraction, Distribution, Hand]]:
        """Each way to end: its chance, the score so far, and the kept dice not yet scored."""
        waiting: dict[tuple[Bound, int], dict[State, list[Part]]] = {}

        def queue(state: State, part: Part) -> None:
            waiting.setdefault(self._turn(state), defaultdict(list))[state].append(part)

        for state, chance in first.items():
            queue(state, (chance, ZERO))
        while waiting:
            spend(len(waiting) / 4)
            for state, parts in waiting.pop(min(waiting)).items():
                chance, score = pooled(parts)
                if _settled(state):
                    yield chance, score, hand_of([*state.kept, *state.hand])
                    continue
                for share, after, gain in self._deal(state):
                    queue(after, (chance * share, add(score, gain)))

    def _rank(self, die: Distribution) -> Bound:
        """Lower for a die whose next face comes sooner."""
        if self.from_top:
            return -(die.tail[0] if die.tail else die.span[1])
        return die.span[0]

    def _turn(self, state: State) -> tuple[Bound, int]:
        """States are dealt in this order, so that all the ways to reach one have merged."""
        if _settled(state):
            return math.inf, 0
        ranks = [self._rank(kind.die) for kind, _ in state.hand]
        return min(ranks), -ranks.count(min(ranks))

    def _peel(self, kind: Kind) -> tuple[Distribution, Fraction, Kind | None]:
        """A kind's next face, the chance of it, and the kind without it."""
        face = self._rank(kind.die) * (-1 if self.from_top else 1)
        sides = split(kind.die, lambda low, _: low == face)
        chance, shown = sides[True]
        shown = somewhere(shown.tail) if shown.tail else constant(next(iter(shown.ways)))
        rest = Kind(sides[False][1], kind.again * (1 - chance) or 0) if False in sides else None
        if kind.again:
            chance = kind.again * chance / (kind.again * chance + 1 - kind.again)
        return shown, chance, rest

    def _scored(self, face: Distribution, number: int) -> Distribution:
        return repeat(self.worth(face), number) if self.worth and number else ZERO

    def _deal(self, state: State) -> Iterator[tuple[Fraction, State, Distribution]]:
        kind, number = min(state.hand, key=lambda dice: self._rank(dice[0].die))
        others = state.hand - {(kind, number)}
        face = self.peel(kind)[0]
        for chance, shown, rest in self._showings(kind, number, state):
            spend(60)
            taken = max(0, min(shown - state.skip, state.take))
            take = ALL if state.take == ALL else state.take - taken
            hand = hand_of([*others, *rest]) if take else frozenset()
            kept = state.kept if self.worth else hand_of([*state.kept, (Kind(face), taken)])
            after = State(hand, max(0, state.skip - shown), take, kept)
            yield chance, after, self.scored(face, taken)

    def _showings(
        self, kind: Kind, number: int, state: State
    ) -> Iterator[tuple[Fraction, int, Held]]:
        """The chance that so many dice show the next face, and the dice that then remain."""
        _, chance, rest = self.peel(kind)
        enough, left = state.skip + state.take, CERTAIN
        if not kind.again:
            for shown, share in binomial(number, chance):
                if shown >= enough:
                    break
                left -= share
                yield share, shown, [(rest, number - shown)] if rest else []
        else:
            # Each die that shows the face is followed by one more run of the other faces.
            for shown in range(state.skip if state.take == ALL else enough):
                share = run_length(number, chance, shown)
                left -= share
                yield share, shown, [(rest, number + shown)] if rest else []
        if kind.again and state.take == ALL:
            # The last die to skip turns up after some runs have ended; the others start afresh.
            for ended in range(number):
                runs = [(rest, state.skip + ended)] if rest else []
                share = run_length(state.skip, 1 - chance, ended)
                yield share, state.skip, [(kind, number - ended), *runs]
        elif left:
            yield left, enough, []


def _settled(state: State) -> bool:
    return not state.hand or (state.take == ALL and not state.skip)


def selected(hands: Hands, selects: Sequence[Select]) -> Hands:
    """The hands that are left after keeping and dropping."""
    from_top, first = _start(aligned(hands), selects)
    after: Hands = defaultdict(Fraction)
    for chance, _, hand in _Dealer(from_top, None).settle(first):
        after[hand] += chance
    return after


def scores(
    hands: Hands, selects: Sequence[Select], worth: Worth
) -> Iterator[tuple[Fraction, Distribution, Hand]]:
    """As `selected`, with most of the kept dice already scored."""
    from_top, first = _start(aligned(hands), selects)
    return _Dealer(from_top, worth).settle(first)
