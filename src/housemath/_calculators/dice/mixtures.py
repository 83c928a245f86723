"""A pool whose dice are still separate, because they have yet to be kept or dropped by rank.

The pool is a mixture of *hands*, each with its chance. A hand is a multiset of independent dice,
not yet rolled; an *entry* is a `DieKind` and its count. Conditioning on how many dice explode keeps
the dice independent: 2d6! is "two dice of 1 to 5", or "one of 1 to 5, a six, and its chain", and
so on. A *chain*, the extra dice of one explosion, is a *run* of sixes and a last die of 1 to 5.
A run has a geometric length but is one entry, so a pool of unbounded size is a finite mixture.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

from housemath._calculators.dice.budget import spend
from housemath._calculators.dice.distribution import Distribution, split
from housemath._calculators.dice.per_die import PoolRules
from housemath._calculators.dice.syntax import ByFace, Condition, Explode, Modifier


class DieKind(NamedTuple):
    """One die; or if `again` is not 0, a run of n such dice with chance (1 - again) * again^n."""

    die: Distribution
    again: Fraction | int = 0


Entries: TypeAlias = list[tuple[DieKind, int]]  # Each kind, and how many there are of it.
Hand: TypeAlias = frozenset[tuple[DieKind, int]]
Mixture: TypeAlias = dict[Hand, Fraction]  # Any chance short of 1 ends up in the tail.
Replacements: TypeAlias = Iterator[tuple[Fraction, Entries]]  # What one entry may turn into.

CERTAIN = Fraction(1)


def hand_of(entries: Iterable[tuple[DieKind, int]]) -> Hand:
    counts: Counter[DieKind] = Counter()
    for kind, number in entries:
        if number:
            counts[kind] += number
    spend(40 + 20 * len(counts))
    return frozenset(counts.items())


def least_size(hand: Hand) -> int:
    return sum(number for kind, number in hand if not kind.again)


def has_runs(hand: Hand) -> bool:
    return any(kind.again for kind, _ in hand)


def binomial(tries: int, chance: Fraction) -> Iterator[tuple[int, Fraction]]:
    """Each possible number of hits, with its chance."""
    for hits in range(tries + 1) if 0 < chance < 1 else [tries if chance else 0]:
        spend(_power_steps(chance, tries))
        yield hits, math.comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)


def negative_binomial(runs: int, again: Fraction, length: int) -> Fraction:
    """The chance that so many runs hold `length` dice between them."""
    spend(_power_steps(again, runs + length))
    return math.comb(runs + length - 1, length) * again**length * (1 - again) ** runs


def _power_steps(chance: Fraction, power: int) -> float:
    return 50 + (power * chance.denominator.bit_length() / 200) ** 2


def replace_entries(hands: Mixture, replace: Callable[[DieKind, int], Replacements]) -> Mixture:
    """The mixture after each entry of each hand has been replaced, independently of the others."""
    after: Mixture = defaultdict(Fraction)
    replacements = cache(lambda entry: list(replace(*entry)))
    for hand, hand_chance in hands.items():
        partial_hands: Mixture = {frozenset(): hand_chance}
        for options in map(replacements, hand):
            before, partial_hands = partial_hands, defaultdict(Fraction)
            for held, held_chance in before.items():
                for chance, entries in options:
                    partial_hands[hand_of([*held, *entries])] += held_chance * chance
        for held, chance in partial_hands.items():
            after[held] += chance
    return after


def apply_modifier(hands: Mixture, modifier: Modifier, rules: PoolRules) -> Mixture:
    """The mixture after a modifier that treats each die alone."""
    match modifier:
        case ByFace():
            return replace_entries(hands, lambda kind, n: _filtered(kind, n, modifier))
        case Explode(style="join" | "penetrate"):
            # A `DieKind` cannot express runs within a run, so first condition on the runs' lengths.
            hands = replace_entries(hands, lambda kind, n: _by_length(kind, n, rules.precision))
            return replace_entries(hands, lambda kind, n: _exploded(kind.die, n, modifier, rules))

    def modified(kind: DieKind, number: int) -> Replacements:
        yield CERTAIN, [(DieKind(rules.modified(kind.die, modifier), kind.again), number)]

    return replace_entries(hands, modified)


def _by_length(kind: DieKind, number: int, precision: int) -> Replacements:
    """Condition on the total length of the runs, until the chance left over is 10^-precision."""
    if not kind.again:
        yield CERTAIN, [(kind, number)]
        return
    remaining, length = CERTAIN, 0
    while remaining * 10**precision > 1:
        chance = negative_binomial(number, Fraction(kind.again), length)
        yield chance, [(DieKind(kind.die), length)]
        remaining, length = remaining - chance, length + 1


def _partitioned(die: Distribution, number: int, on: Condition) -> Replacements:
    """Each split into [dice that pass, dice that fail]. An undecided tail's chance is left out."""
    cases, never = split(die, on), (Fraction(0), die)
    (passing, hit), (failing, miss) = cases.get(True, never), cases.get(False, never)
    if decided := passing + failing:
        for hits, chance in binomial(number, passing / decided):
            yield chance * decided**number, [(DieKind(hit), hits), (DieKind(miss), number - hits)]


def _filtered(kind: DieKind, number: int, rule: ByFace) -> Replacements:
    if not kind.again:
        for chance, (hits, misses) in _partitioned(kind.die, number, rule.on):
            yield chance, [hits if rule.keep else misses]
        return
    # A filtered run is still geometric: ignoring dropped dice, it keeps one, stops or is undecided.
    cases = split(kind.die, rule.on)
    kept, die = cases.get(rule.keep, (Fraction(0), kind.die))
    undecided = kind.again * cases[None][0] if None in cases else 0
    stop = Fraction(1 - kind.again)
    again = kind.again * kept / (kind.again * kept + stop + undecided)
    yield (stop / (stop + undecided)) ** number, [(DieKind(die, again), number)] if again else []


def _exploded(die: Distribution, number: int, explode: Explode, rules: PoolRules) -> Replacements:
    again, hit, miss = rules.extra_die(explode)
    for chance, dice in _partitioned(die, number, explode.on):
        chains = dice[0][1]  # The number of dice that explode: each starts a chain.
        if explode.depth is None:
            runs = [(DieKind(hit, again), chains)] if again else []
            yield chance, [*dice, *runs, (DieKind(miss), chains)]
            continue
        for (hits, unended), share in _limited_chains(chains, again, explode.depth).items():
            yield chance * share, [*dice, (DieKind(hit), hits), (DieKind(miss), chains - unended)]


def _limited_chains(chains: int, again: Fraction, depth: int) -> dict[tuple[int, int], Fraction]:
    """The chance of each (extra dice that exploded, chains still going) after `depth` rounds."""
    states = {(0, chains): CERTAIN}
    for _ in range(depth):
        before, states = states, defaultdict(Fraction)
        for (hits, unended), chance in before.items():
            for new_hits, share in binomial(unended, again):
                states[hits + new_hits, new_hits] += chance * share
    return states
