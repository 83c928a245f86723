"""The search for whole numbers that give a wanted return and hit rate.

It steers by the figures' slopes to the least change that meets them, rounds, and tries the
neighbours. Where whole numbers are too coarse, it goes on with larger weights or longer strips.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from housemath._core.progress import Advance
from housemath._engine.laws import Uncountable
from housemath._games.slots.analysis.count import Count
from housemath._games.slots.analysis.returns import Paytable
from housemath._games.slots.machine import Machine
from housemath._games.slots.tuning.goal import SEARCH_SECONDS, Goal
from housemath._games.slots.tuning.variables import Dials, Vector

_STEPS, _WIDEST = 14, 0.5  # Steps at one scale, and the most that one changes a dial.
_NUDGE = 0.1  # The change of a dial by which a slope is taken.
_NEIGHBOURS, _TRIED, _COUNTED = 20_000, 60, 6
# After the first attempt, a goal this far off is given up once some seconds bring it no nearer.
_FAR, _PATIENCE = 0.1, 1.0
_TILTS = (4, 0.25)  # Other starts: the rarities drawn apart, or pressed together.


class Point(NamedTuple):
    machine: Machine
    rtp: float
    hit_rate: float | None
    uncapped: float


class _Ended(Exception):
    """The goal is met, or the time is up."""


class Search:
    """`run` gives the best point found, whether or not it meets the goal."""

    def __init__(self, machine: Machine, goal: Goal, advance: Advance) -> None:
        self._machine, self._goal, self._advance = machine, goal, advance
        self._paytable, self._random = Paytable(machine), np.random.default_rng(0)
        self._began = self._gained = time.thread_time()
        self._patience = math.inf
        self._best = self._counted(machine)
        # Where the cap takes little, the uncapped return has the same slopes and costs far less.
        self._cap_matters = self._best.rtp < 0.98 * self._best.uncapped
        self._mark, self.timed_out = self._distance(self._best), False

    def run(self) -> Point:
        tied, loose = (Dials(self._machine, tied=t) for t in (True, False))
        choices = [tied, loose] if len(loose.start) > len(tied.start) else [tied]
        with suppress(_Ended):
            self._note(self._best)
            for dials in choices:
                self._refine(dials, dials.start, dials.scales())
                self._patience = min(self._patience, _PATIENCE + time.thread_time() - self._began)
            for tilt in _TILTS:
                self._from_tilt(choices[-1], tilt)
        return self._best

    def _from_tilt(self, dials: Dials, tilt: float) -> None:
        """The return need not move one way with a dial, so a far start may reach further."""
        scales = dials.scales()[-3:]
        tilted = dials.start**tilt
        self._at(dials, scales[0])
        centre = np.maximum(tilted * (scales[0] * dials.start.sum() / tilted.sum()), 1)
        flat = np.zeros((1, len(centre)))
        if (start := self._stepped(centre, flat, np.zeros(1), 100)) is not None:
            self._refine(dials, start / scales[0], scales)

    def _at(self, dials: Dials, scale: int) -> None:
        self._dials, self._scale = dials, scale
        self._rows, self._least = dials.limits(scale)

    def _refine(self, dials: Dials, start: Vector, scales: list[int]) -> None:
        self._slopes: Vector | None = None
        far = math.inf
        for scale in scales:
            self._at(dials, scale)
            values = np.rint(start * scale)
            if (point := self._point(values)) is None:
                return
            values, point = self._steer(values, point)
            self._polish(values, point)
            start, before, far = values / scale, far, self._distance(point)
            if (far > 0.02 and far > 0.95 * before and scale > 4) or far > max(1, 0.7 * before):
                return  # It is not the whole numbers that stand in the way.

    def _steer(self, values: Vector, point: Point) -> tuple[Vector, Point]:
        """Steps within a trust region, with Broyden's update of the slopes between them."""
        reach, fresh = _WIDEST, self._slopes is None
        slopes = self._take_slopes(values, point) if self._slopes is None else self._slopes
        for _ in range(_STEPS):
            off = self._off(point)
            ahead = self._stepped(values, slopes, off, reach)
            if ahead is None or (ahead == values).all():
                break
            change, found = np.log(ahead / values), self._point(ahead)
            if found is not None:
                surprise = self._off(found) - off - slopes @ change
                slopes = slopes + np.outer(surprise, change) / (change @ change)
            if found is not None and self._distance(found) < self._distance(point):
                slow = self._distance(found) > 0.97 * self._distance(point)
                values, point = ahead, found
                if not slow:
                    continue
            else:
                reach = min(reach, float(abs(change).max())) / 2
            # Slopes are dear, so they are taken anew once, and only while the goal is far.
            if self._distance(point) > 0.01 and not fresh:
                slopes, fresh = self._take_slopes(values, point), True
            elif reach * values.max() < 1 or found is point:
                break
        self._slopes = slopes
        return values, point

    def _take_slopes(self, values: Vector, point: Point) -> Vector:
        """Of each figure, against the logarithm of each dial."""
        slopes = np.zeros((len(self._off(point)), len(values)))
        for dial, value in enumerate(values):
            nudged = values.copy()
            nudged[dial] += math.ceil(value * _NUDGE)
            if found := self._point(nudged, like=None if self._cap_matters else point, noted=False):
                slopes[:, dial] = (self._off(found) - self._off(point)) / math.log(
                    nudged[dial] / value
                )
        return slopes

    def _stepped(self, values: Vector, slopes: Vector, off: Vector, reach: float) -> Vector | None:
        """The least relative change that the slopes expect to meet the goal, in whole numbers."""
        rows = self._rows * values
        norms = np.linalg.norm(rows, axis=1)
        rows, room = rows / norms[:, None], (self._rows @ values - self._least) / norms
        unit = max(float(np.linalg.norm(off)), 1e-9) if slopes.any() else 1.0

        def cost(change: Vector) -> tuple[float, Vector]:
            left = off / unit + slopes @ change
            return float(left @ left + 1e-4 * change @ change), 2 * slopes.T @ left + 2e-4 * change

        found = minimize(
            cost,
            np.zeros(len(values)),
            jac=True,
            method="SLSQP",
            bounds=[(-min(reach, 0.999) / (1 + min(reach, 0.5)) / unit, reach / unit)]
            * len(values),
            constraints={
                "type": "ineq",
                "fun": lambda d: rows @ d + room / unit,
                "jac": lambda _: rows,
            },
            options={"ftol": 1e-9, "maxiter": 60},
        )
        centre = values * (1 + unit * found.x)
        # Rounding all dials at one threshold keeps their order on a reel; the others add choice.
        shifts = self._random.uniform(0.001, 0.999, (600, len(values)))
        shifts[:100] = shifts[:100, :1]
        rounded = self._allowed(np.floor(centre + shifts))
        if not len(rounded):
            return None
        left = off + (rounded / values - 1) @ slopes.T
        best: Vector = rounded[np.argmin((left**2).sum(axis=1))]
        return best

    def _polish(self, values: Vector, point: Point) -> None:
        """Try the few small changes that, added up one by one, come nearest to the goal."""
        for _ in range(3):
            nearest, counted = (values, point), 0
            for near in self._neighbours(values, point):
                rough = self._point(near, like=point, noted=False, hits=False)
                if rough is None or abs(rough.rtp - self._goal.rtp) > 3 * self._goal.RTP_WITHIN:
                    continue
                if (found := self._point(near)) and self._miss(found) < self._miss(nearest[1]):
                    nearest = near, found
                if (counted := counted + 1) == _COUNTED:
                    break
            if nearest[1] is point:
                return
            values, point = nearest

    def _neighbours(self, values: Vector, point: Point) -> Iterator[Vector]:
        assert self._slopes is not None
        off, size = self._off(point), len(values)
        moves = np.zeros((_NEIGHBOURS, size))
        most = 1 if size > 12 else 3
        for _ in range(4):
            turned = self._random.integers(size, size=_NEIGHBOURS)
            moves[np.arange(_NEIGHBOURS), turned] = self._random.integers(
                -most, most + 1, _NEIGHBOURS
            )
        near = self._allowed(values + moves)
        slopes = self._slopes.copy()
        if not len(near) or self._misses(off + np.log(near / values) @ slopes.T).min() > 30:
            return
        for dial in range(size):  # The return's slopes must be sharp, and are cheap.
            nudged = values + np.eye(1, size, dial)[0]
            if found := self._point(nudged, like=point, noted=False, hits=False):
                slopes[0, dial] = (self._off(found) - off)[0] / math.log1p(1 / values[dial])
        misses = self._misses(off + np.log(near / values) @ slopes.T)
        ranked = dict.fromkeys(map(tuple, near[np.argsort(misses)[: 20 * _TRIED]]))
        yield from map(np.array, list(ranked)[:_TRIED])

    def _allowed(self, choices: Vector) -> Vector:
        allowed: Vector = choices[(choices @ self._rows.T >= self._least).all(axis=1)]
        return allowed

    def _point(
        self, values: Vector, *, like: Point | None = None, noted: bool = True, hits: bool = True
    ) -> Point | None:
        """The figures at some dials. What is left uncounted is taken from the point `like`."""
        now = time.thread_time()
        self.timed_out = now - self._began > SEARCH_SECONDS.most
        if self.timed_out or (self._mark > _FAR and now - self._gained > self._patience):
            raise _Ended
        self._advance(1)
        machine = self._dials.machine(values, self._scale)
        if any(machine.free_spins) and machine.mean(machine.free, machine.free_spins) >= 1:
            return None
        try:
            point = self._counted(machine, like, hits)
        except Uncountable:
            return None
        if noted:
            self._note(point)
        return point

    def _counted(self, machine: Machine, like: Point | None = None, hits: bool = True) -> Point:
        count = Count(machine, self._paytable)
        uncapped, hit_rate = float(sum(count.parts)), like.hit_rate if like else None
        rtp = uncapped * like.rtp / (like.uncapped or 1) if like else float(count.counted_rtp())
        if hits and self._goal.hit_rate is not None:
            hit_rate = float(count.counted_hit_rate())
        return Point(machine, rtp, hit_rate, uncapped)

    def _note(self, point: Point) -> None:
        if self._goal.met(point.rtp, point.hit_rate):
            self._best = point
            raise _Ended
        self._best = min(self._best, point, key=self._distance)
        if (distance := self._distance(point)) < 0.8 * self._mark:
            self._mark, self._gained = distance, time.thread_time()

    def _off(self, point: Point) -> Vector:
        """How far each figure is from its goal, as the logarithm of their ratio."""
        pairs = (point.rtp, self._goal.rtp), (point.hit_rate, self._goal.hit_rate)
        return np.array([math.log(max(got or 0, 1e-300) / want) for got, want in pairs if want])

    def _distance(self, point: Point) -> float:
        return float(np.linalg.norm(self._off(point)))

    def _miss(self, point: Point) -> float:
        return float(self._misses(self._off(point)))

    def _misses(self, offs: Vector) -> Vector:
        """The same, in tolerances: the goal is met at about 1 or less."""
        goal = self._goal
        scales = [goal.rtp / goal.RTP_WITHIN, (goal.hit_rate or 0) / goal.HIT_WITHIN]
        worst: Vector = abs(offs * scales[: offs.shape[-1]]).max(axis=-1)
        return worst
