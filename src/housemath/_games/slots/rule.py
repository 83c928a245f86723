"""The one rule of every slot. Its result is the round's pay, in `unit`s to the bet.

A cell holds one bit for each symbol that it stands for, so a run is an `&` along its line.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._engine.draws import Draws
from housemath._engine.players import Player

if TYPE_CHECKING:
    from housemath._games.slots.machine import Machine

ROUND_DRAWS = Limit("draws in a slot's round with its free spins", 1_200_000)
UNITS = Limit(
    "smallest units of pay in a slot's win", 10**18, "Use smaller pays, or fewer decimals."
)
_MOST_UNITS = UNITS.most
_TOO_LONG = (
    f"A round's free spins ran past the limit of {ROUND_DRAWS.most:,} draws. "
    "Award fewer free_spins, or make the scatter rarer."
)
_TOO_RICH = f"A round won more than the limit of {UNITS.most:,} units. {UNITS.remedy}"
_GROUP = 62  # So many lines share a word, with a bit each.
_SPREAD = 67  # No two bits of a word leave the same remainder by it.


Grid: TypeAlias = MutableSequence[int]


class Settings(NamedTuple):
    """Where a table has two halves, the second is for free spins."""

    rows: int
    reels: int
    symbols: int
    scatter: int
    unit: int
    cap: int  # 0 for none.
    most_spins: int
    paying: int  # The bits of the symbols that pay at all; on one reel; on two.
    paying_one: int
    paying_two: int
    width: int  # The reels, with empty ones to make at least three.
    lines: Sequence[int]  # The cells of each line.
    groups: int
    through: Sequence[int]  # For each group of lines, those through each cell of three reels.
    by_bit: Sequence[int]
    stands_for: Sequence[int]
    by_cell: Sequence[int]  # Whether the reels are weighted cells, not strips.
    starts: Sequence[int]  # Where each reel begins in `faces` and `totals`.
    faces: Sequence[int]
    totals: Sequence[int]
    pays: Sequence[int]  # By symbol, then by run; then without and with a wild's help.
    scatter_pays: Sequence[int]
    awards: Sequence[int]


def rule(draws: Draws, settings: Settings, player: Player) -> int:
    cells = settings.rows * settings.reels
    grid = draws.scratch(settings.rows * settings.width)
    total, played, owed = 0, 0, 1
    while played < owed:
        if played == settings.most_spins:
            raise InputError(_TOO_LONG)
        free = min(played, 1)
        draws.show("spin", played)
        if settings.rows == 3:  # As a constant, the usual height lets a compiler unroll the loops.
            scatters, wins = _spin(draws, settings, 3, free, grid)
        else:
            scatters, wins = _spin(draws, settings, settings.rows, free, grid)
        pay, award = settings.scatter_pays[free * (cells + 1) + scatters], settings.awards[scatters]
        if pay or award:
            draws.show("scatters", scatters)
            draws.show("pay", pay)
            draws.show("free spins", award)
        total, played, owed = total + wins + pay, played + 1, owed + award
        if 0 < settings.cap < total:
            total = settings.cap
        # One spin is held to the same limit when the file is read, so the sum cannot wrap first.
        if total > _MOST_UNITS:
            raise InputError(_TOO_RICH)
    return total


def _spin(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> tuple[int, int]:
    """The scatters that came, and what the lines or ways pay."""
    scatters = _fill(draws, settings, rows, free, grid)
    if settings.groups:
        return scatters, _line_wins(draws, settings, rows, free, grid)
    return scatters, _way_wins(draws, settings, rows, free, grid)


def _fill(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    """Fill the grid, reel by reel and from the top, and count the scatters."""
    by_cell, scatters = settings.by_cell[free], 0
    for reel in range(settings.reels):
        start = settings.starts[free * settings.reels + reel]
        end = settings.starts[free * settings.reels + reel + 1]
        if by_cell:
            totals = settings.totals[start:end]
            for row in range(rows):
                at = start + draws.weighted(totals)
                scatters += _land(draws, settings, grid, reel * rows + row, at)
        else:  # A strip is stored with its first stops again at its end.
            stop = start + draws.below(end - start - rows + 1)
            for row in range(rows):
                scatters += _land(draws, settings, grid, reel * rows + row, stop + row)
    return scatters


def _land(draws: Draws, settings: Settings, grid: Grid, cell: int, at: int) -> int:
    """Put one of the `faces` in a cell, and say whether it is the scatter."""
    symbol = settings.faces[at]
    draws.show("symbol", symbol)
    grid[cell] = settings.stands_for[symbol]
    return symbol == settings.scatter


def _pay(settings: Settings, free: int, symbol: int, run: int, helped: int) -> int:
    place = (free * settings.symbols + symbol) * (settings.reels + 1) + run
    return settings.pays[2 * place + helped]


def _hopefuls(settings: Settings, first: int, second: int, third: int) -> int:
    """The symbols that the first three reels leave a chance."""
    return first & (settings.paying_one | second & (settings.paying_two | settings.paying & third))


def _line_wins(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    total = 0
    for group in range(settings.groups):
        lines = _hopeful_lines(settings, rows, grid, group)
        while lines:
            bit = lines & -lines
            lines ^= bit
            line = group * _GROUP + settings.by_bit[bit % _SPREAD]
            total += _line_win(draws, settings, free, grid, line)
    return total


def _hopeful_lines(settings: Settings, rows: int, grid: Grid, group: int) -> int:
    """The few lines that begin well, found all at once and without a branch to mispredict."""
    lines = 0
    through = settings.through[3 * rows * group :]
    for top in range(rows):
        first = grid[top] & settings.paying
        seconds, thirds = 0, -int(first & settings.paying_two != 0)
        for row in range(rows):
            seconds |= through[rows + row] & -int(first & grid[rows + row] != 0)
            thirds |= through[2 * rows + row] & -int(first & grid[2 * rows + row] != 0)
        lines |= through[top] & (-int(first & settings.paying_one != 0) | seconds & thirds)
    return lines


def _line_win(draws: Draws, settings: Settings, free: int, grid: Grid, line: int) -> int:
    cells = settings.lines[line * settings.width :]
    hopefuls = _hopefuls(settings, grid[cells[0]], grid[cells[1]], grid[cells[2]])
    best = winner = longest = 0
    while hopefuls:
        bit = alive = hopefuls & -hopefuls
        hopefuls ^= bit
        run = helped = 0
        for reel in range(settings.reels):
            cell = grid[cells[reel]]
            alive &= cell
            run += alive != 0
            helped |= (alive != 0) & (cell != bit)
        symbol = settings.by_bit[bit % _SPREAD]
        pay = _pay(settings, free, symbol, run, helped)
        if pay > best:
            best, winner, longest = pay, symbol, run
    if best:
        draws.show("line", line + 1)
        _show_win(draws, winner, longest, best)
    return best


def _way_wins(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    total = first = second = third = 0
    for row in range(rows):
        first |= grid[row]
        second |= grid[rows + row]
        third |= grid[2 * rows + row]
    hopefuls = _hopefuls(settings, first, second, third)
    while hopefuls:
        bit = hopefuls & -hopefuls
        hopefuls ^= bit
        symbol = settings.by_bit[bit % _SPREAD]
        run, ways, unhelped = 0, 1, 1
        while run < settings.reels:
            fitting = own = 0
            for row in range(rows):
                cell = grid[run * rows + row]
                fitting += cell & bit != 0
                own += cell == bit
            if not fitting:
                break
            run, ways, unhelped = run + 1, ways * fitting, unhelped * own
        pay = unhelped * _pay(settings, free, symbol, run, 0)
        pay += (ways - unhelped) * _pay(settings, free, symbol, run, 1)
        if pay:
            draws.show("ways", ways)
            _show_win(draws, symbol, run, pay)
            total += pay
    return total


def _show_win(draws: Draws, symbol: int, run: int, pay: int) -> None:
    draws.show("winner", symbol)
    draws.show("run", run)
    draws.show("pay", pay)


def settings_for(machine: "Machine") -> Settings:
    """A machine as flat tables of whole numbers."""
    from housemath._games.slots.machine import NONE, Cells

    rows, reels, unit = machine.rows, machine.reels, machine.unit()
    symbols, scales = range(len(machine.symbols)), (unit, unit * machine.multiplier)
    stands_for = [1 << symbol for symbol in symbols]
    if machine.wild != NONE:
        stands_for[machine.wild] = sum(stands_for)  # The scatter's own bit never pays on a line.
    faces: list[int] = []
    totals: list[int] = []
    starts = [0]
    for reel in (*machine.base, *machine.free):
        if isinstance(reel, Cells):
            faces += reel.weights
            totals += accumulate(reel.weights.values())
        else:
            faces += (reel.stops * rows)[: len(reel.stops) + rows - 1]
            totals += [0] * (len(faces) - len(totals))
        starts.append(len(faces))
    by_cell = [int(isinstance(group[0], Cells)) for group in (machine.base, machine.free)]

    def paying(run: int) -> int:
        return sum(1 << symbol for symbol in symbols if machine.pays[symbol][min(run, reels)])

    width = max(reels, 3)
    lines = [
        [at * rows + row for at, row in enumerate((*line, 0, 0)[:width])] for line in machine.lines
    ]
    groups = [lines[first : first + _GROUP] for first in range(0, len(lines), _GROUP)]
    remainders = {(1 << place) % _SPREAD: place for place in range(_GROUP)}
    return Settings(
        rows=rows,
        reels=reels,
        symbols=len(symbols),
        scatter=machine.scatter,
        unit=unit,
        cap=int((machine.cap or 0) * unit),
        most_spins=ROUND_DRAWS.most // (reels * rows if by_cell[1] else reels),
        paying=paying(reels),
        paying_one=paying(1),
        paying_two=paying(2),
        width=width,
        # Bytes, because compiled code checks every signed index for a minus.
        lines=array("B", chain.from_iterable(lines)),
        groups=len(groups),
        through=tuple(
            sum(1 << place for place, line in enumerate(group) if cell in line)
            for group in groups
            for cell in range(3 * rows)
        ),
        by_bit=array("B", (remainders.get(remainder, 0) for remainder in range(_SPREAD))),
        stands_for=tuple(stands_for),
        by_cell=tuple(by_cell),
        starts=tuple(starts),
        faces=array("B", faces),
        totals=tuple(totals),
        pays=tuple(
            int(machine.pay(symbol, run, helped) * scale)
            for scale in scales
            for symbol in symbols
            for run in range(reels + 1)
            for helped in (False, True)
        ),
        scatter_pays=tuple(int(pay * scale) for scale in scales for pay in machine.scatter_pays),
        awards=machine.free_spins,
    )
