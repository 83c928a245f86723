"""What a cell can hold. A *tile* is a symbol together with the numbers that it drew as it landed.

A multiplier is held as a whole number over a fixed *scale*, and 0 stands for none.
"""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple, get_args

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._games.slots.machine import Mode, MultiplierSymbol, PayEntry, Stacking, Wild
from housemath._games.slots.reels import Drawn

TILES = Limit(msg("symbols in a slot, counting each drawn multiplier as one"), 300)
NO_SYMBOL = 62  # The symbol of a cell below a short reel. No machine has so many symbols.
STACKINGS = get_args(Stacking)
HIGHEST, PRODUCT, SUM = range(3)
_NONE = Drawn.plain(0)


class Tile(NamedTuple):
    symbol: int
    weight: int  # Among the tiles of its symbol.
    multiplier: int  # As a wild, over `wild_scale`.
    value: int  # As a multiplier symbol, over its value's denominator.
    naturals: int  # The bit set of the pay entries of which it is a natural.
    matches: int  # Those, and the entries that it stands for.
    alone: bool


def stacked(stacking: int, so_far: int, another: int) -> int:
    """Two multipliers combined. Those that combine by their product are whole, with scale 1."""
    if stacking == HIGHEST:
        return max(so_far, another)
    return so_far * another if stacking == PRODUCT and so_far and another else so_far + another


def wild_scale(mode: Mode) -> int:
    return math.lcm(*(wild.multiplier.denominator for wild in mode.wilds if wild.multiplier))


def tiles_of(mode: Mode, symbols: int) -> tuple[Tile, ...]:
    """Each symbol's first tile, at the symbol's own number; then the rest; then an empty cell."""
    return _tiles(symbols, mode.entries, mode.wilds, mode.multiplier_symbols, wild_scale(mode))


@lru_cache(maxsize=64)
def _tiles(
    symbols: int,
    entries: tuple[PayEntry, ...],
    wilds: tuple[Wild, ...],
    multipliers: tuple[MultiplierSymbol, ...],
    scale: int,
) -> tuple[Tile, ...]:
    wild_of, value_of = {w.symbol: w for w in wilds}, {m.symbol: m.value for m in multipliers}
    firsts, others = [], []
    for symbol in range(symbols):
        wild, value = wild_of.get(symbol), value_of.get(symbol, _NONE)
        naturals = sum(1 << at for at, entry in enumerate(entries) if symbol in entry.naturals)
        served = sum(
            1 << at for at, e in enumerate(entries) if wild and e.name not in wild.excepted
        )
        roles = naturals, naturals | served, not wild or wild.alone
        drawn = product(((wild and wild.multiplier) or _NONE).items(), value.items())
        first, *rest = (
            Tile(symbol, m * n, int(multiplier * scale), int(worth * value.denominator), *roles)
            for (multiplier, m), (worth, n) in drawn
        )
        firsts.append(first)
        others += rest
    return *firsts, *others, Tile(NO_SYMBOL, 1, 0, 0, 0, 0, True)
