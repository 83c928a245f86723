"""A round: its spins, each played in stages. The rule returns the round's pay in units.

Numba compiles this source. A win is shown with its pay before any multiplier of the window or the
spin. Such a multiplier then shows the new "window pay" or "spin pay" of all the wins before it.
"""

from housemath._engine.draws import Draws
from housemath._engine.players import Player
from housemath._games.slots.rule.counted import scatter_wins, with_multiplier_symbols, with_stacks
from housemath._games.slots.rule.evaluate import evaluate
from housemath._games.slots.rule.limits import (
    CASCADES,
    EndlessCascade,
    RoundTooLong,
    plus,
    scaled,
)
from housemath._games.slots.rule.tables import (
    FREE_SPIN_COUNT,
    NONE,
    PAID_SPIN_PAY,
    ModeRow,
    Settings,
    is_elaborate,
)
from housemath._games.slots.rule.window import (
    FREE_SPINS,
    HELD,
    OPEN_CELLS,
    PRIZES,
    STEP,
    Cells,
    Window,
    cascade,
    draw_number,
    expand,
    fill,
    new_window,
)

_MOST_CASCADES = CASCADES.most


def rule(draws: Draws, settings: Settings, player: Player) -> int:
    """Spin 0 is the paid one, and `last` is the number of free spins that have been won."""
    settings = draws.unchecked(settings)
    window, last = new_window(draws, settings), settings.bought_spins
    total, spin, place = 0, min(last, 1), 0
    while spin <= last:
        if spin == settings.most_spins:
            raise RoundTooLong
        draws.show("spin", spin)
        if spin <= 1:
            place = draw_number(draws, settings, settings.free_mode if spin else settings.paid_mode)
            last = settings.modes[place].spins or last
        mode = settings.modes[place]
        draws.show("mode", place)
        pay = play_windows(draws, settings, mode, window)
        total = plus(total, _award(draws, settings, mode, window, pay))
        if 0 < settings.cap < total:
            total = settings.cap
        spin, last = spin + 1, last + window.won[FREE_SPINS]
        if 0 < mode.limit < last:
            last = mode.limit
        if settings.answer == PAID_SPIN_PAY:
            break
    return last if settings.answer == FREE_SPIN_COUNT else total


def play_windows(draws: Draws, settings: Settings, mode: ModeRow, window: Window) -> int:
    """A spin up to its last window. It gives the pay, and leaves the rest in `window.won`."""
    window.won[FREE_SPINS] = 0
    fill(draws, settings, mode, window)
    if not is_elaborate(settings):  # Only two of the stages below can apply.
        _show_window(draws, settings, mode, window, window.landed)
        pay = evaluate(draws, settings, mode, window, window.landed)
        return plus(pay, scatter_wins(draws, settings, mode, window))
    for place in range(HELD, PRIZES + mode.end_prize - mode.first_prize):
        window.won[place] = 0
    total, step = 0, window.kept[STEP]
    for _ in range(_MOST_CASCADES):
        cells = window.expanded if expand(settings, mode, window) else window.landed
        _show_window(draws, settings, mode, window, cells)
        for reel in range(settings.reels):
            window.winning[reel] = 0
        pay = evaluate(draws, settings, mode, window, cells)
        if pay and mode.cascade != NONE:
            steps = settings.numbers[mode.cascade]
            pay = scaled(pay, settings.values[steps.first_value + step], steps.scale)
            draws.show("window pay", pay)
        pay = with_stacks(draws, settings, mode, window, pay)
        is_last = mode.cascade == NONE or not (mode.counts_each or _has_won(settings, window))
        if mode.counts_each or is_last:
            pay = plus(pay, scatter_wins(draws, settings, mode, window))
            if mode.first_multiplier < mode.end_multiplier and mode.counts_each:
                pay = with_multiplier_symbols(settings, mode, window, pay)
                draws.show("window pay", pay)
        total = plus(total, pay)
        if is_last or not _has_won(settings, window):
            if not mode.counts_each:
                total = with_multiplier_symbols(settings, mode, window, total)
                draws.show("spin pay", total)
            window.kept[STEP] = step * mode.keep
            _count_held(settings, mode, window, cells)
            return total
        cascade(draws, settings, mode, window)
        steps = settings.numbers[mode.cascade]
        step = min(step + 1, steps.end_value - steps.first_value - 1)
    raise EndlessCascade


def _has_won(settings: Settings, window: Window) -> bool:
    winning = 0
    for reel in range(settings.reels):
        winning |= window.winning[reel]
    return winning != 0


def _show_window(
    draws: Draws, settings: Settings, mode: ModeRow, window: Window, cells: Cells
) -> None:
    draws.show("window", mode.rows)
    for cell in range(settings.reels * mode.rows):
        draws.show("landed", window.landed[cell])
        draws.show("tile", cells[cell])


def _count_held(settings: Settings, mode: ModeRow, window: Window, cells: Cells) -> None:
    """If the last window starts hold and spin, note its held cells and its open ones."""
    if mode.hold_symbol == NONE:
        return
    held = size = 0
    for cell in range(settings.reels * mode.rows):
        held += settings.tiles[cells[cell]].symbol == mode.hold_symbol
        size += cells[cell] != mode.empty_tile
    if held >= mode.hold_least:
        window.won[HELD], window.won[OPEN_CELLS] = held, size - held


def _award(draws: Draws, settings: Settings, mode: ModeRow, window: Window, pay: int) -> int:
    """The spin's multiplier, then its prizes, then hold and spin."""
    if mode.multiplier != NONE and pay:
        multiplier = draw_number(draws, settings, mode.multiplier)
        pay = scaled(pay, multiplier, settings.numbers[mode.multiplier].scale)
        draws.show("spin pay", pay)
    if not is_elaborate(settings):
        return pay
    for place in range(mode.first_prize, mode.end_prize):
        prize = settings.prizes[place]
        for _ in range(window.won[PRIZES + place - mode.first_prize]):
            worth = 0
            for _ in range(prize.draws):
                worth = plus(worth, draw_number(draws, settings, prize.value))
            draws.show("prize", worth)
            pay = plus(pay, worth)
    if window.won[HELD]:
        pay = plus(pay, _hold_and_spin(draws, settings, mode, window))
    return pay


def _hold_and_spin(draws: Draws, settings: Settings, mode: ModeRow, window: Window) -> int:
    held, open_cells, respins = window.won[HELD], window.won[OPEN_CELLS], mode.hold_respins
    while respins and open_cells:
        landed = 0
        for _ in range(open_cells):
            landed += draws.below(mode.hold_tries) < mode.hold_hits
        held, open_cells = held + landed, open_cells - landed
        respins = mode.hold_respins if landed else respins - 1
        draws.show("respin", held)
    pay = 0 if open_cells else mode.hold_full
    for _ in range(held):
        pay = plus(pay, draw_number(draws, settings, mode.hold_value))
    draws.show("held", held)
    draws.show("held pay", pay)
    return pay
