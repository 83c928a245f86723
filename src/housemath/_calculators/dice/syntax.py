"""A dice expression once it is read: the same tree for every dialect."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from housemath._calculators.dice.distribution import Bound, Distribution, Value


@dataclass(frozen=True)
class Test:
    """A comparison with a number. `sign` is one of == != < <= > >=."""

    __test__ = False  # Not for pytest to collect.

    sign: str
    number: Value

    def __call__(self, low: Bound, high: Bound) -> bool | None:
        """Whether the values from `low` to `high` pass; None if only some of them do."""
        below, above = "<" in self.sign or self.sign == "!=", ">" in self.sign or self.sign == "!="
        if high < self.number:
            return below
        if low > self.number:
            return above
        equal = self.sign in ("==", "<=", ">=")
        mixed = (low < self.number and below != equal) or (high > self.number and above != equal)
        return None if mixed else equal


@dataclass(frozen=True)
class Joined:
    word: Literal["and", "or"]
    parts: tuple["Condition", ...]

    def __call__(self, low: Bound, high: Bound) -> bool | None:
        verdicts = {part(low, high) for part in self.parts}
        decisive = self.word == "or"
        return decisive if decisive in verdicts else None if None in verdicts else not decisive


Condition: TypeAlias = Test | Joined


@dataclass(frozen=True)
class Reroll:
    on: Condition
    once: bool


@dataclass(frozen=True)
class Explode:
    """Extra dice `join` the pool, `compound` into their die, or `penetrate`: join, one less."""

    on: Condition
    style: Literal["join", "compound", "penetrate"]
    depth: int | None


@dataclass(frozen=True)
class Clamp:
    """Each die becomes the `max` or the `min` of itself and a number."""

    pick: Literal["min", "max"]
    number: Value


@dataclass(frozen=True)
class Filter:
    """Keep or drop dice by what they show."""

    on: Condition
    keep: bool


@dataclass(frozen=True)
class Select:
    """Keep or drop dice by rank."""

    keep: bool
    highest: bool
    count: int


Modifier: TypeAlias = Reroll | Explode | Clamp | Filter | Select


@dataclass(frozen=True)
class Count:
    success: Condition
    failure: Condition | None = None
    # Foundry scores a die that is both as -1; elsewhere the two cancel.
    failure_wins: bool = False


@dataclass(frozen=True)
class Die:
    faces: Distribution
    words: str  # "with 6 sides"


@dataclass(frozen=True)
class Pool:
    """Dice alike. `number` is how many, which may itself be rolled."""

    number: "Node"
    die: Die
    modifiers: tuple[Modifier, ...]
    count: Count | None


@dataclass(frozen=True)
class Group:
    """A mixed pool, whose members are totalled first."""

    members: tuple["Node", ...]
    modifiers: tuple[Modifier, ...]
    count: Count | None


@dataclass(frozen=True)
class Constant:
    value: Value


@dataclass(frozen=True)
class Operation:
    """An operator or a named function."""

    name: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Comparison:
    sign: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Mapped:
    """A Python function of a roll."""

    function: Callable[[Value], Value]
    operand: "Node"


@dataclass(frozen=True)
class Counted:
    """An earlier result, which need not be counted again."""

    distribution: Distribution
    text: str


Node: TypeAlias = Pool | Group | Constant | Operation | Comparison | Mapped | Counted
