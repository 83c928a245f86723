"""The search for whole weights or symbol counts that give a wanted return and hit rate.

The *errors* are the logarithms of each figure over its goal, and the *distance* is their norm. A
trust-region quasi-Newton method finds a small change of the variables that cancels the errors, and
rounds it. A local search then tries nearby whole numbers. Where those are too coarse, both are
repeated at a finer *scale*, with larger weights or longer strips.
"""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from housemath._core.errors import InputError
from housemath._core.formatting import percent
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._core.progress import Advance
from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.figures import SlotFigures
from housemath._games.slots.machine import Machine
from housemath._games.slots.tuning.variables import TuningVariables, Vector

SEARCH_SECONDS = Limit(msg("seconds of processor time in the search of tune"), 30)

_TOLERANCES = np.array([0.0001, 0.001])  # Of the return and of the hit rate.
_NEWTON_STEPS = 14  # At each scale.
_TRUST_RADIUS = 0.5  # The largest relative change of a variable in one step.
_DIFFERENCE = 0.1  # The relative change of a variable for a finite difference.
_NEIGHBOURS_DRAWN, _NEIGHBOURS_ESTIMATED, _NEIGHBOURS_COUNTED = 20_000, 60, 6
# After the first attempt, a search whose distance is over _FAR gives up once it has made no
# progress for as long as that attempt took, plus _PATIENCE seconds.
_FAR, _PATIENCE = 0.1, 1.0
_RESTART_POWERS = (4, 0.25)  # Raising the variables to these spreads them out, or evens them.


class Trial(NamedTuple):
    """Some values of the variables, with the machine that they make and its figures."""

    values: Vector
    machine: Machine
    uncapped_rtp: float
    figures: list[float]  # The return, and the hit rate if it has a goal.
    errors: Vector
    distance: float


class _StopSearch(Exception):
    """The goal is met, or the time is up."""


class TuningSearch:
    def __init__(self, machine: Machine, goal: list[float], advance: Advance) -> None:
        """The `goal` is a return, and perhaps a hit rate. Raises `Uncountable`."""
        self._machine, self._goal, self._advance = machine, goal, advance
        self._tolerances, self._random = _TOLERANCES[: len(goal)], np.random.default_rng(0)
        self._start_time = self._progress_time = time.thread_time()
        self._patience, self._timed_out = math.inf, False
        self._best = self._make_trial(np.empty(0), machine, cap_from=None, rtp_only=False)
        self._progress_distance = self._best.distance
        # Where the cap takes little, the uncapped return has the same slopes and costs far less.
        self._cap_matters = self._best.figures[0] < 0.98 * self._best.uncapped_rtp

    def run(self) -> Machine:
        """A machine that meets the goal. Otherwise the refusal gives the nearest figures found."""
        tied, untied = (TuningVariables(self._machine, tied=tied) for tied in (True, False))
        with suppress(_StopSearch):
            self._record(self._best)
            for variables in [tied, untied] if len(untied.start) > len(tied.start) else [tied]:
                self._variables = variables
                self._refine(variables.start, variables.scales())
                elapsed = time.thread_time() - self._start_time
                self._patience = min(self._patience, _PATIENCE + elapsed)
            for power in _RESTART_POWERS:
                self._restart(power)
        if self._meets_goal(self._best):
            return self._best.machine
        wanted, nearest = _figures_text(self._goal), _figures_text(self._best.figures)
        refusal = msg(
            "Cannot reach a return of {wanted} with these pays and this order of rarity.",
            wanted=wanted,
        )
        found = (
            msg(
                "The nearest found within the limit of {most} seconds is {nearest}.",
                most=SEARCH_SECONDS.most,
                nearest=nearest,
            )
            if self._timed_out
            else msg("The nearest found is {nearest}.", nearest=nearest)
        )
        remedy = msg("Ask for that, or change the pays. Nothing was written.")
        raise InputError(joined([refusal, found, remedy]))

    def _restart(self, power: float) -> None:
        """The return is not monotonic in the variables, so a distant start may reach further."""
        original, scales = self._variables.start, self._variables.scales()[-3:]
        self._variables.set_scale(scales[0])
        powers = original**power
        wanted = np.maximum(powers * (scales[0] * original.sum() / powers.sum()), 1)
        # With no slopes and no error, a step only moves to the nearest allowed values.
        start = self._step(wanted, np.zeros((1, len(wanted))), np.zeros(1), 100)
        if start is not None:
            self._refine(start / scales[0], scales)

    def _refine(self, start: Vector, scales: list[int]) -> None:
        """Search at each scale in turn, from where the one before ended."""
        slopes, distance = None, math.inf
        for scale in scales:
            self._variables.set_scale(scale)
            if (trial := self._try_candidate(np.rint(start * scale))) is None:
                return
            trial, slopes = self._newton(trial, slopes)
            self._local_search(trial, slopes)
            start, before, distance = trial.values / scale, distance, trial.distance
            stalled = distance > max(0.02, 0.95 * before) and scale > 4
            if stalled or distance > max(1, 0.7 * before):
                return  # Rounding is not the obstacle, so a finer scale would not help.

    def _newton(self, trial: Trial, slopes: Vector | None) -> tuple[Trial, Vector]:
        """Steps within a trust region, with Broyden's update of the slopes between them."""
        radius, fresh_slopes = _TRUST_RADIUS, slopes is None
        slopes = self._slopes(trial) if slopes is None else slopes
        for _ in range(_NEWTON_STEPS):
            values = self._step(trial.values, slopes, trial.errors, radius)
            if values is None or (values == trial.values).all():
                break
            change, new = np.log(values / trial.values), self._try_candidate(values)
            if new:
                residual = new.errors - trial.errors - slopes @ change
                slopes = slopes + np.outer(residual, change) / (change @ change)
            if new and new.distance < trial.distance:
                previous, trial = trial, new
                if trial.distance <= 0.97 * previous.distance:
                    continue
            else:
                radius = min(radius, float(abs(change).max())) / 2
            # Progress is poor. New slopes are costly, so they are taken once, if the goal is far.
            if trial.distance > 0.01 and not fresh_slopes:
                slopes, fresh_slopes = self._slopes(trial), True
            elif radius * trial.values.max() < 1 or new is trial:
                break
        return trial, slopes

    def _slopes(self, trial: Trial) -> Vector:
        """The Jacobian of the errors in the variables' logarithms, by finite differences."""
        slopes = np.zeros((len(self._goal), len(trial.values)))
        for at, value in enumerate(trial.values):
            values = trial.values.copy()
            values[at] += math.ceil(value * _DIFFERENCE)
            if new := self._evaluate(values, cap_from=None if self._cap_matters else trial):
                slopes[:, at] = (new.errors - trial.errors) / math.log(values[at] / value)
        return slopes

    def _step(self, values: Vector, slopes: Vector, errors: Vector, radius: float) -> Vector | None:
        """Whole values that meet the constraints and, by the slopes, nearly cancel the errors.

        Damped least squares finds the least relative change that does so, which is then rounded.
        """
        matrix, least = self._variables.constraints
        rows = matrix * values  # The same constraints, on relative changes.
        norms = np.linalg.norm(rows, axis=1)
        rows, slack = rows / norms[:, None], (matrix @ values - least) / norms
        # The solver works in multiples of the error, so that its tolerance is relative.
        unit = max(float(np.linalg.norm(errors)), 1e-9) if slopes.any() else 1.0

        def cost_and_gradient(change: Vector) -> tuple[float, Vector]:
            left = errors / unit + slopes @ change
            return float(left @ left + 1e-4 * change @ change), 2 * slopes.T @ left + 2e-4 * change

        largest_fall = min(radius, 0.999) / (1 + min(radius, 0.5))
        in_order = {"type": "ineq", "fun": lambda x: rows @ x + slack / unit, "jac": lambda _: rows}
        solution = minimize(
            cost_and_gradient,
            np.zeros(len(values)),
            jac=True,
            method="SLSQP",
            bounds=[(-largest_fall / unit, radius / unit)] * len(values),
            constraints=in_order,
            options={"ftol": 1e-9, "maxiter": 60},
        )
        # Randomised rounding. The first 100 tries round all variables alike, to keep their order.
        shifts = self._random.uniform(0.001, 0.999, (600, len(values)))
        shifts[:100] = shifts[:100, :1]
        rounded = self._variables.allowed(np.floor(values * (1 + unit * solution.x) + shifts))
        predicted = errors + (rounded / values - 1) @ slopes.T
        return rounded[np.argmin((predicted**2).sum(axis=1))] if len(rounded) else None

    def _local_search(self, trial: Trial, slopes: Vector) -> None:
        """Move to the best of a few neighbours, up to three times."""
        for _ in range(3):
            best, counted = trial, 0
            for values in self._neighbours(trial, slopes):
                rough = self._evaluate(values, cap_from=trial, rtp_only=True)
                if not rough or abs(rough.figures[0] - self._goal[0]) > 3 * self._tolerances[0]:
                    continue
                new = self._try_candidate(values)
                if new and self._worst_error(new.errors) < self._worst_error(best.errors):
                    best = new
                if (counted := counted + 1) == _NEIGHBOURS_COUNTED:
                    break
            if best is trial:
                return
            trial = best

    def _neighbours(self, trial: Trial, slopes: Vector) -> Iterator[Vector]:
        """Random small changes of up to four variables, with the best predicted first."""
        values, size, draws = trial.values, len(trial.values), _NEIGHBOURS_DRAWN
        moves, most = np.zeros((draws, size)), 1 if size > 12 else 3
        for _ in range(4):
            changed = self._random.integers(size, size=draws)
            moves[np.arange(draws), changed] = self._random.integers(-most, most + 1, draws)
        near = self._variables.allowed(values + moves)
        changes, slopes = np.log(near / values), slopes.copy()
        if not len(near) or self._worst_error(trial.errors + changes @ slopes.T).min() > 30:
            return
        for at in range(size):  # Ranking needs fresh slopes of the return, which cost little.
            if new := self._evaluate(values + np.eye(1, size, at)[0], trial, rtp_only=True):
                slopes[0, at] = (new.errors - trial.errors)[0] / math.log1p(1 / values[at])
        ranked = np.argsort(self._worst_error(trial.errors + changes @ slopes.T))
        distinct = dict.fromkeys(map(tuple, near[ranked[: 20 * _NEIGHBOURS_ESTIMATED]]))
        yield from map(np.array, list(distinct)[:_NEIGHBOURS_ESTIMATED])

    def _try_candidate(self, values: Vector) -> Trial | None:
        """Evaluate in full, as a candidate for the answer."""
        if trial := self._evaluate(values):
            self._record(trial)
        return trial

    def _evaluate(
        self, values: Vector, cap_from: Trial | None = None, rtp_only: bool = False
    ) -> Trial | None:
        """None if the machine's free spins never end, or if it is too large to count."""
        now = time.thread_time()
        self._timed_out = now - self._start_time > SEARCH_SECONDS.most
        stalled = self._progress_distance > _FAR and now - self._progress_time > self._patience
        if self._timed_out or stalled:
            raise _StopSearch
        self._advance(1)
        machine = self._variables.machine(values)
        if machine.mean_award(machine.free) < 1:
            with suppress(Uncountable):
                return self._make_trial(values, machine, cap_from, rtp_only)
        return None

    def _make_trial(
        self, values: Vector, machine: Machine, cap_from: Trial | None, rtp_only: bool
    ) -> Trial:
        """With `cap_from`, save time by assuming that the cap takes the same share as there."""
        slot = SlotFigures(machine)
        uncapped = float(slot.uncapped_rtp)
        if cap_from:
            figures = [uncapped * cap_from.figures[0] / (cap_from.uncapped_rtp or 1)]
        else:
            figures = [float(slot.counted_rtp())]
        if len(self._goal) > 1 and not rtp_only:
            figures.append(float(slot.counted_hit_rate()))
        pairs = zip(figures, self._goal, strict=False)
        errors = np.array([math.log(max(figure, 1e-300) / wanted) for figure, wanted in pairs])
        return Trial(values, machine, uncapped, figures, errors, float(np.linalg.norm(errors)))

    def _record(self, trial: Trial) -> None:
        if self._meets_goal(trial):
            self._best = trial
            raise _StopSearch
        self._best = min(self._best, trial, key=lambda each: each.distance)
        if trial.distance < 0.8 * self._progress_distance:
            self._progress_distance, self._progress_time = trial.distance, time.thread_time()

    def _meets_goal(self, trial: Trial) -> bool:
        """Strictly within the tolerances, so that no rounding of a double decides it."""
        return bool(max(abs(np.subtract(trial.figures, self._goal)) / self._tolerances) < 0.999)

    def _worst_error(self, errors: Vector) -> Vector:
        """The largest error of each row, in tolerances. The goal is met at about 1 or less."""
        return np.asarray(abs(errors * (self._goal / self._tolerances)).max(axis=-1))


def _figures_text(figures: Iterable[float]) -> str:
    rtp, *hit_rate = map(percent, figures)
    if not hit_rate:
        return rtp
    return msg("{rtp} with a hit rate of {hit_rate}", rtp=rtp, hit_rate=hit_rate[0])
