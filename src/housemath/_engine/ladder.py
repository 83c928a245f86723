"""A ladder: each safe step raises the multiplier, and one wrong step loses the stake.

`cashout:5` is the bet that stops after five safe steps, on the fifth *rung*. Which squares or
sides the player picks never changes its odds, but settling a round needs them, so most ladders
also read a bet that lists the picks.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from housemath._core.errors import InputError, quoted, unknown
from housemath._core.messages import msg
from housemath._core.names import NameText
from housemath._core.numbers import read_count
from housemath._engine.bets import NOTHING, ONE, Bet, BetMenu, TallyKey
from housemath._engine.laws import Law, WeightedLaw
from housemath._engine.rounding import Rounding

CASHOUT = "cashout"


class LadderPays(NamedTuple):
    """How a site works out a rung's multiplier from the fair one, which is 1 / chance."""

    rtp: Fraction  # The share of the fair multiplier that is paid.
    compounds: bool = False  # That share is taken at every step, and not just once.
    floors_to: int = 0  # The decimals that the multiplier keeps, or 0 for all of them.
    floors_fair: bool = False  # The fair multiplier is floored too, before the share is taken.
    rounding: Rounding = Rounding.NONE  # Of the payout.

    def multiplier(self, steps: int, chance: Fraction) -> Fraction:
        """
        >>> LadderPays(Fraction(99, 100), floors_to=2).multiplier(1, Fraction(2, 3))
        Fraction(37, 25)
        """
        fair = self._floored(1 / chance) if self.floors_fair else 1 / chance
        return self._floored(fair * self.rtp ** (steps if self.compounds else 1))

    def bet(self, text: str, key: TallyKey, steps: int, chance: Fraction) -> Bet:
        """A bet that wins, with that chance, where its key is 1."""
        multiplier = self.multiplier(steps, chance)
        return Bet(
            text=text,
            pays=lambda result: multiplier if key.of(result) else NOTHING,
            key=key,
            law=_winning_with(chance),
            rounding=self.rounding,
        )

    def _floored(self, number: Fraction) -> Fraction:
        scale = 10**self.floors_to
        return Fraction(math.floor(number * scale), scale) if self.floors_to else number


class BitsMatch(NamedTuple):
    """A tally key: 1 if the result's bits under `mask` are `wanted`, and otherwise 0."""

    mask: int
    wanted: int

    @property
    def examples(self) -> Sequence[int]:
        return self.wanted ^ self.mask, self.wanted

    def of(self, results: Any) -> Any:
        return results & self.mask == self.wanted


class Ladder(BetMenu):
    """The bets of a ladder with `top` rungs. A subclass gives `rung`, and perhaps `with_picks`.

    `example` is a bet with its picks, such as "tiles:0,7,12", or "" if the game has no picks.
    """

    def __init__(self, top: int, example: str = "") -> None:
        self.top, self._example = top, NameText(example)
        first, last = (NameText(f"{CASHOUT}:{steps}") for steps in (1, top))
        about = msg("{first} to {last}, the safe steps before you cash out", first=first, last=last)
        if example:
            about = msg("{rungs}, or your picks, like {bet}", rungs=about, bet=self._example)
        super().__init__(about=about, usual=str(first))

    def rung(self, steps: int) -> Bet:
        """A bet that cashes out after that many safe steps, on any picks. Its key 0 is the loss."""
        raise NotImplementedError

    def with_picks(self, words: Sequence[str]) -> Bet:
        """The bet that makes these picks, and then cashes out."""
        raise NotImplementedError

    def picks_text(self, picks: Iterable[object]) -> str:
        return f"{self._example.partition(':')[0]}:{','.join(map(str, picks))}"

    def check_picks(self, words: Sequence[str], most: int) -> None:
        if not 1 <= len(words) <= most:
            raise InputError(
                msg(
                    "The bet {bet} must list from 1 to {most} picks.",
                    bet=quoted(self.picks_text(words)),
                    most=most,
                )
            )

    def families(self) -> list[str]:
        return [CASHOUT]

    def every(self, family: str = "") -> Iterable[Bet]:
        return map(self._cashout, range(1, self.top + 1)) if family in ("", CASHOUT) else ()

    def summary(self) -> tuple[str, Law]:
        reached = [ONE, *(1 - bet.law.chance(0) for bet in self.every() if bet.law), NOTHING]
        chances = {steps: reached[steps] - reached[steps + 1] for steps in range(self.top + 1)}
        return msg("the safe steps of a player who never cashes out"), WeightedLaw(chances)

    def _read(self, text: str) -> Bet:
        kind, _, value = text.partition(":")
        if kind == CASHOUT:
            name = msg("the number of safe steps")
            return self._cashout(read_count(value, name, least=1, most=self.top))
        if self._example.startswith(f"{kind}:"):
            return self.with_picks(value.replace(",", " ").replace(";", " ").split())
        raise unknown(msg("bet"), text, filter(None, [NameText(self.usual), self._example]))

    def _cashout(self, steps: int) -> Bet:
        incomplete = self._example and msg(
            "The payout depends on the picks. Write the bet like {example}.", example=self._example
        )
        text, position = f"{CASHOUT}:{steps}", Fraction(steps)
        rung = replace(self.rung(steps), priced_as="", steps=None)
        return replace(rung, text=text, position=position, incomplete=incomplete)


class BitLadder(Ladder):
    """A ladder whose every pick is right or wrong by one bit of the result."""

    def __init__(self, pays: LadderPays, chances: Sequence[Fraction], example: str) -> None:
        """`chances` has the chance of reaching each rung, from the first."""
        self._pays, self._chances = pays, chances
        self._step_chances = tuple(float(now / before) for before, now in pairwise([ONE, *chances]))
        self._terms = cache(self._multiplier_and_law)  # A history may have any number of picks.
        super().__init__(len(chances), example)

    def picking(self, picks: Iterable[object], bits: Sequence[int], wanted: int) -> Bet:
        """The bet that needs each of these bits, in turn, to be as it is in `wanted`."""
        key, (multiplier, law) = BitsMatch(sum(bits), wanted), self._terms(len(bits))

        def steps(result: int) -> Sequence[float]:
            for taken, bit in enumerate(bits, 1):
                if (result ^ wanted) & bit:
                    return self._step_chances[:taken]
            return self._step_chances[: len(bits)]

        return Bet(
            text=self.picks_text(picks),
            pays=lambda result: multiplier if key.of(result) else NOTHING,
            key=key,
            law=law,
            rounding=self._pays.rounding,
            priced_as=f"{CASHOUT}:{len(bits)}",
            steps=steps,
        )

    def _multiplier_and_law(self, steps: int) -> tuple[Fraction, Law]:
        chance = self._chances[steps - 1]
        return self._pays.multiplier(steps, chance), _winning_with(chance)


def _winning_with(chance: Fraction) -> Law:
    return WeightedLaw({0: 1 - chance, 1: chance})


def chance_of_missing(traps: int, places: int, steps: int) -> Fraction:
    """The chance that `steps` different places hide none of the traps."""
    return Fraction(math.comb(places - traps, steps), math.comb(places, steps))
