"""The bets of a dice slider: a roll strictly under, or strictly over, a target."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg, msg_in
from housemath._core.names import NameText
from housemath._core.numbers import read_number
from housemath._engine.bets import NOTHING, Bet, BetMenu, Threshold, hundredths, read_hundredths
from housemath._engine.rounding import Rounding

ADVERTISED = Fraction(99, 100)
SIDES = ("under", "over")
_SIDE, _TARGET = msg_in("of a dice bet", "side"), msg("the target")
_MIN_CHANCE, _MAX_CHANCE = 200, 9800  # Chances here are the screen's, in ten-thousandths.


@dataclass
class SliderBets(BetMenu):
    """The multiplier is 0.99 over the chance that the screen shows, floored to some `places`."""

    places: int
    top: int  # Over a target T, the screen shows a chance of (top - T) / 10,000.
    shows_true_chance: bool

    def __post_init__(self) -> None:
        about = msg(
            "{by_target}, or by multiplier: {by_multiplier}",
            by_target=NameText("under:50, over:50"),
            by_multiplier=NameText("under:x2"),
        )
        super().__init__(about=about, usual="under:50.00")

    def families(self) -> list[str]:
        return [*SIDES, *(f"{side}:x" for side in SIDES)]

    def every(self, family: str = "") -> Iterable[Bet]:
        """`under:x` stands for every multiplier that can be typed with two decimals."""
        if family.endswith(":x"):
            typed = range(101, int(100 * self._multiplier(_MIN_CHANCE)) + 1)
            yield from (self._read(family + hundredths(multiplier)) for multiplier in typed)
            return
        for side in [family] if family else SIDES:
            low, high = self._target_range(side)
            yield from (self._bet(side, target) for target in range(low, high + 1))

    def _read(self, text: str) -> Bet:
        side, colon, value = text.partition(":")
        if not colon:
            raise InputError(
                msg(
                    "The bet {text} needs a side and a target: {about}.",
                    text=quoted(text),
                    about=self.about,
                )
            )
        side = one_of(side, _SIDE, SIDES)
        if value.strip("x×") == value:
            return self._bet(side, read_hundredths(value, _TARGET, *self._target_range(side)))
        return self._bet(side, self._convert(side, self._chance_paying(value.strip("x×"))))

    def _convert(self, side: str, number: int) -> int:
        """Converts a target to its shown chance, or back: the map is its own inverse."""
        return number if side == "under" else self.top - number

    def _target_range(self, side: str) -> tuple[int, int]:
        low, high = sorted(self._convert(side, chance) for chance in (_MIN_CHANCE, _MAX_CHANCE))
        return low, high

    def _multiplier(self, chance: int) -> Fraction:
        # In exact arithmetic: doubles would underpay some settings.
        scale = 10**self.places
        return Fraction(math.floor(ADVERTISED * 10_000 * scale) // chance, scale)

    def _chance_paying(self, text: str) -> int:
        """The largest shown chance that pays at least a typed multiplier."""
        wanted = read_number(text, msg("the multiplier"))
        low, high = self._multiplier(_MAX_CHANCE), self._multiplier(_MIN_CHANCE)
        if not 1 < wanted <= high:
            raise InputError(
                msg(
                    "The multiplier {text} is out of range: x{low} to x{high}.",
                    text=quoted(text),
                    low=decimal_text(low, self.places),
                    high=decimal_text(high, self.places),
                )
            )
        least_paid = Fraction(math.ceil(wanted * 10**self.places), 10**self.places)
        return min(_MAX_CHANCE, math.floor(ADVERTISED * 10_000 / least_paid))

    def _bet(self, side: str, target: int) -> Bet:
        chance, under = self._convert(side, target), side == "under"
        multiplier, threshold = self._multiplier(chance), target if under else target + 1
        bet = Bet(
            text=f"{side}:{hundredths(target)}",
            pays=lambda roll: multiplier if (roll < threshold) == under else NOTHING,
            key=Threshold(threshold),
            places=self.places,
            position=Fraction(target, 100),
        )
        if self.shows_true_chance:
            return bet
        shown = Fraction(chance, 10_000)
        return replace(
            bet, shown_chance=shown, advertised=ADVERTISED, rounding=Rounding.UNPUBLISHED
        )
