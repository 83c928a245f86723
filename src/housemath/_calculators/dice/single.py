"""Modifiers that treat each die alone, and what one die then adds to the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from housemath._calculators.dice.arithmetic import combine, indicator
from housemath._calculators.dice.distribution import (
    ZERO,
    Distribution,
    add,
    constant,
    mix,
    run,
    split,
)
from housemath._calculators.dice.syntax import (
    Clamp,
    Condition,
    Count,
    Explode,
    Filter,
    Modifier,
    Reroll,
)


@dataclass(frozen=True)
class Rules:
    """What the modifiers of one pool share. Explosions are cut off at one in 10 ** `digits`."""

    fresh: Distribution
    count: Count | None
    digits: int

    def worth(self, die: Distribution, modifiers: Sequence[Modifier]) -> Distribution:
        """What a die and its extra dice add to the result. No modifier may select by rank."""
        if not modifiers:
            return self._score(die)
        modifier, later = modifiers[0], modifiers[1:]

        def worth(die: Distribution) -> Distribution:
            return self.worth(die, later)

        match modifier:
            case Filter(on, keep=True):
                return _branch(die, on, worth, lambda _: ZERO)
            case Filter(on):
                return _branch(die, on, lambda _: ZERO, worth)
            case Explode(on, "join" | "penetrate"):
                return _branch(
                    die, on, lambda hit: add(worth(hit), self._extras(modifier, worth)), worth
                )
        return worth(self.changed(die, modifier))

    def changed(self, die: Distribution, modifier: Modifier) -> Distribution:
        """A die after a modifier that leaves it one die."""
        match modifier:
            case Reroll(on, once):
                new = self.fresh if once else split(self.fresh, on)[False][1]
                return _branch(die, on, lambda _: new, _same)
            case Explode(on, "compound"):
                return _branch(die, on, lambda hit: add(hit, self._extras(modifier, _same)), _same)
            case Clamp(pick, number):
                return combine(pick, die, constant(number))
        raise AssertionError(modifier)

    def extra_dice(self, explode: Explode) -> tuple[Fraction, Distribution, Distribution]:
        """The chance that an extra die explodes too, and its value if it does and if it stops."""
        sides = split(self.fresh, explode.on)
        again, hit = sides.get(True, (Fraction(0), ZERO))
        less = constant(-1) if explode.style == "penetrate" else ZERO
        return again, add(hit, less), add(sides[False][1], less)

    def _extras(
        self, explode: Explode, worth: Callable[[Distribution], Distribution]
    ) -> Distribution:
        """The worth of all the dice that follow one explosion."""
        again, hit, miss = self.extra_dice(explode)
        hit, miss = worth(hit), worth(miss)
        if explode.depth is None:
            return add(run(hit, again, self.digits), miss)
        extras = ZERO
        for _ in range(explode.depth):
            extras = mix([(again, add(hit, extras)), (1 - again, miss)])
        return extras

    def _score(self, die: Distribution) -> Distribution:
        if (count := self.count) is None:
            return die
        if (failure := count.failure) is None:
            return indicator(die, count.success)

        def failed(die: Distribution) -> Distribution:
            success = ZERO if count.failure_wins else indicator(die, count.success)
            return add(success, constant(-1))

        return _branch(die, failure, failed, lambda die: indicator(die, count.success))


def _same(die: Distribution) -> Distribution:
    return die


def _branch(
    die: Distribution,
    on: Condition,
    passed: Callable[[Distribution], Distribution],
    failed: Callable[[Distribution], Distribution],
) -> Distribution:
    # A tail that could go either way is left over, and so stays unknown.
    sides = split(die, on).items()
    return mix(
        (p, (passed if side else failed)(part)) for side, (p, part) in sides if side is not None
    )
