"""The figures that tuning aims at: in full, and roughly where the full ones are slow to find."""

from functools import lru_cache

from housemath._core.figure import Figure
from housemath._games.slots.analysis.budget import Effort
from housemath._games.slots.analysis.figures import SlotFigures
from housemath._games.slots.analysis.rounds import RoundCounts
from housemath._games.slots.machine import Machine, Mode, Variant


class Estimator:
    """For machines that differ from one `original` in their main reels alone."""

    def __init__(self, original: Machine) -> None:
        self.effort = Effort()
        self._known = RoundCounts(original, self.effort)
        self._known_rough = RoundCounts(_simplified(original), self.effort)
        self._rough = lru_cache(maxsize=4)(self._rough_figures)
        self.rough_return = lru_cache(maxsize=4096)(self._rough_return)

    def in_full(self, machine: Machine, *, with_hit_rate: bool) -> list[Figure]:
        """The return, and perhaps the hit rate. What is too large to count is measured."""
        figures = self._figures(machine, self._known)
        return [figures.rtp, *([figures.hit_rate] if with_hit_rate else [])]

    def rough_hit_rate(self, machine: Machine) -> float:
        return self._rough(machine).hit_rate.value

    def _rough_return(self, machine: Machine) -> float:
        """Without the cap and the mechanics that need a scan. It moves like the true return."""
        return float(self._rough(machine).uncapped_rtp())

    def _rough_figures(self, machine: Machine) -> SlotFigures:
        return self._figures(_simplified(machine), self._known_rough)

    def _figures(self, machine: Machine, known: RoundCounts) -> SlotFigures:
        is_known = machine == known.machine
        counts = known if is_known else RoundCounts(machine, self.effort, known)
        return SlotFigures(machine, self.effort, counts)


def needs_scan(machine: Machine) -> bool:
    """Then the return depends on the order of the stops in a way that the rough one misses."""
    return any(_without_scan(mode) != mode for mode in machine.modes)


def _simplified(machine: Machine) -> Machine:
    def simplified(variants: tuple[Variant, ...]) -> tuple[Variant, ...]:
        return tuple(each._replace(mode=_without_scan(each.mode)) for each in variants)

    return machine._replace(cap=None, paid=simplified(machine.paid), free=simplified(machine.free))


def _without_scan(mode: Mode) -> Mode:
    return mode._replace(
        cascade=None,
        wilds=tuple(wild._replace(sticky=False) for wild in mode.wilds),
        evaluation="anywhere" if mode.evaluation == "cluster" else mode.evaluation,
    )
