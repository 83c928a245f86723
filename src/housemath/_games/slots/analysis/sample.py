"""Figures measured through the rule itself, where a slot is too large to count."""

import math

import numpy as np

from housemath._core.figure import Figure, map_figure
from housemath._core.intervals import measured_mean, measured_share
from housemath._engine.game import Game
from housemath._engine.sampling import sampled
from housemath._games.slots.analysis.returns import free_spins_played
from housemath._games.slots.machine import Machine
from housemath._games.slots.rule import rule, settings_for

_MOST = 10_000_000
_WORK = 1_000_000_000  # Steps that take a few seconds.
_FEWEST = 2000


def affordable_rounds(machine: Machine) -> int:
    spin = machine.rows * machine.reels * len(machine.symbols) + 5 * len(machine.lines)
    return max(_WORK // (spin * (1 + free_spins_played(machine))) // _FEWEST, 1) * _FEWEST


class Sample:
    def __init__(self, machine: Machine) -> None:
        game = Game(name=machine.name, rule=rule, prepare=lambda: settings_for(machine))
        seen, self.compiling = sampled(game, min(_MOST, affordable_rounds(machine)))
        self.rounds, self._misses, self._cap = seen.total(), seen[0], float(machine.cap or 0)
        self._pays = np.array(list(seen)) / game.settings.unit
        self._shares = np.array(list(seen.values())) / self.rounds
        self._mean = float(self._pays @ self._shares)
        self._squares = (self._pays - self._mean) ** 2
        self._variance = float(self._squares @ self._shares)

    def hit_rate(self) -> Figure:
        return measured_share(self.rounds - self._misses, self.rounds)

    def rtp(self) -> Figure:
        # As if the cap had been reached once more, in case the sample is short of such rounds.
        return measured_mean(self._mean, self._variance + self._cap**2 / self.rounds, self.rounds)

    def sd(self) -> Figure:
        spread = float((self._squares - self._variance) ** 2 @ self._shares)
        found = measured_mean(self._variance, spread + self._cap**4 / self.rounds, self.rounds)
        return map_figure(lambda variance: math.sqrt(max(variance, 0)), found)
