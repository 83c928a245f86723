"""What is counted over the whole window as it landed: stacks, scatters and multiplier symbols."""

from housemath._engine.draws import Draws
from housemath._games.slots.rule.limits import plus, scaled, times
from housemath._games.slots.rule.tables import ANY, LEFT, NONE, ModeRow, Settings
from housemath._games.slots.rule.window import Window, draw_number, mark, needs_cells, record_win
from housemath._games.slots.tiles import PRODUCT, stacked


def stack_run(direction: int, reels: int) -> int:
    """Of a bit set of stacked reels, those that count. The first of the longest runs wins."""
    if direction == LEFT:
        return reels & ~(reels + 1)
    if direction != ANY:
        return reels
    starts, length = reels, 1  # `starts` has the first reel of every run of `length`.
    while starts & starts >> 1:
        starts, length = starts & starts >> 1, length + 1
    return (starts & -starts) * ((1 << length) - 1)


def _bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & bits - 1, count + 1
    return count


def _stacked_reels(settings: Settings, mode: ModeRow, window: Window, symbol: int) -> int:
    reels = 0
    for reel in range(settings.reels):
        if settings.tiles[window.landed[reel * mode.rows]].symbol == symbol:
            is_full = True
            for cell in range(reel * mode.rows + 1, (reel + 1) * mode.rows):
                tile = window.landed[cell]
                is_full &= settings.tiles[tile].symbol == symbol or tile == mode.empty_tile
            reels |= int(is_full) << reel
    return reels


def with_stacks(draws: Draws, settings: Settings, mode: ModeRow, window: Window, pay: int) -> int:
    """The window's pay from `[pays]`, multiplied by its stacks, plus what the stacks pay."""
    has_pay = False
    for place in range(mode.first_stack, mode.end_stack):
        stack = settings.stacks[place]
        reels = stack_run(stack.direction, _stacked_reels(settings, mode, window, stack.symbol))
        if reels:
            win = settings.wins[stack.first_win + _bit_count(reels)]
            has_pay |= win.pay > 0 or win.prize != NONE
            if pay:
                number = stack.first_number + _bit_count(reels)
                pay = times(pay, draw_number(draws, settings, number))
                draws.show("window pay", pay)
    for place in range(mode.first_stack, mode.end_stack if has_pay else 0):
        pay = plus(pay, _stack_win(draws, settings, mode, window, place))
    return pay


def _stack_win(draws: Draws, settings: Settings, mode: ModeRow, window: Window, place: int) -> int:
    stack = settings.stacks[place]
    reels = stack_run(stack.direction, _stacked_reels(settings, mode, window, stack.symbol))
    win = stack.first_win + _bit_count(reels)
    if not settings.wins[win].pay and settings.wins[win].prize == NONE:
        return 0
    pay = record_win(draws, settings, window, win, settings.wins[win].pay)
    for reel in range(settings.reels):
        for row in range(mode.rows * (reels >> reel & 1)):
            if window.landed[reel * mode.rows + row] != mode.empty_tile:
                mark(draws, window, reel, row)
    return pay


def _count(settings: Settings, window: Window, symbols: int, first: int, cells: int) -> int:
    count = 0
    for cell in range(first, first + cells):
        count += symbols >> settings.tiles[window.landed[cell]].symbol & 1
    return count


def scatter_wins(draws: Draws, settings: Settings, mode: ModeRow, window: Window) -> int:
    total, rows, landed = 0, mode.rows, window.landed
    for place in range(mode.first_scatter, mode.end_scatter):
        scatter, count = settings.scatters[place], 0
        if scatter.per_reel:
            for reel in range(settings.reels):
                count += _count(settings, window, scatter.symbols, reel * rows, rows) > 0
        else:
            count = _count(settings, window, scatter.symbols, 0, settings.reels * rows)
        win = settings.wins[scatter.first_win + count]
        if win.pay or win.free_spins or win.prize != NONE:
            record_win(draws, settings, window, scatter.first_win + count, win.pay)
            total = plus(total, win.pay)
            for reel in range(settings.reels if needs_cells(draws, settings, mode) else 0):
                for row in range(rows):
                    if scatter.symbols >> settings.tiles[landed[reel * rows + row]].symbol & 1:
                        mark(draws, window, reel, row)
    return total


def with_multiplier_symbols(settings: Settings, mode: ModeRow, window: Window, pay: int) -> int:
    for place in range(mode.first_multiplier, mode.end_multiplier):
        row, combined = settings.multipliers[place], 0
        for cell in range(settings.reels * mode.rows):
            tile = settings.tiles[window.landed[cell]]
            if tile.symbol == row.symbol:
                if row.stacking == PRODUCT:
                    times(combined, tile.value)
                combined = stacked(row.stacking, combined, tile.value)
        pay = scaled(pay, combined or row.scale, row.scale)
    return pay
