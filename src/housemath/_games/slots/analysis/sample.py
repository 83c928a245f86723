"""Figures measured through the rule itself, where a slot is too large to count."""

import math

import numpy as np

from housemath._core.figure import Figure, map_figure
from housemath._core.intervals import measured_mean, measured_share
from housemath._engine.game import Game
from housemath._engine.sampling import sample_rounds
from housemath._games.slots.machine import Machine
from housemath._games.slots.rule import affordable_rounds, rule, settings_for

_MOST_ROUNDS = 10_000_000


class RoundSample:
    def __init__(self, machine: Machine) -> None:
        game = Game(name=machine.name, rule=rule, prepare=lambda: settings_for(machine))
        counts, self.compile_seconds = sample_rounds(
            game, min(_MOST_ROUNDS, affordable_rounds(machine))
        )
        self.rounds, self._losses, self._cap = counts.total(), counts[0], float(machine.cap or 0)
        self._pays = np.array(list(counts)) / game.settings.unit
        self._shares = np.array(list(counts.values())) / self.rounds
        self._mean = float(self._pays @ self._shares)
        self._squares = (self._pays - self._mean) ** 2
        self._variance = float(self._squares @ self._shares)

    def hit_rate(self) -> Figure:
        return measured_share(self.rounds - self._losses, self.rounds)

    def rtp(self) -> Figure:
        # Widened as if one more round had reached the cap, in case the sample has too few.
        return measured_mean(self._mean, self._variance + self._cap**2 / self.rounds, self.rounds)

    def sd(self) -> Figure:
        """The variance is the mean of the squared deviations, so it has a mean's interval."""
        spread = float((self._squares - self._variance) ** 2 @ self._shares)
        variance = measured_mean(self._variance, spread + self._cap**4 / self.rounds, self.rounds)
        return map_figure(lambda value: math.sqrt(max(value, 0)), variance)
