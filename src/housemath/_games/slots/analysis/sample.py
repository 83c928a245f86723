"""Figures measured through the rule itself, where a slot is too large to count."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from housemath._core.figure import Figure, map_figure
from housemath._core.intervals import measured_mean, measured_share
from housemath._engine.game import Game
from housemath._engine.sampling import sample_rounds
from housemath._games.slots.analysis.budget import Effort
from housemath._games.slots.machine import Machine
from housemath._games.slots.rule.rounds import rule
from housemath._games.slots.rule.tables import FREE_SPIN_COUNT
from housemath._games.slots.rule.tabulate import tabulate
from housemath._games.slots.wins import unit_of
from housemath._games.slots.work import affordable_rounds

_MOST_ROUNDS = 10_000_000
_DETAIL_SHARE = 10  # Where the return is counted, other figures get this many times fewer rounds.


def _play(machine: Machine, answer: int, effort: Effort, rounds: int) -> Counter[int]:
    settings = tabulate(machine._replace(cap=None), unit_of(machine)).settings._replace(
        answer=answer
    )
    results, seconds = sample_rounds(
        Game(name=machine.name, rule=rule, prepare=lambda: settings), rounds
    )
    effort.compile_seconds += seconds
    return results


def measured_free_spins(machine: Machine, effort: Effort) -> tuple[Figure, Figure] | None:
    """The chance that a round has free spins, and their mean number then. None if none had."""
    counts = _play(
        machine, FREE_SPIN_COUNT, effort, min(_MOST_ROUNDS, affordable_rounds(machine)) // 2
    )
    rounds, starts = counts.total(), counts.total() - counts.pop(0, 0)
    if not starts:
        return None
    mean, square = (sum(spins**k * n for spins, n in counts.items()) / starts for k in (1, 2))
    chance = Figure.of(Fraction(1)) if machine.bought else measured_share(starts, rounds)
    return chance, measured_mean(mean, max(square - mean**2, 0) + 1 / starts, starts)


class RoundSample:
    """Rounds are played without the cap, which is applied afterwards to see what it removes."""

    def __init__(self, machine: Machine, answer: int, effort: Effort, *, for_detail: bool) -> None:
        rounds = min(
            _MOST_ROUNDS // (_DETAIL_SHARE if for_detail else 1), affordable_rounds(machine)
        )
        counts, unit = _play(machine, answer, effort, rounds), unit_of(machine)
        self.counts = counts
        self.rounds, self._losses, self.largest = counts.total(), counts[0], max(counts)
        self.at_cap = sum(n for pay, n in counts.items() if pay >= (machine.cap or math.inf) * unit)
        self._cap = float((machine.cap or 0) / machine.cost)
        pays = np.array(list(counts)) / float(unit * machine.cost)
        self._pays = np.minimum(pays, self._cap or math.inf)
        self._removed = pays - self._pays
        self._shares = np.array(list(counts.values())) / self.rounds
        self._mean = float(self._pays @ self._shares)
        self._squares = (self._pays - self._mean) ** 2
        self._variance = float(self._squares @ self._shares)

    def hit_rate(self) -> Figure:
        return measured_share(self.rounds - self._losses, self.rounds)

    def rtp(self) -> Figure:
        """Widened as if one more round had reached any cap, in case the sample has too few."""
        return measured_mean(self._mean, self._variance + self._cap**2 / self.rounds, self.rounds)

    def capped_rtp(self, uncapped: float, mean_square: float | None) -> Figure:
        """The return under the cap, given the return and the pay's mean square without it.

        The uncapped pay is a control variate: only what the cap removes has to be estimated. Under
        a very low cap that varies more than the capped pay does, whose plain mean is then better.
        """
        unseen, removed = self._cap**2 / self.rounds, float(self._removed @ self._shares)
        plain = self.rtp()
        square = float(self._removed**2 @ self._shares)
        if mean_square is not None:  # This also tells of prizes too rare for the sample to meet.
            capped_square = self._variance + self._mean**2
            square = max(square, mean_square - capped_square - 2 * self._cap * removed)
        controlled = measured_mean(uncapped - removed, square + unseen, self.rounds)
        agree = abs(controlled - plain) <= 2 * (_margin(plain) + _margin(controlled))
        best = min(controlled, plain, key=_margin) if agree else plain
        # Two proven bounds: a cap c lowers a pay x by at least 0 and by at most x^2 / 4c.
        least = 0 if mean_square is None else max(uncapped - mean_square / (4 * self._cap), 0)
        value = min(max(best.value, least), uncapped)
        low, high = max(value - _margin(best), least), min(value + _margin(best), uncapped)
        return Figure.measured(value, low, high, self.rounds)

    def sd(self) -> Figure:
        """The variance is the mean of the squared deviations, so it has a mean's interval."""
        spread = float((self._squares - self._variance) ** 2 @ self._shares)
        variance = measured_mean(self._variance, spread + self._cap**4 / self.rounds, self.rounds)
        return map_figure(lambda value: math.sqrt(max(value, 0)), variance)


def _margin(figure: Figure) -> float:
    return (figure.high or 0) - figure.value
