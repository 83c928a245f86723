"""The bet of Limbo and crash: a target multiplier, which is paid if the round reaches it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from housemath._core.messages import msg
from housemath._core.names import NameText
from housemath._engine.bets import NOTHING, Bet, BetMenu, Threshold, hundredths, read_hundredths
from housemath._engine.rounding import Rounding
from housemath._games.curves import LOWEST

MILLION = 100_000_000  # The multiplier 1,000,000.00, in hundredths.
_TARGET = msg("the target")
_USUAL = (101, 110, 125, 150, 198, 200, 300, 500, 1000, 2000, 5000, *(10**n for n in range(4, 9)))


@dataclass
class TargetBets(BetMenu):
    """Targets are in hundredths. Too many are on offer to list, so `every` gives the usual ones."""

    highest: int
    rounding: Rounding
    tie_wins: bool = True
    cashes_out_early: bool = False

    def __post_init__(self) -> None:
        about = msg(
            "a target from 1.01 to {highest}, like 2.00", highest=NameText(hundredths(self.highest))
        )
        super().__init__(about=about, usual="2.00")
        self.size = self.highest - LOWEST

    def every(self, family: str = "") -> Iterable[Bet]:
        return (self._bet(target) for target in _USUAL if target <= self.highest)

    def _read(self, text: str) -> Bet:
        return self._bet(read_hundredths(text.strip("x×"), _TARGET, LOWEST + 1, self.highest))

    def _bet(self, target: int) -> Bet:
        multiplier, wins_from = Fraction(target, 100), target if self.tie_wins else target + 1
        return Bet(
            text=hundredths(target),
            pays=lambda result: multiplier if result >= wins_from else NOTHING,
            key=Threshold(wins_from),
            rounding=self.rounding,
            position=multiplier,
            cashes_out_early=self.cashes_out_early,
        )
