"""A slot machine as a value. Symbols are numbered by their place in `Machine.symbols`.

A table "by count" has an entry for every count from 0. All pays are times the total bet.
"""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from housemath._core.formatting import count_text
from housemath._core.messages import msg
from housemath._games.slots.reels import ONE, Drawn, Reel, Reels, Strip, convolve, weights_of

Evaluation: TypeAlias = Literal["line", "ways", "anywhere", "cluster"]
Direction: TypeAlias = Literal["left", "any", "scattered", "both"]
Stacking: TypeAlias = Literal["highest", "product", "sum"]


class Prize(NamedTuple):
    """A pick bonus, wheel or jackpot. It pays the sum of `draws` independent values."""

    name: str
    value: Drawn
    draws: int

    def mean(self) -> Fraction:
        return self.draws * self.value.mean()

    def variance(self) -> Fraction:
        return self.draws * (self.value.mean(2) - self.value.mean() ** 2)

    def largest(self) -> Fraction:
        return self.draws * max(self.value.values)


Pay: TypeAlias = Fraction | Prize


class PayEntry(NamedTuple):
    """A name in `[pays]` that pays for some count."""

    name: str
    naturals: frozenset[int]  # The symbol itself, or the members of a group.
    pays: tuple[Pay, ...]  # By count, for one line, way or cluster.
    direction: Direction
    is_wild: bool  # A wild's own pay takes no wild's multiplier.

    @property
    def shortest(self) -> int:
        return list(map(bool, self.pays)).index(True)


class Wild(NamedTuple):
    symbol: int
    excepted: frozenset[str]  # Names in `[pays]` that it does not stand for.
    alone: bool  # Whether it joins a run that holds no natural.
    multiplier: Drawn | None
    expands: Literal["reel"] | tuple[tuple[int, int], ...]  # Or offsets: reels right, rows down.
    sticky: bool


class Scatter(NamedTuple):
    name: str
    symbols: frozenset[int]
    per_reel: bool
    pays: tuple[Pay, ...]  # By count.
    free_spins: tuple[int, ...]  # By count.


class MultiplierSymbol(NamedTuple):
    symbol: int
    value: Drawn
    stacking: Stacking


class Stack(NamedTuple):
    """What reels full of one symbol win, by their count."""

    symbol: int
    direction: Direction
    multipliers: tuple[Drawn, ...]
    pays: tuple[Pay, ...]


class Cascade(NamedTuple):
    multipliers: tuple[Fraction, ...]
    keep: bool
    counts_each: bool  # Scatters and multiplier symbols count on every window, not just the last.


class HoldAndSpin(NamedTuple):
    symbol: int
    least: int
    respins: int
    chance: Fraction
    value: Drawn
    full: Fraction


class Mode(NamedTuple):
    """The reels and rules of one kind of spin, with every override of the file applied."""

    reels: Reels
    heights: Drawn  # The rows of each reel.
    evaluation: Evaluation
    lines: tuple[tuple[int, ...], ...]  # The row on each reel.
    coins: Fraction  # In the total bet.
    entries: tuple[PayEntry, ...]  # The first wins a tie on a line.
    wilds: tuple[Wild, ...]
    wild_stacking: Stacking
    scatters: tuple[Scatter, ...]
    multiplier: Drawn  # On all the spin's wins but prizes.
    multiplier_symbols: tuple[MultiplierSymbol, ...]
    stacks: tuple[Stack, ...]
    cascade: Cascade | None
    hold: HoldAndSpin | None

    @property
    def rows(self) -> int:
        """The height of the tallest reel."""
        return int(max(self.heights.values))

    @property
    def on_strips(self) -> bool:
        return isinstance(self.reels[0], Strip)

    @property
    def remembers(self) -> bool:
        """Whether a free spin depends on those before it."""
        return any(wild.sticky for wild in self.wilds) or bool(self.cascade and self.cascade.keep)

    @property
    def multiplies_windows(self) -> bool:
        """Whether what a line or way pays depends on the rest of the window."""
        by_stacks = (each != ONE for stack in self.stacks for each in stack.multipliers)
        return bool(self.multiplier_symbols) or any(by_stacks)

    @property
    def layout(self) -> str:
        """In words: "5 reels, 3 rows and 20 lines"."""
        rows, ways = (
            count_text(self.rows, "row", "rows"),
            count_text(self.rows ** len(self.reels), "way", "ways"),
        )
        if not self.heights.is_plain:
            rows, ways = (msg("up to {most}", most=text) for text in (rows, ways))
        paths = {
            "line": count_text(len(self.lines), "line", "lines"),
            "ways": ways,
            "anywhere": msg("pays anywhere"),
            "cluster": msg("cluster pays"),
        }
        return msg(
            "{reels}, {rows} and {paths}",
            reels=count_text(len(self.reels), "reel", "reels"),
            rows=rows,
            paths=paths[self.evaluation],
        )

    def cycle(self) -> int:
        """The number of equally likely ways to fill the window."""
        return math.prod(sum(self._scales(reel).values()) for reel in self.reels)

    def scatter_weights(self, scatter: Scatter) -> Counter[int]:
        """The weight of each count of a scatter in a window that has just been filled."""

        def on_reel(reel: Reel) -> Iterator[tuple[int, int]]:
            for rows, scale in self._scales(reel).items():
                for count, n in reel.tally(rows, lambda s: int(s in scatter.symbols)).items():
                    yield (
                        min(count, 1) if scatter.per_reel else count,
                        n * scale // reel.cycle(rows),
                    )

        return convolve(weights_of(on_reel(reel)) for reel in self.reels)

    def mean_award(self) -> Fraction:
        """The mean number of free spins that a window awards when it has just been filled."""
        awards = (
            scatter.free_spins[count] * weight
            for scatter in self.scatters
            if any(scatter.free_spins)
            for count, weight in self.scatter_weights(scatter).items()
        )
        return Fraction(sum(awards), self.cycle())

    def _scales(self, reel: Reel) -> Counter[int]:
        """The share of a reel's cycle that each height has."""
        return weights_of(
            (int(rows), n * reel.cycle(self.rows)) for rows, n in self.heights.items()
        )


class Variant(NamedTuple):
    """A mode, drawn by its weight for a paid spin or for all of a round's free spins."""

    weight: int
    mode: Mode
    spins: int = 0  # Replaces the number of free spins first won or bought, unless it is 0.
    limit: int = 0  # The most free spins in a round, unless it is 0.

    def first_spins(self, won: int) -> int:
        return min(self.spins or won, self.limit or self.spins or won)


class Buy(NamedTuple):
    cost: Fraction
    free_spins: int


class Machine(NamedTuple):
    """A slot file's content, with its settings."""

    name: str
    symbols: tuple[str, ...]
    reels: Reels  # The file's main reels. A mode without reels of its own holds this very object.
    paid: tuple[Variant, ...]
    free: tuple[Variant, ...]  # Empty if nothing starts free spins.
    cap: Fraction | None  # The most that a round pays.
    buy: Buy | None
    bought: bool  # Whether rounds are played as the bet `buy`.
    files: tuple[Path, ...]  # The slot file, and those that hold its strips.
    warnings: tuple[str, ...]

    @property
    def modes(self) -> list[Mode]:
        return [variant.mode for variant in (*self.paid, *self.free)]

    @property
    def layout(self) -> str:
        return self.paid[0].mode.layout

    @property
    def cost(self) -> Fraction:
        """The stake of a round, in total bets."""
        return self.buy.cost if self.buy and self.bought else Fraction(1)

    @property
    def bought_spins(self) -> int:
        return self.buy.free_spins if self.buy and self.bought else 0

    def with_reels(self, reels: Reels) -> "Machine":
        """The same machine with other main reels."""

        def changed(variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
            return tuple(
                each._replace(mode=each.mode._replace(reels=reels))
                if each.mode.reels is self.reels
                else each
                for each in variants
            )

        return self._replace(reels=reels, paid=changed(self.paid), free=changed(self.free))
