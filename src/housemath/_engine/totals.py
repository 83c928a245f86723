"""The distribution of what many equal bets return in all, by FFT convolution.

One round's distribution is put on a grid. Its Fourier transform, raised to the power of the rounds,
is the transform of the total's distribution.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from housemath._core.figure import Figure, map_figure
from housemath._core.intervals import measured_mean

_MOST_CELLS = 2**21
_RESAMPLES, _RESAMPLED_CELLS, _STUDENTS_T = 16, 2**16, 2.13  # The t is for 15 degrees of freedom.
_UNSEEN = 1e-3  # A sample's upper tail under this may owe much to prizes that it never met.


class _Grid(NamedTuple):
    """`chances[i]` is that of a total of `(first + i) * width` steps."""

    first: int
    width: int
    chances: Any


class Totals:
    """The total return of `rounds` rounds, from the chance of each return of one.

    >>> coin = Totals({Fraction(0): Fraction(1, 2), Fraction(1): Fraction(1, 2)}, 100)
    >>> coin.quantiles(0.025, 0.975), round(coin.tails(Fraction(40))[0], 6)
    ([Fraction(40, 1), Fraction(60, 1)], 0.028444)
    """

    measured_sd: Figure | None = None  # Of one round, where that is known only from a sample.

    def __init__(self, returns: Mapping[Fraction, Any], rounds: int) -> None:
        returns = {returned: chance for returned, chance in returns.items() if float(chance)}
        self.rounds, self._least = rounds, min(returns)
        self.lowest, self.highest = self._least * rounds, max(returns) * rounds
        # A return is held as its number of steps above the least.
        common = math.lcm(*(returned.denominator for returned in returns))
        offsets = [int((returned - self._least) * common) for returned in returns]
        divisor = math.gcd(*offsets) or 1
        self._step = Fraction(divisor, common)
        self._steps = np.array([offset // divisor for offset in offsets], float)
        self._chances = np.array(list(returns.values()), float)
        self.mean_return = Figure.of(sum(each * chance for each, chance in returns.items()))

    def quantiles(self, *shares: float) -> list[Fraction]:
        grid = _convolved(self._steps, self._chances, self.rounds)
        below = grid.chances.cumsum()
        return [self._total(grid, int(np.argmax(below >= share))) for share in shares]

    def histogram(self, bars: int) -> list[tuple[Fraction, Fraction, float]]:
        """Ranges that hold all but the outer 0.1% on each side, each with its chance."""
        grid = _convolved(self._steps, self._chances, self.rounds)
        below = grid.chances.cumsum()
        low, high = (int(np.argmax(below >= share)) for share in (0.001, 0.999))
        size, half = math.ceil((high - low + 1) / bars), grid.width * self._step / 2
        return [
            (
                self._total(grid, cell) - half,
                self._total(grid, cell + size) - half,
                max(float(grid.chances[cell : cell + size].sum()), 0.0),
            )
            for cell in range(low, high + 1, size)
        ]

    def tails(self, total: Fraction) -> tuple[Figure, Figure]:
        """The chances of at most this total, and of at least it."""
        *tails, error = _tails(self._steps, self._chances, self.rounds, self._in_steps(total))
        at_most, at_least = (Figure.of(chance, lost=error) for chance in tails)
        return at_most, at_least

    def above(self, total: Fraction) -> Figure:
        """The chance of more than this total."""
        return self.tails(self.lowest + (math.floor(self._in_steps(total)) + 1) * self._step)[1]

    def _total(self, grid: _Grid, cell: int) -> Fraction:
        return self.lowest + (grid.first + cell) * grid.width * self._step

    def _in_steps(self, total: Fraction) -> Fraction:
        return (total - self.lowest) / self._step


class SampledTotals(Totals):
    """`Totals` from the shares in a sample of `size` rounds.

    Where the true mean return is known, the shares are tilted to have it. A tail's interval comes
    from a bootstrap.
    """

    def __init__(
        self, returns: Mapping[Fraction, Any], rounds: int, size: int, mean: Figure | None
    ) -> None:
        super().__init__(returns, rounds)
        self._size, known = size, mean and mean.how != "measured"
        self._mean = float((mean - self._least) / self._step) if mean and known else None
        squares = ((self._steps - self._steps @ self._chances) * float(self._step)) ** 2
        variance = float(squares @ self._chances)
        measured = measured_mean(self.mean_return.value, variance, size)
        self.mean_return = mean if mean and known else measured
        spread = measured_mean(variance, float((squares - variance) ** 2 @ self._chances), size)
        self.measured_sd = map_figure(lambda square: math.sqrt(max(square, 0)), spread)
        self._chances = self._with_known_mean(self._chances)

    def tails(self, total: Fraction) -> tuple[Figure, Figure]:
        samples = np.random.default_rng(0).multinomial(self._size, self._chances, _RESAMPLES)
        steps, at = self._steps, self._in_steps(total)
        again = [
            _tails(steps, self._with_known_mean(each), self.rounds, at, _RESAMPLED_CELLS)
            for each in samples / self._size
        ]
        unseen = min(3 * self.rounds / self._size, _UNSEEN)  # The rule of three.
        figures: list[Figure] = []
        for tail, others in zip(super().tails(total), np.array(again).T, strict=False):
            margin = _STUDENTS_T * float(others.std(ddof=1)) + (tail.lost or 0)
            low, high = max(tail.value - margin, 0), tail.value + margin
            low, high = (low, max(high, unseen)) if figures else (min(low, 1 - unseen), high)
            figures.append(Figure.measured(tail.value, low, min(high, 1), self._size))
        return figures[0], figures[1]

    def _with_known_mean(self, chances: Any) -> Any:
        return chances if self._mean is None else _tilted(self._steps, chances, self._mean)[0]


def _tails(
    steps: Any, chances: Any, rounds: int, at: Fraction, cells: int = _MOST_CELLS
) -> tuple[float, float, float]:
    """The chances of at most and at least `at` steps, and how far a coarse grid may move them.

    Exponential tilting first moves the mean to `at`, so that even a far tail keeps its digits.
    """
    top = rounds * int(steps[chances > 0].max())
    if not 0 <= at <= top:
        return float(at > 0), float(at < 0), 0.0
    steps = np.minimum(steps, math.floor(at) + 1)  # A larger prize decides both tails alike.
    is_low = at <= rounds * (steps @ chances)
    tilted, tilt, log_sum = _tilted(steps, chances, float(at / rounds))
    matters = tilted * rounds > 1e-18
    grid = _convolved(steps[matters], tilted[matters], rounds, cells)
    beyond = (grid.first + np.arange(len(grid.chances))) * float(grid.width) - float(at)
    in_tail = beyond <= 0 if is_low else beyond >= 0
    scale = math.exp(min(rounds * log_sum, 0))
    true = scale * grid.chances[in_tail] * np.exp(np.minimum(-tilt * beyond[in_tail], 0))
    tail, distance = min(max(float(true.sum()), 0.0), 1.0), abs(beyond[in_tail])
    other = min(1 - tail + max(float(true[distance == 0].sum()), 0.0), 1.0)
    # Sharing prizes between cells blurs the total by at most this many steps, as a deviation.
    shared = rounds * float(tilted[steps % grid.width > 0].sum())
    blur = grid.width * (1 + math.sqrt(shared) / 2)
    error = max(float(true[distance <= blur].sum()), 0.0) if grid.width > 1 else 0.0
    return (tail, other, error) if is_low else (other, tail, error)


def _tilted(steps: Any, chances: Any, mean: float) -> tuple[Any, float, float]:
    """The chances times exp(tilt * (steps - mean)), scaled to sum to 1, which have that mean.

    Also gives the tilt, and the logarithm of their sum before the scaling.
    """
    with np.errstate(divide="ignore"):
        logs, centred = np.log(chances), steps - mean
    low, high, unit = -40.0, 40.0, max(float(steps.max()), 1.0)
    for _ in range(50):  # Bisection, through a hyperbolic sine as the tilt may be of any size.
        middle = (low + high) / 2
        tilt = max(min(math.sinh(middle) / unit, 800.0), -800.0)
        exponents = logs + tilt * centred
        weights = np.exp(exponents - (largest := exponents.max()))
        low, high = (middle, high) if weights @ centred < 0 else (low, middle)
    return weights / weights.sum(), tilt, float(largest + math.log(weights.sum()))


def _convolved(steps: Any, chances: Any, rounds: int, cells: int = _MOST_CELLS) -> _Grid:
    mean, widest = float(steps @ chances), float(steps.max())
    spread = math.sqrt(rounds * ((steps - mean) ** 2 @ chances))
    # The convolution is circular. By Bernstein's inequality, under 1e-8 of the chance wraps round.
    half_width = 6.5 * spread + 14 * widest
    start = max(0.0, rounds * mean - half_width)
    end = min(rounds * widest, rounds * mean + half_width)
    width = max(math.ceil((end - start) / (cells - 2)), 1)
    size, first = 2 ** math.ceil(math.log2((end - start) / width + 2)), math.floor(start / width)
    # On a coarser grid a prize is shared between two cells, which keeps its mean.
    cell, part = np.divmod(steps / width, 1)
    places = np.concatenate([cell, cell + 1]).astype(np.int64) % size
    shares = np.concatenate([chances * (1 - part), chances * part])
    spectrum = np.fft.rfft(np.bincount(places, shares, size))
    spectrum /= spectrum[0].real
    matters = abs(spectrum) > 1e-30 ** (1 / rounds)
    spectrum[matters], spectrum[~matters] = spectrum[matters] ** rounds, 0
    return _Grid(first, width, np.roll(np.fft.irfft(spectrum, size), -(first % size)))
