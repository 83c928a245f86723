"""What each reel can show once wilds have expanded, as reels that are independent of each other.

A wild that expands onto other reels ties them together. But given where such wilds land, the reels
are independent again. So a spin is a list of *cases*, whose weights add up to the whole cycle.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from itertools import product, zip_longest
from operator import getitem
from typing import NamedTuple, TypeAlias

from housemath._games.slots.analysis.budget import WorkBudget
from housemath._games.slots.machine import Mode
from housemath._games.slots.reels import Cells, Reel, weights_of
from housemath._games.slots.tiles import Tile


class Cell(NamedTuple):
    """Two tiles, by their place among the mode's tiles."""

    landed: int
    shown: int  # After wilds expand.


Column: TypeAlias = tuple[Cell, ...]
CellScore: TypeAlias = Callable[[int, Cell], int]  # A number for a cell, from its row and tiles.
_Source: TypeAlias = tuple[int, int, int]  # An expanding wild's reel, row and tile.


class ListedReel(NamedTuple):
    columns: Mapping[Column, int]

    def tally(self, score: CellScore, budget: WorkBudget) -> Counter[int]:
        """The weight of each sum of `score` over the reel's cells."""
        budget.spend(sum(map(len, self.columns)) * 2)
        by_row = enumerate(zip_longest(*self.columns))
        scores = [{cell: score(row, cell) for cell in set(cells) if cell} for row, cells in by_row]
        return weights_of((sum(map(getitem, scores, it)), n) for it, n in self.columns.items())


class IndependentCells(NamedTuple):
    heights: Mapping[int, int]  # What the weights at each height are multiplied by.
    cells: Mapping[Cell, int]

    def tally(self, score: CellScore, budget: WorkBudget) -> Counter[int]:
        sums, total = Counter({0: 1}), Counter[int]()
        for row in range(max(self.heights)):
            scores = weights_of((score(row, cell), n) for cell, n in self.cells.items())
            cost = 5 + max(scores).bit_length() / 100  # Long integers take more time and memory.
            budget.spend(cost * len(sums) * len(scores) + 3 * len(self.cells))
            sums = weights_of((a + b, m * n) for a, m in sums.items() for b, n in scores.items())
            if scale := self.heights.get(row + 1):
                total.update({key: weight * scale for key, weight in sums.items()})
        return total


TileReel: TypeAlias = ListedReel | IndependentCells
Case: TypeAlias = Sequence[TileReel]


def joint_tally(
    reel: TileReel, scores: Sequence[CellScore], budget: WorkBudget
) -> dict[tuple[int, ...], int]:
    """The weight of each tuple of the sums of several scores."""
    if isinstance(reel, ListedReel):
        places = {place for column in reel.columns for place in enumerate(column)}
    else:
        places = set(product(range(max(reel.heights)), reel.cells))
    budget.spend(4 * len(places) * len(scores))
    values = {place: [score(*place) for score in scores] for place in places}
    # They are packed into one integer, with room for each to add up over the rows.
    bits = max(map(max, values.values())).bit_length() + 4
    packed = {at: sum(v << bits * n for n, v in enumerate(each)) for at, each in values.items()}
    sums, shifts = (
        reel.tally(lambda *place: packed[place], budget),
        range(0, bits * len(scores), bits),
    )
    budget.spend(3 * len(sums) * len(scores))
    return {tuple(it >> at & (1 << bits) - 1 for at in shifts): n for it, n in sums.items()}


def independent_cases(
    mode: Mode, tiles: Sequence[Tile], earlier: int, budget: WorkBudget
) -> tuple[list[Case], int]:
    """The cases and their cycle, with the sticky wilds of so many `earlier` spins. No cascades."""
    totals = weights_of((tile.symbol, tile.weight) for tile in tiles)
    scale, by_symbol = math.lcm(*totals.values()), defaultdict[int, dict[Cell, int]](dict)
    for at, tile in enumerate(tiles):
        by_symbol[tile.symbol][Cell(at, at)] = tile.weight * scale // totals[tile.symbol]
    reels = [_as_landed(mode, reel, by_symbol, scale, budget) for reel in mode.reels]
    cycle = mode.cycle() * scale ** (mode.rows * len(reels))
    if earlier:
        symbols = {wild.symbol for wild in mode.wilds if wild.sticky}
        sticky = {at for at, tile in enumerate(tiles) if tile.symbol in symbols}
        reels = [_with_sticky(_listed(reel, budget), sticky, earlier, budget) for reel in reels]
        cycle **= 1 + earlier
    if not any(wild.expands for wild in mode.wilds):
        return [reels], cycle
    return _Expansion(mode, tiles).cases([_listed(reel, budget) for reel in reels], budget), cycle


def _as_landed(
    mode: Mode, reel: Reel, tiles: Mapping[int, Mapping[Cell, int]], scale: int, budget: WorkBudget
) -> TileReel:
    """The weights of each symbol's `tiles` add up to `scale`."""
    heights = weights_of(
        (
            int(rows),
            n * reel.cycle(mode.rows) // reel.cycle(int(rows)) * scale ** (mode.rows - int(rows)),
        )
        for rows, n in mode.heights.items()
    )
    if isinstance(reel, Cells):
        cells = {cell: m * n for s, m in reel.counts().items() for cell, n in tiles[s].items()}
        return IndependentCells(heights, cells)
    columns: Counter[Column] = Counter()
    for rows, height_weight in heights.items():
        for window, weight in reel.windows(rows).items():
            _add_columns(columns, [tiles[s] for s in window], weight * height_weight, budget)
    return ListedReel(columns)


def _add_columns(
    columns: Counter[Column], rows: Sequence[Mapping[Cell, int]], weight: int, budget: WorkBudget
) -> None:
    budget.spend(30 * math.prod(map(len, rows)))
    for column, weights in zip(product(*rows), product(*(r.values() for r in rows)), strict=True):
        columns[column] += weight * math.prod(weights)


def _listed(reel: TileReel, budget: WorkBudget) -> Mapping[Column, int]:
    if isinstance(reel, ListedReel):
        return reel.columns
    columns: Counter[Column] = Counter()
    for rows, weight in reel.heights.items():
        _add_columns(columns, [reel.cells] * rows, weight, budget)
    return columns


def _with_sticky(
    landing: Mapping[Column, int], sticky: Set[int], earlier: int, budget: WorkBudget
) -> ListedReel:
    """A reel's sticky wilds depend on that reel alone, so each is its own Markov chain."""
    columns = landing
    for _ in range(earlier):
        overlays = Counter[tuple[Cell | None, ...]]()
        for column, weight in columns.items():
            overlays[tuple(cell if cell.landed in sticky else None for cell in column)] += weight
        budget.spend(30 * len(overlays) * len(landing))
        columns = laid = Counter[Column]()
        for (overlay, weight), (column, n) in product(overlays.items(), landing.items()):
            laid[tuple(old or new for old, new in zip(overlay, column, strict=True))] += weight * n
    return ListedReel(columns)


class _Expansion:
    def __init__(self, mode: Mode, tiles: Sequence[Tile]) -> None:
        expands = {wild.symbol: wild.expands for wild in mode.wilds if wild.expands}
        spared = {symbol for scatter in mode.scatters for symbol in scatter.symbols}
        self._spared = {at for at, tile in enumerate(tiles) if tile.symbol in spared}
        self._expands = {at: expands[t.symbol] for at, t in enumerate(tiles) if t.symbol in expands}
        self._sideways = {
            tile
            for tile, offsets in self._expands.items()
            if offsets != "reel" and any(right for right, _ in offsets)
        }

    def cases(self, reels: Sequence[Mapping[Column, int]], budget: WorkBudget) -> list[Case]:
        by_sources = [defaultdict[tuple[_Source, ...], dict[Column, int]](dict) for _ in reels]
        for at, columns in enumerate(reels):
            for column, weight in columns.items():
                sources = (s for s in self._sources(at, column) if s[2] in self._sideways)
                by_sources[at][tuple(sources)][column] = weight
        sizes = sum(
            len(columns) / len(groups) for columns, groups in zip(reels, by_sources, strict=True)
        )
        budget.spend(math.prod(map(len, by_sources)) * (60 * sizes + 1000))
        cases: list[Case] = []
        for chosen in product(*by_sources):
            sources_everywhere = [source for on_reel in chosen for source in on_reel]
            cases.append(
                [
                    self._expanded(at, by_sources[at][on_reel], sources_everywhere)
                    for at, on_reel in enumerate(chosen)
                ]
            )
        return cases

    def _sources(self, reel: int, column: Column) -> list[_Source]:
        return [(reel, row, tile) for row, (tile, _) in enumerate(column) if tile in self._expands]

    def _expanded(
        self, reel: int, columns: Mapping[Column, int], others: Iterable[_Source]
    ) -> ListedReel:
        expanded = {}
        for column, weight in columns.items():
            cells = list(column)
            for source in sorted({*others, *self._sources(reel, column)}):  # As they landed.
                for row in self._covered(source, reel, column):
                    cells[row] = Cell(column[row].landed, source[2])
            expanded[tuple(cells)] = weight
        return ListedReel(expanded)

    def _covered(self, source: _Source, reel: int, column: Column) -> list[int]:
        """The rows of a reel that a wild fills."""
        (from_reel, from_row, tile), rows = source, range(len(column))
        if (offsets := self._expands[tile]) == "reel":
            return list(rows) if from_reel == reel else []
        reached = (from_row + down for right, down in offsets if from_reel + right == reel)
        covered = [row for row in reached if row in rows and column[row].landed not in self._spared]
        return covered + [from_row] * (from_reel == reel)
