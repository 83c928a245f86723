"""The compiled ways to count or sample showdowns. Importing this loads NumPy and Numba."""

import math
from functools import cache

from housemath._calculators.poker.counting import matchups, sweep
from housemath._calculators.poker.counting.sampler import sample
from housemath._calculators.poker.counting.symmetry import fixing
from housemath._calculators.poker.spot import Spot, read_spot
from housemath._calculators.poker.tally import Tallies

__all__ = ["count", "sample", "start_up"]

# Costs are rough seconds on one core. They come from sizes, not from a clock, so that every
# machine chooses alike.
_PATIENCE = 20.0


@cache
def start_up() -> None:
    """Build the tables that no question changes and load the code, by playing one deal."""
    count(read_spot(["2c3d", "4h5s"], None, None))


def count(spot: Spot) -> Tallies | None:
    """Exact tallies by the cheaper way, or None if more than two players would take too long."""
    each = matchups.cost_of_one(spot)
    if len(spot.ranges) > 2 or all(held.cards for held in spot.ranges):
        found = matchups.list_matchups(spot, most=int(_PATIENCE / each))
        return matchups.count_matchups(spot, found) if found else None
    most = int(sweep.cost(spot) / each)
    pairs = math.prod(len(held.weights) for held in spot.ranges)
    worth_listing = pairs <= most * len(fixing(spot.board, spot.dead))
    found = matchups.list_matchups(spot, most) if worth_listing else None
    return matchups.count_matchups(spot, found) if found else sweep.count_boards(spot)
