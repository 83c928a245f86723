"""Trying machines against a goal: keeping the best, and ending the search.

The *errors* are the logarithms of each figure over its goal, and the *distance* is their norm.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from housemath._core.errors import InputError
from housemath._core.progress import Advance
from housemath._games.slots.machine import Machine
from housemath._games.slots.tuning.estimates import Estimator
from housemath._games.slots.tuning.variables import Vector

_TOLERANCES = np.array([0.0001, 0.001])  # Of the return and of the hit rate.
_QUICK_SECONDS = 0.1  # Figures that take longer are found in full only near the goal.
# After the first attempt, a search whose distance is over _FAR gives up once it has made no
# progress for as long as that attempt took, plus _PATIENCE seconds.
_FAR, _PATIENCE = 0.1, 1.0


class Trial(NamedTuple):
    machine: Machine
    figures: list[float]  # The return, and the hit rate if it has a goal.
    errors: Vector
    distance: float
    is_estimate: bool


class StopSearch(Exception):
    """The goal is met, or the time is up."""


class Trials:
    """An estimate takes the true figures to be to the rough ones as in the last full trial."""

    def __init__(self, machine: Machine, goal: list[float], seconds: int, advance: Advance) -> None:
        self.goal, self._seconds, self._advance = goal, seconds, advance
        self._estimator = Estimator(machine)
        self._estimator.rough_return(machine)
        start = time.monotonic()
        self.best = self._closest = self._last_full = self._in_full(machine)
        self._start_time = self._progress_time = time.monotonic()
        spent = self._start_time - start - self._estimator.effort.compile_seconds
        self._is_quick, self._patience, self.timed_out = spent < _QUICK_SECONDS, math.inf, False
        self._progress_distance = self.best.distance

    def attempt(self, machine: Machine | None, margin: float = 1) -> Trial | None:
        """A candidate for the answer. Unless that is quick, it is worked out in full only if its
        estimate is within `margin` tolerances. None if its free spins or cascades never end."""
        trial = None if self._is_quick else self.estimate(machine)
        if machine and (self._is_quick or (trial and self.worst_error(trial.errors) < margin)):
            self._check_time()
            try:
                trial = self._last_full = self._in_full(machine)
            except InputError:
                return None
        if trial:
            self.record(trial)
        return trial

    def estimate(self, machine: Machine | None, *, rtp_only: bool = False) -> Trial | None:
        self._check_time()
        rough: list[Callable[[Machine], float]] = [self._estimator.rough_return]
        rough += [] if rtp_only else [self._estimator.rough_hit_rate]
        like, figures = self._last_full.machine, self._last_full.figures
        with suppress(InputError):
            if machine:
                pairs = zip(rough, figures, strict=False)
                scaled = [of(machine) * figure / (of(like) or 1) for of, figure in pairs]
                return self._trial(machine, scaled, is_estimate=True)
        return None

    def record(self, trial: Trial) -> None:
        self._closest = min(self._closest, trial, key=lambda each: each.distance)
        if not trial.is_estimate:
            if self.meets_goal(trial):
                self.best = trial
                raise StopSearch
            self.best = min(self.best, trial, key=lambda each: each.distance)
        if trial.distance < 0.8 * self._progress_distance:
            self._progress_distance, self._progress_time = trial.distance, time.monotonic()

    def confirm_closest(self) -> None:
        """Work the closest estimate out in full, so that a refusal can name true figures."""
        if self._closest.is_estimate:
            with suppress(InputError, StopSearch):
                self._closest = self._last_full = self._in_full(self._closest.machine)
                self.record(self._closest)

    def end_attempt(self) -> None:
        self._patience = min(self._patience, _PATIENCE + time.monotonic() - self._start_time)

    def meets_goal(self, trial: Trial) -> bool:
        """Strictly within the tolerances, so that no rounding of a double decides it."""
        return bool(max(abs(np.subtract(trial.figures, self.goal)) / self._tolerances) < 0.999)

    def worst_error(self, errors: Vector) -> Vector:
        """The largest error of each row, in tolerances. The goal is met at about 1 or less."""
        scales = (self.goal / self._tolerances)[: errors.shape[-1]]
        return np.asarray(abs(errors * scales).max(axis=-1))

    def _check_time(self) -> None:
        now = time.monotonic()
        self.timed_out = now - self._start_time > self._seconds
        stalled = self._progress_distance > _FAR and now - self._progress_time > self._patience
        if self.timed_out or stalled:
            raise StopSearch
        self._advance(1)

    def _in_full(self, machine: Machine) -> Trial:
        figures = self._estimator.in_full(machine, with_hit_rate=len(self.goal) > 1)
        # A measured figure cannot be met more closely than its own standard error.
        errors = [((it.high or 0) - (it.low or 0)) / 4 for it in figures]
        self._tolerances = np.maximum(_TOLERANCES[: len(figures)], errors)
        return self._trial(machine, [figure.value for figure in figures], is_estimate=False)

    def _trial(self, machine: Machine, figures: list[float], *, is_estimate: bool) -> Trial:
        pairs = zip(figures, self.goal, strict=False)
        errors = np.array([math.log(max(figure, 1e-300) / wanted) for figure, wanted in pairs])
        return Trial(machine, figures, errors, float(np.linalg.norm(errors)), is_estimate)
