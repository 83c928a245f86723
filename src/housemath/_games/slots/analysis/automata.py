"""What `[pays]` wins, as automata that read a spin one reel at a time.

An automaton's *reading* of a reel is a sum over its cells, so that reels can be tallied without
listing their columns. A *track* is an automaton with the row that it follows on each reel: one for
each line, or one for each pay entry.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from typing import Any, NamedTuple, Protocol

from housemath._games.slots.analysis.columns import Cell, CellScore
from housemath._games.slots.line_pay import FINISHED, START, line_table
from housemath._games.slots.machine import Mode
from housemath._games.slots.tiles import STACKINGS, Tile, stacked, tiles_of, wild_scale
from housemath._games.slots.wins import Win, win_of

ANY_ROW = -1
COUNT_BITS = 7  # Enough for a count of all the cells in a window.
_NATURAL, _ALONE_WILD, _NEEDY_WILD = range(3)  # The last needs a natural in its win.


class Move(NamedTuple):
    after: Hashable | None  # None once nothing more can be won.
    paths: int  # The number of ways that take this move.
    wins: tuple[int, ...]  # By their place in the automaton's `wins`.


class Automaton(Protocol):
    start: Hashable
    wins: list[Win]

    def __hash__(self) -> int:
        return id(self)

    def score(self, row: int, cell: Cell, followed: int) -> int:
        """A cell's part of the reading, on a track that has `followed` as its row."""

    def moves(self, reel: int, state: Any, reading: int) -> Sequence[Move]: ...


class Track(NamedTuple):
    automaton: Automaton
    rows: tuple[int, ...]

    def score(self, reel: int) -> CellScore:
        return partial(self.automaton.score, followed=self.rows[reel])


def pay_tracks(mode: Mode, symbols: int) -> list[Track]:
    """Not for clusters, which no reel-by-reel reading can follow."""
    if mode.lines:
        automaton = _LineAutomaton(mode, symbols)
        return [Track(automaton, line) for line in mode.lines]
    kind = _WaysAutomaton if mode.evaluation == "ways" else _AnywhereAutomaton
    tiles, rows = tiles_of(mode, symbols), (ANY_ROW,) * len(mode.reels)
    return [Track(kind(mode, tiles, entry), rows) for entry in range(len(mode.entries))]


class _LineAutomaton(Automaton):
    """The table of `line_pay.py`. Its reading is the tile on the line."""

    def __init__(self, mode: Mode, symbols: int) -> None:
        self._table, self.start = line_table(mode, symbols), START
        places: dict[Win, int] = {}
        self._results = [
            tuple(places.setdefault(each.win, len(places)) for each in result)
            for result in self._table.results
        ]
        self.wins = list(places)

    def score(self, row: int, cell: Cell, followed: int) -> int:
        return cell.shown if row == followed else 0

    def moves(self, reel: int, state: int, reading: int) -> Sequence[Move]:
        after, result = self._table.steps[state][reading]
        return [Move(None if after == FINISHED else after, 1, self._results[result])]


class _EntryAutomaton(Automaton):
    """Its reading packs a count for each *role*: a kind of matching tile, with its multiplier."""

    def __init__(self, mode: Mode, tiles: Sequence[Tile], place: int) -> None:
        self._mode, self._entry, self.wins = mode, mode.entries[place], []
        self._stacked = partial(stacked, STACKINGS.index(mode.wild_stacking))
        all_alone, roles = all(tile.alone for tile in tiles), dict[tuple[int, int], int]()
        self._scores = [0] * len(tiles)
        for at, tile in enumerate(tiles):
            if tile.matches >> place & 1:
                kind = (
                    _NATURAL
                    if all_alone or tile.naturals >> place & 1
                    else _NEEDY_WILD - tile.alone
                )
                role = kind, 0 if self._entry.is_wild else tile.multiplier
                self._scores[at] = 1 << COUNT_BITS * roles.setdefault(role, len(roles))
        self._roles, self._won = list(roles), cache(self._wins_of)

    def score(self, row: int, cell: Cell, followed: int) -> int:
        return self._scores[cell.shown]

    def _counts(self, reading: int) -> Iterator[tuple[int, int, int]]:
        """The kind, the multiplier and the count of each role that is present."""
        for at, role in enumerate(self._roles):
            if count := (reading >> COUNT_BITS * at) % (1 << COUNT_BITS):
                yield *role, count

    def _wins_of(self, size: int, multiplier: int) -> tuple[int, ...]:
        if not (pay := self._entry.pays[size]):
            return ()
        scale = wild_scale(self._mode)
        factor = Fraction(multiplier or scale, scale)
        self.wins.append(win_of(self._mode.evaluation, self._entry.name, size, pay, factor))
        return (len(self.wins) - 1,)


class _WaysAutomaton(_EntryAutomaton):
    """It follows one path, and branches at each reel. A state is a kind and a multiplier."""

    start = _ALONE_WILD, 0

    def moves(self, reel: int, state: tuple[int, int], reading: int) -> Sequence[Move]:
        if not reading:
            return [self._end(reel, state, 1)]
        moves = []
        for kind, multiplier, count in self._counts(reading):
            joined = _NATURAL if _NATURAL in (kind, state[0]) else max(kind, state[0])
            after = joined, self._stacked(state[1], multiplier)
            is_last = reel + 1 == len(self._mode.reels)
            moves.append(self._end(reel + 1, after, count) if is_last else Move(after, count, ()))
        return moves

    def _end(self, size: int, state: tuple[int, int], paths: int) -> Move:
        return Move(None, paths, () if state[0] == _NEEDY_WILD else self._won(size, state[1]))


class _AnywhereAutomaton(_EntryAutomaton):
    """The state is the sum of the readings so far."""

    start = 0

    def moves(self, reel: int, state: int, reading: int) -> Sequence[Move]:
        counts = list(self._counts(state + reading))
        if reels_left := len(self._mode.reels) - reel - 1:
            most = sum(count for *_, count in counts) + reels_left * self._mode.rows
            return [Move(state + reading if most >= self._entry.shortest else None, 1, ())]
        if all(kind != _NATURAL for kind, *_ in counts):
            counts = [role for role in counts if role[0] == _ALONE_WILD]
        multipliers = [multiplier for _, multiplier, count in counts for _ in range(count)]
        return [Move(None, 1, self._won(len(multipliers), reduce(self._stacked, multipliers, 0)))]
