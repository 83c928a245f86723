"""The one rule of every slot. It returns the round's pay in units (see `Machine.unit`).

Numba compiles this source, so it reads the machine from flat tables of integers. The grid lists
the cells reel by reel, top first. A cell is a bit set of the symbols that it can stand for: one
bit, or all of them for a wild. A symbol's run lasts while the `&` of the cells keeps its bit.
Most lines lose within three reels, so those reels first pick out the few *candidates* to pay.
"""

from array import array
from collections.abc import MutableSequence, Sequence
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg
from housemath._engine.draws import Draws
from housemath._engine.players import Player
from housemath._games.slots.machine import NO_SYMBOL, Cells, Machine

ROUND_DRAWS = Limit(msg("draws in a slot's round with its free spins"), 1_200_000)
UNITS = Limit(
    msg("smallest units of pay in a slot's win"),
    10**18,
    msg("Use smaller pays, or fewer decimals."),
)
_MOST_UNITS = UNITS.most
_GROUP_SIZE = 62  # The lines that share one 64-bit set.
_BIT_MODULUS = 67  # 2**k % 67 differs for each k under 66, so it identifies a single bit.


# Compiled code cannot hold a `Message`, so the rule raises these classes, which supply their own.
class _RoundTooLong(InputError):
    def __init__(self, *_: object) -> None:
        super().__init__(
            msg(
                "A round's free spins ran past the limit of {most:,} draws. Award fewer "
                "free_spins, or make the scatter rarer.",
                most=ROUND_DRAWS.most,
            )
        )


class _WinTooLarge(InputError):
    def __init__(self, *_: object) -> None:
        refusal = msg("A round won more than the limit of {most:,} units.", most=UNITS.most)
        super().__init__(joined([refusal, UNITS.remedy]))


Grid: TypeAlias = MutableSequence[int]


class Settings(NamedTuple):
    """A table marked (2) has two halves: for the paid spin (`free` = 0), then for free spins."""

    rows: int
    reels: int
    symbols: int
    scatter: int
    unit: int
    cap: int  # 0 for none.
    most_spins: int
    paying: int  # The bit set of the symbols that pay for any run.
    paying_one: int  # Those that pay for a run of one.
    paying_two: int  # Those that pay for a run of two.
    width: int  # The number of reels, padded with empty ones to at least three.
    lines: Sequence[int]  # The `width` cells of each line.
    line_groups: int  # 0 if the machine pays by ways.
    lines_through: Sequence[int]  # [group, cell of the first three reels]: its lines, as bits.
    bit_index: Sequence[int]  # A single bit's position, at `bit % _BIT_MODULUS`.
    symbol_bits: Sequence[int]  # Each symbol's bit set, as it is stored in the grid.
    weighted: Sequence[int]  # (2) Whether the reels are weighted cells and not strips.
    reel_starts: Sequence[int]  # (2) Where each reel begins in the next two tables.
    reel_symbols: Sequence[int]
    weight_totals: Sequence[int]  # The running totals of a reel's weights. A strip has zeros.
    pays: Sequence[int]  # (2) In the order of `Machine.all_pays`.
    scatter_pays: Sequence[int]  # (2) By the number of scatters.
    awards: Sequence[int]  # The free spins won, by the number of scatters.


def rule(draws: Draws, settings: Settings, player: Player) -> int:
    cells = settings.rows * settings.reels
    grid = draws.scratch(settings.rows * settings.width)
    total, played, owed = 0, 0, 1  # `owed` counts the paid spin and every free spin won.
    while played < owed:
        if played == settings.most_spins:
            raise _RoundTooLong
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
        # Reading the file checks one spin against this limit, so the sum cannot overflow 64 bits.
        if total > _MOST_UNITS:
            raise _WinTooLarge
    return total


def _spin(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> tuple[int, int]:
    """The number of scatters, and what the lines or ways pay."""
    scatters = _fill_grid(draws, settings, rows, free, grid)
    if settings.line_groups:
        return scatters, _line_wins(draws, settings, rows, free, grid)
    return scatters, _way_wins(draws, settings, rows, free, grid)


def _fill_grid(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    """Fill the grid, reel by reel and from the top, and count the scatters."""
    weighted, scatters = settings.weighted[free], 0
    for reel in range(settings.reels):
        start = settings.reel_starts[free * settings.reels + reel]
        end = settings.reel_starts[free * settings.reels + reel + 1]
        if weighted:
            totals = settings.weight_totals[start:end]
            for row in range(rows):
                index = start + draws.weighted(totals)
                scatters += _fill_cell(draws, settings, grid, reel * rows + row, index)
        else:  # A strip's first `rows - 1` stops are repeated at its end, so no window wraps.
            stop = start + draws.below(end - start - rows + 1)
            for row in range(rows):
                scatters += _fill_cell(draws, settings, grid, reel * rows + row, stop + row)
    return scatters


def _fill_cell(draws: Draws, settings: Settings, grid: Grid, cell: int, index: int) -> int:
    """Put one of the `reel_symbols` in a cell, and return whether it is the scatter."""
    symbol = settings.reel_symbols[index]
    draws.show("symbol", symbol)
    grid[cell] = settings.symbol_bits[symbol]
    return symbol == settings.scatter


def _pay(settings: Settings, free: int, symbol: int, run: int, with_wild: int) -> int:
    place = (free * settings.symbols + symbol) * (settings.reels + 1) + run
    return settings.pays[2 * place + with_wild]


def _candidate_symbols(settings: Settings, first: int, second: int, third: int) -> int:
    """The bit set of the symbols that can win, given those on the first three reels."""
    return first & (settings.paying_one | second & (settings.paying_two | settings.paying & third))


def _line_wins(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    total = 0
    for group in range(settings.line_groups):
        lines = _candidate_lines(settings, rows, grid, group)
        while lines:
            bit = lines & -lines  # The lowest set bit.
            lines ^= bit
            line = group * _GROUP_SIZE + settings.bit_index[bit % _BIT_MODULUS]
            total += _line_win(draws, settings, free, grid, line)
    return total


def _candidate_lines(settings: Settings, rows: int, grid: Grid, group: int) -> int:
    """The bit set of a group's lines that may win. A few that lose may be among them.

    `seconds` and `thirds` are the lines on which reels 2 and 3 do not rule out the `first` cell.
    Branches here would be mispredicted, so `& -int(condition)` keeps a set or clears it.
    """
    lines = 0
    through = settings.lines_through[3 * rows * group :]
    for top in range(rows):
        first = grid[top] & settings.paying
        seconds, thirds = 0, -int(first & settings.paying_two != 0)
        for row in range(rows):
            seconds |= through[rows + row] & -int(first & grid[rows + row] != 0)
            thirds |= through[2 * rows + row] & -int(first & grid[2 * rows + row] != 0)
        lines |= through[top] & (-int(first & settings.paying_one != 0) | seconds & thirds)
    return lines


def _line_win(draws: Draws, settings: Settings, free: int, grid: Grid, line: int) -> int:
    """The best pay of any one symbol on a line."""
    cells = settings.lines[line * settings.width :]
    candidates = _candidate_symbols(settings, grid[cells[0]], grid[cells[1]], grid[cells[2]])
    best = winner = best_run = 0
    while candidates:
        bit = running = candidates & -candidates
        candidates ^= bit
        run = with_wild = 0
        for reel in range(settings.reels):
            cell = grid[cells[reel]]
            running &= cell
            run += running != 0
            with_wild |= (running != 0) & (cell != bit)
        symbol = settings.bit_index[bit % _BIT_MODULUS]
        pay = _pay(settings, free, symbol, run, with_wild)
        if pay > best:
            best, winner, best_run = pay, symbol, run
    if best:
        draws.show("line", line + 1)
        _show_win(draws, winner, best_run, best)
    return best


def _way_wins(draws: Draws, settings: Settings, rows: int, free: int, grid: Grid) -> int:
    """A symbol's ways are the product of its matching cells on each reel of its run."""
    total = first = second = third = 0
    for row in range(rows):
        first |= grid[row]
        second |= grid[rows + row]
        third |= grid[2 * rows + row]
    candidates = _candidate_symbols(settings, first, second, third)
    while candidates:
        bit = candidates & -candidates
        candidates ^= bit
        symbol = settings.bit_index[bit % _BIT_MODULUS]
        run, ways, plain_ways = 0, 1, 1
        while run < settings.reels:
            matching = natural = 0
            for row in range(rows):
                cell = grid[run * rows + row]
                matching += cell & bit != 0
                natural += cell == bit
            if not matching:
                break
            run, ways, plain_ways = run + 1, ways * matching, plain_ways * natural
        pay = plain_ways * _pay(settings, free, symbol, run, 0)
        pay += (ways - plain_ways) * _pay(settings, free, symbol, run, 1)
        if pay:
            draws.show("ways", ways)
            _show_win(draws, symbol, run, pay)
            total += pay
    return total


def _show_win(draws: Draws, symbol: int, run: int, pay: int) -> None:
    draws.show("winner", symbol)
    draws.show("run", run)
    draws.show("pay", pay)


def affordable_rounds(machine: Machine) -> int:
    """The rounds that take a few seconds (10**9 compiled steps), as a multiple of 2000."""
    spin_steps = machine.rows * machine.reels * len(machine.symbols) + 5 * len(machine.lines)
    return max(10**9 // (spin_steps * (1 + machine.mean_free_spins())) // 2000, 1) * 2000


def settings_for(machine: Machine) -> Settings:
    rows, reels, unit = machine.rows, machine.reels, machine.unit()
    symbols, scales = range(len(machine.symbols)), (unit, unit * machine.multiplier)
    symbol_bits = [1 << symbol for symbol in symbols]
    if machine.wild != NO_SYMBOL:
        symbol_bits[machine.wild] = sum(symbol_bits)  # The scatter's bit never pays on a line.
    reel_symbols: list[int] = []
    totals: list[int] = []
    starts = [0]
    for reel in (*machine.base, *machine.free):
        if isinstance(reel, Cells):
            reel_symbols += reel.weights
            totals += accumulate(reel.weights.values())
        else:
            reel_symbols += (reel.stops * rows)[: len(reel.stops) + rows - 1]
            totals += [0] * (len(reel_symbols) - len(totals))
        starts.append(len(reel_symbols))
    weighted = [int(isinstance(group[0], Cells)) for group in (machine.base, machine.free)]

    def paying(run: int) -> int:
        return sum(1 << symbol for symbol in symbols if machine.pays[symbol][min(run, reels)])

    width = max(reels, 3)
    padded = [(*line, 0, 0)[:width] for line in machine.lines]
    lines = [[reel * rows + row for reel, row in enumerate(line)] for line in padded]
    groups = [lines[first : first + _GROUP_SIZE] for first in range(0, len(lines), _GROUP_SIZE)]
    remainders = {(1 << place) % _BIT_MODULUS: place for place in range(_GROUP_SIZE)}
    return Settings(
        rows=rows,
        reels=reels,
        symbols=len(symbols),
        scatter=machine.scatter,
        unit=unit,
        cap=int((machine.cap or 0) * unit),
        most_spins=ROUND_DRAWS.most // (reels * rows if weighted[1] else reels),
        paying=paying(reels),
        paying_one=paying(1),
        paying_two=paying(2),
        width=width,
        # Unsigned, because compiled code checks whether each signed index is negative.
        lines=array("B", chain.from_iterable(lines)),
        line_groups=len(groups),
        lines_through=tuple(
            sum(1 << place for place, line in enumerate(group) if cell in line)
            for group in groups
            for cell in range(3 * rows)
        ),
        bit_index=array("B", (remainders.get(remainder, 0) for remainder in range(_BIT_MODULUS))),
        symbol_bits=tuple(symbol_bits),
        weighted=tuple(weighted),
        reel_starts=tuple(starts),
        reel_symbols=array("B", reel_symbols),
        weight_totals=tuple(totals),
        pays=tuple(int(pay * scale) for scale in scales for pay in machine.all_pays()),
        scatter_pays=tuple(int(pay * scale) for scale in scales for pay in machine.scatter_pays),
        awards=machine.free_spins,
    )
