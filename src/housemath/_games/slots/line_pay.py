"""How one line pays, stated once: the rule and the counters all read the table made here.

The table is a finite-state transducer (a Mealy machine). It reads the line's tile on each reel in
turn, and gives out each win as soon as no later reel can change it.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import NamedTuple, TypeAlias

from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._games.slots.machine import Mode, PayEntry
from housemath._games.slots.tiles import STACKINGS, Tile, stacked, tiles_of, wild_scale
from housemath._games.slots.wins import Win, win_of

LINE_STATES = Limit(
    msg("different beginnings of a slot's line"),
    60_000,
    msg("Give fewer symbols a direction, or the wilds fewer multipliers."),
)
FINISHED, START = 0, 1  # The state of a line that can win no more, and that of an unread line.


class LineWin(NamedTuple):
    win: Win
    entry: int
    first: int  # The reels that it spans. A scattered win spans them all.
    last: int
    has_natural: bool


class LineTable(NamedTuple):
    """By [state][tile], the next state and the place in `results` of what is won on the way."""

    steps: list[list[tuple[int, int]]]
    results: list[tuple[LineWin, ...]]  # The first is empty.


def line_table(mode: Mode, symbols: int) -> LineTable:
    stacking, tiles = STACKINGS.index(mode.wild_stacking), tiles_of(mode, symbols)
    return _line_table(mode.entries, tiles, len(mode.reels), stacking, wild_scale(mode))


class _Run(NamedTuple):
    """The tiles read so far that match one pay entry."""

    entry: int
    first: int
    size: int
    multiplier: int
    # Its tiles, while all are wilds and the machine has a wild that needs a natural.
    wilds: tuple[Tile, ...] | None


# The runs that go on, and the best win of those that have ended, by its place in `found`.
_State: TypeAlias = tuple[tuple[_Run, ...], int]


@lru_cache(maxsize=32)
def _line_table(
    entries: tuple[PayEntry, ...], tiles: tuple[Tile, ...], reels: int, stacking: int, scale: int
) -> LineTable:
    """Number the states breadth first."""
    reader = _LineReader(entries, reels, stacking, scale, not all(tile.alone for tile in tiles))
    queue: list[tuple[int, _State]] = [(0, ((), 0))]
    numbers, results = {queue[0]: START}, dict[tuple[int, ...], int]({(): 0})
    steps = [[(FINISHED, 0)] * len(tiles)]
    roles = [tile._replace(symbol=0, weight=0, value=0) for tile in tiles]  # All that a line sees.
    for reel, state in queue:
        LINE_STATES.check(len(queue))
        row = {}
        for role in dict.fromkeys(roles):
            after, wins = reader.advance(state, reel, role)
            number = numbers.setdefault((reel + 1, after), len(queue) + 1) if after else FINISHED
            if after and number > len(queue):
                queue.append((reel + 1, after))
            row[role] = number, results.setdefault(wins, len(results))
        steps.append([row[role] for role in roles])
    return LineTable(steps, [tuple(reader.found[at] for at in wins) for wins in results])


class _LineReader:
    """A win is known by its place in `found`, where 0 is no win."""

    def __init__(
        self, entries: tuple[PayEntry, ...], reels: int, stacking: int, scale: int, keep_wilds: bool
    ) -> None:
        self._entries, self._reels, self._stacking, self._scale = entries, reels, stacking, scale
        self._no_tiles = () if keep_wilds else None
        self._shortest = [entry.shortest for entry in entries]
        self._directions = [entry.direction for entry in entries]
        self._has_both = "both" in self._directions
        # The last reel on which a run can start and still compete for the line's first win.
        late = (e.shortest for e in entries if e.direction in ("any", "scattered"))
        self._last_start = reels - min(late, default=reels)
        self.found = [LineWin(Win("line", "", 0, Fraction(0)), 0, 0, -1, False)]
        self._places: dict[LineWin, int] = {}
        self._ended, self._new_runs = cache(self._wins_of), cache(self._runs_starting)
        self._better = cache(self._better_of)

    def advance(
        self, state: _State, reel: int, tile: Tile
    ) -> tuple[_State | None, tuple[int, ...]]:
        """The state after `reel` shows a tile, or None if the line is finished; and its wins."""
        (runs, best), going_on, reels_left = state, [], self._reels - reel - 1
        for run in runs:
            if tile.matches >> run.entry & 1:
                going_on.append(self._extended(run, tile))
            elif (
                self._directions[run.entry] == "scattered"
                and run.size + reels_left >= self._shortest[run.entry]
            ):
                going_on.append(run)
            else:
                best = self._better(best, self._ended(run)[0])
        running = {run.entry for run in runs}
        going_on += (run for run in self._new_runs(reel, tile) if run.entry not in running)
        if not reels_left:
            return None, self._last_wins(going_on, best)
        after = tuple(sorted(going_on))
        if reel < self._last_start or any(map(self._competes, after)):
            return (after, best), ()
        return (after, 0) if self._has_both else None, (best,) if best else ()

    def _last_wins(self, runs: list[_Run], best: int) -> tuple[int, ...]:
        left = reduce(self._better, (self._ended(run)[0] for run in runs), best)
        right = reduce(self._better, (self._ended(run)[1] for run in runs), 0)
        if self._reels in (self.found[left].win.size, self.found[right].win.size):
            left, right = self._better(left, right), 0
        return tuple(win for win in (left, right) if win)

    def _competes(self, run: _Run) -> bool:
        """Whether it may make the line's first win, and not only a win from the right."""
        return run.first == 0 or self._directions[run.entry] != "both"

    def _runs_starting(self, reel: int, tile: Tile) -> list[_Run]:
        return [
            self._extended(_Run(at, 0 if way == "scattered" else reel, 0, 0, self._no_tiles), tile)
            for at, way in enumerate(self._directions)
            if tile.matches >> at & 1 and (reel == 0 or way != "left")
            if reel + self._shortest[at] <= self._reels
        ]

    def _extended(self, run: _Run, tile: Tile) -> _Run:
        own_pay, is_natural = self._entries[run.entry].is_wild, tile.naturals >> run.entry & 1
        multiplier = 0 if own_pay else stacked(self._stacking, run.multiplier, tile.multiplier)
        wilds = None if is_natural or run.wilds is None else (*run.wilds, tile)
        return _Run(run.entry, run.first, run.size + 1, multiplier, wilds)

    def _wins_of(self, run: _Run) -> tuple[int, int]:
        """The run's best win that competes for the line, and its win from the right."""
        direction, left, right = self._directions[run.entry], 0, 0
        for part in self._parts(run):
            win = self._win(part)
            if part.first == 0 or direction == "any":
                left = self._better(left, win)
            if direction == "both" and part.first + part.size == self._reels:
                right = win
        return left, right

    def _parts(self, run: _Run) -> Iterator[_Run]:
        """A run without a natural falls apart at each wild that needs one."""
        if not run.wilds:
            yield run
            return
        part = _Run(run.entry, run.first, 0, 0, ())
        for reel, tile in enumerate(run.wilds, run.first):
            if tile.alone:
                part = self._extended(part, tile)
            elif self._directions[run.entry] != "scattered":
                yield part
                part = _Run(run.entry, reel + 1, 0, 0, ())
        yield part

    def _win(self, run: _Run) -> int:
        entry = self._entries[run.entry]
        if not (pay := entry.pays[run.size]):
            return 0
        multiplier = Fraction(run.multiplier or self._scale, self._scale)
        last = self._reels - 1 if entry.direction == "scattered" else run.first + run.size - 1
        win = win_of("line", entry.name, run.size, pay, multiplier)
        found = LineWin(win, run.entry, run.first, last, run.wilds is None)
        if self._places.setdefault(found, len(self.found)) == len(self.found):
            self.found.append(found)
        return self._places[found]

    def _better_of(self, one: int, other: int) -> int:
        """A tie goes to the first entry, and then to the run that starts further left."""
        if not (one and other):
            return one or other
        found = self.found
        return max(
            one, other, key=lambda w: (found[w].win.mean(), -found[w].entry, -found[w].first)
        )
