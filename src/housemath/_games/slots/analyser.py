"""A slot's `Analyser`. The counting needs NumPy, so it is imported on first use."""

from collections.abc import Container, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, ClassVar

from housemath._core.figure import Figure
from housemath._core.result import Result
from housemath._engine.analyser import ANY_VALUE, Analyser, PriceRequest
from housemath._engine.bets import Chances
from housemath._engine.game import Game
from housemath._engine.laws import Law, Uncountable
from housemath._games.slots.outcome import machine_of
from housemath._games.slots.rule.rounds import rule
from housemath._games.slots.work import affordable_rounds

if TYPE_CHECKING:
    from housemath._games.slots.analysis.figures import SlotFigures

_QUICK = 0.1  # The share of the work budget for figures that are only shown beside a simulation.
# The fields of `Machine` and `Mode` that the counting covers. A slot with any other is measured.
_FIELDS = (
    "name symbols reels paid free cap buy bought files warnings heights evaluation lines coins "
    "entries wilds wild_stacking scatters multiplier multiplier_symbols stacks cascade hold"
)


class SlotAnalyser(Analyser):
    understands: ClassVar[Mapping[str, Container[object]]] = {
        "rule": [rule],
        "actions": [()],
        "bet": ["spin", "buy"],
        **dict.fromkeys(_FIELDS.split(), ANY_VALUE),
    }

    def __init__(self, game: Game) -> None:
        self._game, self._machine = game, machine_of(game)

    def more_features(self) -> Mapping[str, object]:
        return self._machine.modes[0]._asdict() | self._machine._asdict()

    def chances(self) -> Chances:
        figures = self._figures()
        return Chances(figures.rtp, figures.sd, hit_rate=figures.hit_rate)

    def counted_chances(self) -> Chances:
        figures = self._figures(_QUICK)
        rtp, sd, hit_rate = Figure.of(figures.counted_rtp()), None, None
        with suppress(Uncountable):
            sd = figures.counted_sd()
        with suppress(Uncountable):
            hit_rate = Figure.of(figures.counted_hit_rate())
        return Chances(rtp, sd, hit_rate=hit_rate)

    def law_up_to(self, top: Fraction, *, quickly: bool) -> Law:
        return self._figures(_QUICK if quickly else 1).law_up_to(top)

    def no_payout_chance(self) -> Figure:
        return Figure.of(1 - self._figures().counted_hit_rate())

    def price(self, request: PriceRequest) -> Result:
        from housemath._games.slots.analysis.price import slot_price

        return slot_price(self._game, request)

    def affordable_rounds(self) -> int:
        return affordable_rounds(self._machine)

    def _figures(self, budget_share: float = 1) -> "SlotFigures":
        from housemath._games.slots.analysis.budget import Effort
        from housemath._games.slots.analysis.figures import SlotFigures

        return SlotFigures(self._machine, Effort(budget_share))
