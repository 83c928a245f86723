"""A pool before it is ranked: a mixture of hands, each so many independent dice of each kind."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from housemath._calculators.dice.distribution import Distribution, split
from housemath._calculators.dice.single import Rules
from housemath._calculators.dice.syntax import Condition, Explode, Filter, Modifier
from housemath._calculators.dice.work import spend


class Kind(NamedTuple):
    """One die; or with a chance `again`, a run of dice that lasts while that chance comes up."""

    die: Distribution
    again: Fraction | int = 0


Hand: TypeAlias = frozenset[tuple[Kind, int]]
# Where the chances add up to less than 1, the rest was cut off.
Hands: TypeAlias = dict[Hand, Fraction]
Held: TypeAlias = list[tuple[Kind, int]]
Fates: TypeAlias = Iterator[tuple[Fraction, Held]]

CERTAIN = Fraction(1)


def hand_of(dice: Iterable[tuple[Kind, int]]) -> Hand:
    counts: Counter[Kind] = Counter()
    for kind, number in dice:
        if number:
            counts[kind] += number
    spend(40 + 20 * len(counts))
    return frozenset(counts.items())


def size(hand: Hand) -> int:
    """The dice that a hand is sure to hold."""
    return sum(number for kind, number in hand if not kind.again)


def endless(hand: Hand) -> bool:
    return any(kind.again for kind, _ in hand)


def binomial(tries: int, chance: Fraction) -> Iterator[tuple[int, Fraction]]:
    """Each number of hits, with its chance."""
    for hits in range(tries + 1) if 0 < chance < 1 else [tries if chance else 0]:
        spend(_power_steps(chance, tries))
        yield hits, math.comb(tries, hits) * chance**hits * (1 - chance) ** (tries - hits)


def run_length(runs: int, again: Fraction, length: int) -> Fraction:
    """The chance that some runs hold `length` dice between them."""
    spend(_power_steps(again, runs + length))
    return math.comb(runs + length - 1, length) * again**length * (1 - again) ** runs


def _power_steps(chance: Fraction, power: int) -> float:
    return 50 + (power * chance.denominator.bit_length() / 200) ** 2


def replaced(hands: Hands, fates: Callable[[Kind, int], Fates]) -> Hands:
    """The hands after the dice of each kind have met one of their fates."""
    after: Hands = defaultdict(Fraction)
    known: dict[tuple[Kind, int], list[tuple[Fraction, Held]]] = {}
    for hand, chance in hands.items():
        partial: Hands = {frozenset(): chance}
        for dice in hand:
            if dice not in known:
                known[dice] = list(fates(*dice))
            before, partial = partial, defaultdict(Fraction)
            for held, so_far in before.items():
                for share, new in known[dice]:
                    partial[hand_of([*held, *new])] += so_far * share
        for held, share in partial.items():
            after[held] += share
    return after


def bounded(hands: Hands, digits: int) -> Hands:
    """The hands with each run given a length. The longest runs are cut off."""

    def fates(kind: Kind, number: int) -> Fates:
        if not kind.again:
            yield CERTAIN, [(kind, number)]
            return
        left, length = CERTAIN, 0
        while left * 10**digits > 1:
            chance = run_length(number, Fraction(kind.again), length)
            yield chance, [(Kind(kind.die), length)]
            left, length = left - chance, length + 1

    return replaced(hands, fates)


def modified(hands: Hands, modifier: Modifier, rules: Rules) -> Hands:
    """The hands after a modifier that treats each die alone."""
    match modifier:
        case Filter():
            return replaced(hands, lambda kind, number: _filtered(kind, number, modifier))
        case Explode(style="join" | "penetrate"):
            hands = bounded(hands, rules.digits)
            return replaced(hands, lambda kind, n: _exploded(kind.die, n, modifier, rules))

    def changed(kind: Kind, number: int) -> Fates:
        yield CERTAIN, [(Kind(rules.changed(kind.die, modifier), kind.again), number)]

    return replaced(hands, changed)


def _sorted_out(die: Distribution, number: int, on: Condition) -> Fates:
    """The dice that pass, then those that fail. Rolls with a tail in doubt are cut off."""
    sides = split(die, on)
    (passing, hit), (failing, miss) = (
        sides.get(side, (Fraction(0), die)) for side in (True, False)
    )
    if sure := passing + failing:
        for hits, chance in binomial(number, passing / sure):
            yield chance * sure**number, [(Kind(hit), hits), (Kind(miss), number - hits)]


def _filtered(kind: Kind, number: int, rule: Filter) -> Fates:
    if not kind.again:
        for chance, (hits, misses) in _sorted_out(kind.die, number, rule.on):
            yield chance, [hits if rule.keep else misses]
        return
    sides = split(kind.die, rule.on)
    kept, die = sides.get(rule.keep, (Fraction(0), kind.die))
    doubt = kind.again * sides[None][0] if None in sides else 0
    stop = Fraction(1 - kind.again)
    again = kind.again * kept / (kind.again * kept + stop + doubt)
    yield (stop / (stop + doubt)) ** number, [(Kind(die, again), number)] if again else []


def _exploded(die: Distribution, number: int, explode: Explode, rules: Rules) -> Fates:
    again, hit, miss = rules.extra_dice(explode)
    for chance, dice in _sorted_out(die, number, explode.on):
        chains = dice[0][1]
        if explode.depth is None:
            runs = [(Kind(hit, again), chains)] if again else []
            yield chance, [*dice, *runs, (Kind(miss), chains)]
            continue
        for (hits, alive), share in _chains(chains, again, explode.depth).items():
            yield chance * share, [*dice, (Kind(hit), hits), (Kind(miss), chains - alive)]


def _chains(chains: int, again: Fraction, depth: int) -> dict[tuple[int, int], Fraction]:
    """After `depth` rounds: the extra dice that hit, and the chains that never missed."""
    states = {(0, chains): CERTAIN}
    for _ in range(depth):
        before, states = states, defaultdict(Fraction)
        for (hits, alive), chance in before.items():
            for more, share in binomial(alive, again):
                states[hits + more, more] += chance * share
    return states
