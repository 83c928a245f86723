"""Keeping and dropping by rank, in any mixture of hands (see `mixtures`).

A dynamic programme sweeps over the faces, from the highest down or from the lowest up. A step asks
how many dice of one kind show the next face; the rest are then known not to show it. The state is
the dice still unseen, and how many are yet to be skipped and taken. The sweep stops once the kept
dice are settled, which takes finitely many steps even for a run, so it adds nothing to the tail.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from housemath._calculators.dice import distribution as dist, mixtures
from housemath._calculators.dice.budget import spend
from housemath._calculators.dice.distribution import ZERO, Bound, Case, Distribution
from housemath._calculators.dice.mixtures import CERTAIN, DieKind, Hand, Mixture, hand_of
from housemath._calculators.dice.per_die import DieFunction
from housemath._calculators.dice.syntax import ByRank

# One way for a sweep to end: its chance, the score so far, and the kept dice not yet scored.
Ending: TypeAlias = tuple[Fraction, Distribution, Hand]
ALL = 10**9  # Stands for infinity: more dice than any pool holds.


class SweepState(NamedTuple):
    """Of the `unseen` dice, the first `skip` are dropped and the next `take` join `kept`."""

    unseen: Hand
    skip: int
    take: int
    kept: Hand = frozenset()

    def is_settled(self) -> bool:
        return not self.unseen or (self.take == ALL and not self.skip)


def window(steps: Sequence[ByRank], dice: int, from_top: bool) -> tuple[int, int]:
    """Several keeps and drops as one *window*: the dice to skip from one end, then to take."""
    skip, take = 0, dice
    for step in steps:
        named = min(step.count, take)
        remaining = named if step.keep else take - named
        if (step.highest == from_top) != step.keep:  # The dice are dropped from our end.
            skip += take - remaining
        take = remaining
    return (skip, take) if take else (0, 0)


def _window_for_runs(steps: Sequence[ByRank], hand: Hand, from_top: bool) -> tuple[int, int] | None:
    """The (skip, take) that holds however long the runs are, or None if this end has none."""
    skip, take = window(steps, ALL, from_top)
    if skip > ALL // 2 or ALL // 2 < skip + take < ALL:
        return None  # An edge of the window is counted from the far end.
    # That window holds for large pools. Check the small sizes, where a step may run out of dice.
    least = mixtures.least_size(hand)
    sizes = range(least, least + sum(step.count for step in steps) + 2)
    spend(len(sizes) * 10 * len(steps))
    for dice in sizes:
        taken = max(0, min(take, dice - skip))
        if window(steps, dice, from_top) != ((skip, taken) if taken else (0, 0)):
            return None
    return skip, ALL if skip + take == ALL else take


def _plan(hands: Mixture, steps: Sequence[ByRank]) -> tuple[bool, dict[SweepState, Fraction]]:
    """Whether to sweep from the top, and the first states. Use the end nearer the kept dice."""
    plans = []
    for from_top in (True, False):
        states, most_seen = {}, 0
        for hand, chance in hands.items():
            if not mixtures.has_runs(hand):
                skip, take = window(steps, size := mixtures.least_size(hand), from_top)
                take = ALL if skip + take == size else take
            elif usable := _window_for_runs(steps, hand, from_top):
                skip, take = usable
            else:
                break
            states[SweepState(hand, skip, take)] = chance
            most_seen = max(most_seen, skip if take == ALL else skip + take)
        else:
            plans.append((most_seen, from_top, states))
    if not plans:
        # Neither end has one window for all the steps. A single step always has, so do it first.
        return _plan(kept_hands(hands, steps[:1]), steps[1:])
    return min(plans, key=lambda plan: plan[0])[1:]


def _with_common_tail(hands: Mixture) -> Mixture:
    """The hands with one tail for all dice, above every face, so that it ranks like a face."""
    tails = {kind.die: kind.die.tail for hand in hands for kind, _ in hand if kind.die.tail}
    if not tails:
        return hands
    rankable = {die for die in tails if die.can_truncate() or (not die.ways and die.span[0] > 0)}
    start = min((tails[die][0] for die in rankable), default=math.inf)

    def truncated(kind: DieKind, number: int) -> mixtures.Replacements:
        die, again, chance = kind.die, kind.again, CERTAIN
        if die.tail and die not in rankable:
            # This tail lies among the faces, so the rolls in which it comes up are left out.
            if not die.ways:
                return
            listed = 1 - die.chance(die.tail_ways)
            chance = (1 - again) / (1 - again * listed) if again else listed
            die, again = Distribution(die.ways), again * listed
        yield chance**number, [(DieKind(die.truncated(start), again), number)]

    return mixtures.replace_entries(hands, truncated)


class _Sweep:
    """With a `score`, dice are scored as soon as they are kept, so that more states merge."""

    def __init__(self, from_top: bool, score: DieFunction | None) -> None:
        self.from_top, self.score = from_top, score
        self.next_face = cache(self._next_face)
        self.face_score = cache(self._face_score)

    def endings(self, first: dict[SweepState, Fraction]) -> Iterator[Ending]:
        # By priority and then by state: the chance and the score of each path that leads there.
        waiting: dict[tuple[Bound, int], dict[SweepState, list[Case]]] = {}

        def enqueue(state: SweepState, path: Case) -> None:
            waiting.setdefault(self._priority(state), defaultdict(list))[state].append(path)

        for state, chance in first.items():
            enqueue(state, (chance, ZERO))
        while waiting:
            spend(len(waiting) / 4)
            for state, paths in waiting.pop(min(waiting)).items():
                chance, score = dist.merge(paths)
                if state.is_settled():
                    yield chance, score, hand_of([*state.kept, *state.unseen])
                    continue
                for share, next_state, gain in self._moves(state):
                    enqueue(next_state, (chance * share, dist.add(score, gain)))

    def _position(self, die: Distribution) -> Bound:
        """The die's next face, negated in a sweep from the top so that the least comes first."""
        if self.from_top:
            return -(die.tail[0] if die.tail else die.span[1])
        return die.span[0]

    def _priority(self, state: SweepState) -> tuple[Bound, int]:
        """A topological order, so that all the paths to a state merge before it is expanded."""
        if state.is_settled():
            return math.inf, 0
        positions = [self._position(kind.die) for kind, _ in state.unseen]
        return min(positions), -positions.count(min(positions))

    def _next_face(self, kind: DieKind) -> tuple[Distribution, Fraction, DieKind | None]:
        """A kind's next face, the chance of it, and the kind without that face.

        For a run, the chance is that the face comes up before the run ends.
        """
        value = self._position(kind.die) * (-1 if self.from_top else 1)
        shows = dist.split(kind.die, lambda low, _: low == value)
        chance, face = shows[True]
        face = dist.all_tail(face.tail) if face.tail else dist.constant(next(iter(face.ways)))
        again = kind.again * (1 - chance) if kind.again else 0
        rest = DieKind(shows[False][1], again) if False in shows else None
        if kind.again:
            chance = kind.again * chance / (kind.again * chance + 1 - kind.again)
        return face, chance, rest

    def _face_score(self, face: Distribution, number: int) -> Distribution:
        return dist.repeat(self.score(face), number) if self.score and number else ZERO

    def _moves(self, state: SweepState) -> Iterator[tuple[Fraction, SweepState, Distribution]]:
        """Each next state, with its chance and the score gained on the way."""
        kind, number = min(state.unseen, key=lambda entry: self._position(entry[0].die))
        others = state.unseen - {(kind, number)}
        face = self.next_face(kind)[0]
        for chance, shown, rest in self._counts_on_face(kind, number, state):
            spend(60)
            taken = max(0, min(shown - state.skip, state.take))
            take = ALL if state.take == ALL else state.take - taken
            unseen = hand_of([*others, *rest]) if take else frozenset()
            kept = state.kept if self.score else hand_of([*state.kept, (DieKind(face), taken)])
            next_state = SweepState(unseen, max(0, state.skip - shown), take, kept)
            yield chance, next_state, self.face_score(face, taken)

    def _counts_on_face(
        self, kind: DieKind, number: int, state: SweepState
    ) -> Iterator[tuple[Fraction, int, mixtures.Entries]]:
        """The chance that so many dice show the next face, and the dice that then stay unseen."""
        _, chance, rest = self.next_face(kind)
        enough, chance_of_enough = state.skip + state.take, CERTAIN
        if not kind.again:
            for shown, share in mixtures.binomial(number, chance):
                if shown >= enough:
                    break
                chance_of_enough -= share
                yield share, shown, [(rest, number - shown)] if rest else []
        else:
            # Each die that shows the face is followed by one more run of the other faces.
            for shown in range(state.skip if state.take == ALL else enough):
                share = mixtures.negative_binomial(number, chance, shown)
                chance_of_enough -= share
                yield share, shown, [(rest, number + shown)] if rest else []
        if kind.again and state.take == ALL:
            # All later dice are kept, so stop at the last die to skip, when `ended` runs are over.
            # The other runs are memoryless, so they start afresh and may still show this face.
            for ended in range(number):
                runs = [(rest, state.skip + ended)] if rest else []
                share = mixtures.negative_binomial(state.skip, 1 - chance, ended)
                yield share, state.skip, [(kind, number - ended), *runs]
        elif chance_of_enough:
            yield chance_of_enough, enough, []  # All counts from `enough` up fill the window.


def sweep(hands: Mixture, steps: Sequence[ByRank], score: DieFunction | None) -> Iterator[Ending]:
    from_top, first = _plan(_with_common_tail(hands), steps)
    return _Sweep(from_top, score).endings(first)


def kept_hands(hands: Mixture, steps: Sequence[ByRank]) -> Mixture:
    """The mixture that is left after keeping and dropping, for more modifiers to work on."""
    after: Mixture = defaultdict(Fraction)
    for chance, _, hand in sweep(hands, steps, None):
        after[hand] += chance
    return after
