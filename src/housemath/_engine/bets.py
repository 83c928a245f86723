"""Bets: what each result of a rule pays."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from housemath._core.errors import InputError, quoted, unknown
from housemath._core.formatting import decimal_text
from housemath._core.limits import Limit
from housemath._core.numbers import read_number, tidy
from housemath._engine.laws import Law

BET_LENGTH = Limit("characters in a bet", 8000)
NOTHING, ONE = Fraction(0), Fraction(1)


@dataclass(frozen=True, kw_only=True)
class Bet:
    """`pays(result)` is all that comes back, stake included, as a multiple of the first stake."""

    text: str
    pays: Callable[[int], Fraction]
    # All that was put up, where doubling or splitting adds to the first stake.
    staked: Callable[[int], Fraction] = lambda _: ONE
    # If given, the pay changes only at these results, so that no count need visit them all.
    steps: tuple[int, ...] = ()
    places: int = 2  # Decimals of the multiplier, as the game shows it.
    shown_chance: Fraction | None = None  # Where the screen shows another than the true one.
    advertised: Fraction | None = None  # The return that goes with the shown chance.
    rounding: Literal["none", "floor", "unpublished"] = "none"
    stake: Fraction | None = None  # Where the bet's text holds its amounts.
    position: Fraction | None = None  # Its place on the game's slider.

    def payout(self, result: int, stake: Fraction, decimals: int = 2) -> Fraction:
        """The money that comes back, in a currency with that many decimals."""
        owed = stake * self.pays(result)
        if self.rounding == "floor":
            return Fraction(math.floor(owed * 10**decimals), 10**decimals)
        return owed

    def net(self, result: int) -> Fraction:
        """The profit, as a multiple of the first stake."""
        return self.pays(result) - self.staked(result)

    def cases(self, law: Law) -> list[tuple[int, Fraction]]:
        """Results that stand for all that pay alike, each with their chance."""
        if not self.steps:
            return [(result, law.chance(result)) for result in law.results()]
        starts = (self.steps[0] - 1, *self.steps)
        cuts = [NOTHING, *map(law.below, self.steps), ONE]
        return [(r, cuts[i + 1] - cuts[i]) for i, r in enumerate(starts) if cuts[i + 1] > cuts[i]]

    def returns(
        self, law: Law, stake: Fraction | None = None, decimals: int = 2
    ) -> dict[Fraction, Fraction]:
        """The chance of each return per unit staked: 1 + the profit, after any rounding."""
        chances: dict[Fraction, Fraction] = defaultdict(Fraction)
        for result, chance in self.cases(law):
            back = self.payout(result, stake, decimals) / stake if stake else self.pays(result)
            chances[back + 1 - self.staked(result)] += chance
        return dict(chances)


def table_bet(text: str, pays: Mapping[int, Fraction], places: int = 2) -> Bet:
    """A bet that pays on the listed results alone."""
    return Bet(text=text, pays=lambda result: pays.get(result, NOTHING), places=places)


class Bets:
    """A game's bets. This base holds a list; a game with a slider overrides the methods.

    `usual` is the bet that stands for the game in a comparison, and `about` says how to write one.
    """

    offered: int | None = None  # How many there are, where that is too many for `every` to list.

    def __init__(self, bets: Iterable[Bet] = (), *, about: str = "", usual: str = "") -> None:
        self._bets = {bet.text.lower(): bet for bet in bets}
        self.about = about or ", ".join(bet.text for bet in self._bets.values())
        self.usual = usual or next(iter(self._bets))

    def read(self, text: object) -> Bet:
        """The bet that a user wrote."""
        return self._read(bet_text(text))

    def only(self) -> Bet | None:
        """The bet of a game that has just one, so that the round alone settles it."""
        return next(iter(self._bets.values())) if len(self._bets) == 1 else None

    def families(self) -> list[str]:
        """The names before a colon, each of which stands for many bets."""
        return list(dict.fromkeys(text.partition(":")[0] for text in self._bets if ":" in text))

    def every(self, family: str = "") -> Iterable[Bet]:
        return (bet for text, bet in self._bets.items() if text.startswith(family and f"{family}:"))

    def _read(self, text: str) -> Bet:
        if text not in self._bets:
            raise unknown("bet", text, self._bets)
        return self._bets[text]


def bet_text(text: object) -> str:
    BET_LENGTH.check(len(str(text)))
    return tidy(str(text)).lower().replace(" :", ":").replace(": ", ":")


def read_hundredths(text: str, name: str, least: int, most: int) -> int:
    """A target on a slider that moves by 0.01."""
    target = read_number(text, name) * 100
    low, high = hundredths(least), hundredths(most)
    if not least <= target <= most:
        raise InputError(f"{name.capitalize()} {quoted(text)} is out of range: {low} to {high}.")
    if target.denominator != 1:
        near = f"{hundredths(math.floor(target))} or {hundredths(math.ceil(target))}"
        raise InputError(f"{name.capitalize()} {quoted(text)} moves in steps of 0.01. Use {near}.")
    return target.numerator


def hundredths(count: int) -> str:
    return decimal_text(Fraction(count, 100), 2)
