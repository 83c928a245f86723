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
_SITE_WORDS = {"below": "under", "above": "over"}
_SIDE, _TARGET = msg_in("of a dice bet", "side"), msg("the target")


@dataclass(kw_only=True)
class SliderBets(BetMenu):
    """The multiplier is `returned` over the screen's chance, which is in ten-thousandths."""

    places: int | None  # The multiplier is floored to this many decimals, if at all.
    top: int = 10_000  # Over a target T, the screen shows a chance of (top - T) / 10,000.
    shows_true_chance: bool = False
    chances: range = range(200, 9801)
    returned: Fraction = ADVERTISED
    rounding: Rounding = Rounding.NONE

    def __post_init__(self) -> None:
        about = msg(
            "{by_target}, or by multiplier: {by_multiplier}",
            by_target=NameText("under:50, over:50"),
            by_multiplier=NameText("under:x2"),
        )
        super().__init__(about=about, usual="under:50.00")

    def families(self) -> list[str]:
        return [*SIDES, *(f"{side}:x" for side in SIDES if self.places)]

    def every(self, family: str = "") -> Iterable[Bet]:
        """`under:x` stands for every multiplier that can be typed with two decimals."""
        if family.endswith(":x"):
            typed = range(101, int(100 * self._multiplier(self.chances[0])) + 1)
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
        side = one_of(_SITE_WORDS.get(side, side), _SIDE, SIDES)
        if value.strip("x×") == value:
            return self._bet(side, read_hundredths(value, _TARGET, *self._target_range(side)))
        return self._bet(side, self._convert(side, self._chance_paying(value.strip("x×"))))

    def _convert(self, side: str, number: int) -> int:
        """Converts a target to its shown chance, or back: the map is its own inverse."""
        return number if side == "under" else self.top - number

    def _target_range(self, side: str) -> tuple[int, int]:
        low, high = sorted(
            self._convert(side, chance) for chance in (self.chances[0], self.chances[-1])
        )
        return low, high

    def _multiplier(self, chance: int) -> Fraction:
        if self.places is None:
            return self.returned * 10_000 / chance
        # In exact arithmetic: doubles would underpay some settings.
        scale = 10**self.places
        return Fraction(math.floor(self.returned * 10_000 * scale) // chance, scale)

    def _chance_paying(self, text: str) -> int:
        """The largest shown chance that pays at least a typed multiplier."""
        wanted = read_number(text, msg("the multiplier"))
        high = self._multiplier(self.chances[0])
        low = self._multiplier(self.chances[-1]) if self.places else Fraction(10_001, 10_000)
        if not 1 < wanted <= high:
            raise InputError(
                msg(
                    "The multiplier {text} is out of range: x{low} to x{high}.",
                    text=quoted(text),
                    low=decimal_text(low, self.places or 2),
                    high=decimal_text(high, self.places or 2),
                )
            )
        if self.places:
            wanted = Fraction(math.ceil(wanted * 10**self.places), 10**self.places)
        return min(self.chances[-1], math.floor(self.returned * 10_000 / wanted))

    def _bet(self, side: str, target: int) -> Bet:
        chance, under = self._convert(side, target), side == "under"
        multiplier, threshold = self._multiplier(chance), target if under else target + 1
        bet = Bet(
            text=f"{side}:{hundredths(target)}",
            pays=lambda roll: multiplier if (roll < threshold) == under else NOTHING,
            key=Threshold(threshold),
            places=self.places or 4,
            rounding=self.rounding,
            position=Fraction(target, 100),
        )
        if self.shows_true_chance:
            return bet
        return replace(bet, shown_chance=Fraction(chance, 10_000), advertised=self.returned)
