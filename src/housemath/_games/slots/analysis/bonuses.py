"""Prizes, and hold and spin, as summaries in any algebra."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, reduce
from math import comb

from housemath._games.slots.analysis.algebras import Algebra, Summaries
from housemath._games.slots.analysis.outcomes import Bonuses
from housemath._games.slots.machine import HoldAndSpin, Mode
from housemath._games.slots.reels import Drawn
from housemath._games.slots.wins import prizes_of


@cache
def _left_open(chance: Fraction, respins: int, cells: int) -> dict[int, Fraction]:
    """The chance that so many of some open cells are still open when hold and spin ends."""
    miss = (1 - chance) ** cells
    if miss == 1:
        return {cells: Fraction(1)}
    # Every hit resets the respins, so all that matters is whether one comes before they run out.
    ends = miss**respins
    left = defaultdict(Fraction, {cells: ends})
    for landed in range(1, cells + 1):
        share = comb(cells, landed) * chance**landed * (1 - chance) ** (cells - landed) / (1 - miss)
        for still_open, later in _left_open(chance, respins, cells - landed).items():
            left[still_open] += (1 - ends) * share * later
    return {still_open: share for still_open, share in left.items() if share}


def hold_mean(hold: HoldAndSpin, held: int, open_cells: int) -> Fraction:
    left = _left_open(hold.chance, hold.respins, open_cells)
    symbols = sum((held + open_cells - still_open) * share for still_open, share in left.items())
    return symbols * hold.value.mean() + hold.full * left.get(0, 0)


def bonus_summary(algebra: Algebra, mode: Mode, unit: int, bonuses: Bonuses) -> Summaries:
    def one_draw(drawn: Drawn) -> Summaries:
        return algebra.of(
            [int(it * unit) for it in drawn.values], drawn.weights, sum(drawn.weights)
        )

    parts = [
        algebra.power(one_draw(prize.value), prize.draws * count)
        for prize, count in zip(prizes_of(mode), bonuses.prizes, strict=True)
        if count
    ]
    if bonuses.held and (hold := mode.hold):
        value, cells, ends = one_draw(hold.value), bonuses.held + bonuses.open_cells, []
        for still_open, share in _left_open(hold.chance, hold.respins, bonuses.open_cells).items():
            full = 0 if still_open else int(hold.full * unit)
            end = algebra.of([full], [share.numerator], share.denominator)
            ends.append(algebra.multiply(end, algebra.power(value, cells - still_open)))
        parts.append(algebra.total(ends))
    return reduce(algebra.multiply, parts, algebra.chance(1))
