"""The automaton of all that is counted over a whole window: scatters, stacks, multiplier symbols
and the symbols of hold and spin."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from housemath._games.slots.analysis.automata import COUNT_BITS
from housemath._games.slots.analysis.columns import Cell
from housemath._games.slots.machine import Mode, Stack
from housemath._games.slots.reels import ONE, Drawn, Strip
from housemath._games.slots.rule.counted import stack_run
from housemath._games.slots.rule.tables import DIRECTIONS
from housemath._games.slots.tiles import STACKINGS, stacked, tiles_of
from housemath._games.slots.wins import Win, scatter_wins, stack_wins


class WindowState(NamedTuple):
    scatters: tuple[int, ...]
    stacks: tuple[int, ...]  # The bit set of each stack's reels.
    multipliers: tuple[int, ...]
    held: int
    cells: int


class WindowResult(NamedTuple):
    stack_multiplier: Drawn  # On the wins from `[pays]`.
    multiplier: Fraction  # On those and on `wins`.
    wins: tuple[Win, ...]
    held: int  # 0 unless hold and spin starts.
    open_cells: int

    @property
    def award(self) -> int:
        return sum(win.free_spins for win in self.wins)

    @property
    def pay(self) -> Fraction:
        return self.multiplier * sum(win.pay for win in self.wins)


def window_counts(mode: Mode, names: tuple[str, ...]) -> "WindowCounts":
    """It does not depend on what the reels hold, so all the reels that tuning tries share it."""
    return _shared(mode._replace(reels=(Strip(()),) * len(mode.reels)), names)


@lru_cache(maxsize=4)
def _shared(mode: Mode, names: tuple[str, ...]) -> "WindowCounts":
    return WindowCounts(mode, names)


class WindowCounts:
    """Its reading packs the count of each tile that matters as it landed, then of held symbols."""

    def __init__(self, mode: Mode, names: tuple[str, ...]) -> None:
        self._mode, self._tiles = mode, tiles_of(mode, len(names))
        self._scatter_wins = [scatter_wins(scatter) for scatter in mode.scatters]
        self._stack_wins = [stack_wins(stack, names) for stack in mode.stacks]
        symbols = {it.symbol for it in mode.stacks} | {it.symbol for it in mode.multiplier_symbols}
        symbols.update(*(scatter.symbols for scatter in mode.scatters))
        self._counted = [at for at, tile in enumerate(self._tiles) if tile.symbol in symbols]
        fields = [1 << COUNT_BITS * place for place in range(len(self._counted) + 2)]
        *tile_fields, self._held_field, self._size_field = fields
        self._fields = dict(zip(self._counted, tile_fields, strict=True))
        self.bits = COUNT_BITS * len(fields)  # Of a reading.
        groups = mode.scatters, mode.stacks, mode.multiplier_symbols
        scatters, stacks, multipliers = ((0,) * len(group) for group in groups)
        self.start = WindowState(scatters, stacks, multipliers, 0, 0)
        self.after, self.result = cache(self._after), cache(self._result)
        self._kept = cache(self._still_counted)

    def score(self, row: int, cell: Cell) -> int:
        hold = self._mode.hold
        is_held = hold and self._tiles[cell.shown].symbol == hold.symbol
        score = self._fields.get(cell.landed, 0) + (self._held_field if is_held else 0)
        return score + (self._size_field if hold or self._mode.stacks else 0)

    def _after(self, reel: int, state: WindowState, reading: int) -> WindowState:
        mode = self._mode
        *counts, held, size = (
            (reading >> at) % (1 << COUNT_BITS) for at in range(0, self.bits, COUNT_BITS)
        )
        tiles = [
            self._tiles[at] for at, n in zip(self._counted, counts, strict=True) for _ in range(n)
        ]
        scatters = []
        for scatter, so_far in zip(mode.scatters, state.scatters, strict=True):
            count = sum(tile.symbol in scatter.symbols for tile in tiles)
            scatters.append(so_far + (min(count, 1) if scatter.per_reel else count))
        symbols = {tile.symbol for tile in tiles} if len(tiles) == size else set()
        stacks = (
            self._kept(at, reel, state.stacks[at] | (symbols == {stack.symbol}) << reel)
            for at, stack in enumerate(mode.stacks)
        )
        multipliers = list(state.multipliers)
        for at, each in enumerate(mode.multiplier_symbols):
            for tile in (tile for tile in tiles if tile.symbol == each.symbol):
                multipliers[at] = stacked(
                    STACKINGS.index(each.stacking), multipliers[at], tile.value
                )
        cells = state.cells + size if mode.hold else 0
        return WindowState(
            tuple(scatters), tuple(stacks), tuple(multipliers), state.held + held, cells
        )

    def _still_counted(self, place: int, reel: int, reels: int) -> int:
        """Forget stacks that can no longer make a count that matters, which merges states."""
        stack = self._mode.stacks[place]
        later = (1 << len(self._mode.reels)) - (2 << reel)
        counts = range(_count(stack, reels | later) + 1) if reels else ()
        matters = any(stack.pays[n] or stack.multipliers[n] != ONE for n in counts)
        return reels if matters else 0

    def _result(self, state: WindowState) -> WindowResult:
        mode, stack_multiplier, multiplier = self._mode, ONE, Fraction(1)
        wins = [table[n] for table, n in zip(self._scatter_wins, state.scatters, strict=True)]
        for stack, table, reels in zip(mode.stacks, self._stack_wins, state.stacks, strict=True):
            wins.append(table[_count(stack, reels)])
            stack_multiplier = _product(stack_multiplier, stack.multipliers[_count(stack, reels)])
        for each, combined in zip(mode.multiplier_symbols, state.multipliers, strict=True):
            multiplier *= Fraction(combined, each.value.denominator) or 1
        starts = mode.hold and state.held >= mode.hold.least
        held = (state.held, state.cells - state.held) if starts else (0, 0)
        return WindowResult(stack_multiplier, multiplier, _only_wins(wins), *held)


def _count(stack: Stack, reels: int) -> int:
    return stack_run(DIRECTIONS.index(stack.direction), reels).bit_count()


def _only_wins(wins: Sequence[Win]) -> tuple[Win, ...]:
    return tuple(win for win in wins if win.is_win)


def _product(one: Drawn, other: Drawn) -> Drawn:
    if other == ONE:
        return one
    weights: dict[Fraction, int] = {}
    for a, m in one.items():
        for b, n in other.items():
            weights[a * b] = weights.get(a * b, 0) + m * n
    return Drawn(tuple(weights), tuple(weights.values()))
