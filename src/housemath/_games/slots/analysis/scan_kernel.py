"""Playing the compiled rule on every stop, and on every other draw that a spin can make.

The draws of one spin are a path through a tree. Each spin replays the path that it is given, and
an odometer then moves on to the next. What the rule shows of its wins is logged and added up.

Most spins are over before any line or way gets to the last reel. That reel then matters only by
what is counted on it, such as its scatters, so one spin stands for all its stops that are alike.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from housemath._engine.compiled.draws import add_method
from housemath._engine.compiled.jit import compiled
from housemath._engine.compiled.pointers import floats_at, integers_at, registers
from housemath._engine.compiled.unchecked import as_unchecked
from housemath._games.slots.rule.rounds import play_windows
from housemath._games.slots.rule.window import HELD

MOST_DRAWS = 2**18  # More than the cascades of one spin can make.
MOST_LOGGED = 4096  # Wins in one spin.
DONE, TABLE_FULL, TOO_LONG = range(3)

# Places in the state. The first four are addresses.
_CHOICES, _SIZES, _LOG, _LAST_STOPS, _DEPTH, _LOGGED, _WINDOW_START, _WEIGHTED = range(8)
_LAST_DRAW, _REACHED = range(8, 10)  # The depth of the last reel's stop; the furthest reel used.
# The log starts with the spin's chance. Three doubles follow for each win.
_WIN, _HITS, _PAY = range(1, 4)


class ScanDraws(NamedTuple):
    state: Any


def _below(self: Any, n: int) -> int:
    """Every spin stops the same reels, so these draws leave its chance alone."""
    state = self.state
    integers_at(state[_SIZES])[state[_DEPTH]] = n
    state[_DEPTH] += 1
    choice: int = integers_at(state[_CHOICES])[state[_DEPTH] - 1]
    return integers_at(state[_LAST_STOPS])[choice] if state[_DEPTH] == state[_LAST_DRAW] else choice


def _weighted(self: Any, totals: Any) -> int:
    index: int = self.below(len(totals))
    weight = totals[index] - (totals[index - 1] if index else 0)
    floats_at(self.state[_LOG])[0] *= weight / totals[len(totals) - 1]
    self.state[_WEIGHTED] = 1
    return index


def _log_win(self: Any, tag: str, value: int) -> None:
    state = self.state
    state[_LOGGED] = min(state[_LOGGED] + 1, MOST_LOGGED)
    log, at = floats_at(state[_LOG]), 3 * state[_LOGGED] - 3
    log[at + _WIN], log[at + _HITS] = value, 1


def _log_ways(self: Any, tag: str, value: int) -> None:
    floats_at(self.state[_LOG])[3 * self.state[_LOGGED] - 3 + _HITS] = value


def _log_pay(self: Any, tag: str, value: int) -> None:
    floats_at(self.state[_LOG])[3 * self.state[_LOGGED] - 3 + _PAY] = value


def _reach_reel(self: Any, tag: str, value: int) -> None:
    self.state[_REACHED] = max(self.state[_REACHED], value)


def _reach_cell(self: Any, tag: str, value: int) -> None:
    self.state[_REACHED] = max(self.state[_REACHED], value >> 8)


def _start_window(self: Any, tag: str, value: int) -> None:
    self.state[_WINDOW_START] = self.state[_LOGGED]


def _rescaler(of_window: bool) -> Callable[..., None]:
    def rescale(self: Any, tag: str, value: int) -> None:
        """Multiply the wins of the window, or of the spin, so that they add up to `value`."""
        state, before = self.state, 0.0
        log, first = floats_at(state[_LOG]), state[_WINDOW_START] if of_window else 0
        for at in range(first, state[_LOGGED]):
            before += log[3 * at + _PAY]
        if before != value:
            for at in range(first, state[_LOGGED]):
                log[3 * at + _PAY] = log[3 * at + _PAY] * value / before

    return rescale


def _ignore(self: Any, tag: str, value: int) -> None:
    pass


_ON_SHOW: dict[str | None, Callable[..., None]] = {
    "win": _log_win,
    "ways": _log_ways,
    "pay": _log_pay,
    "read": _reach_reel,
    "cell": _reach_cell,
    "window": _start_window,
    "window pay": _rescaler(of_window=True),
    "spin pay": _rescaler(of_window=False),
}


for _tag, _body in {**_ON_SHOW, None: _ignore}.items():
    add_method(ScanDraws, "show", _body, _tag)
add_method(ScanDraws, "keeps_shown", lambda self: False)
add_method(ScanDraws, "below", _below)
add_method(ScanDraws, "weighted", _weighted)


def _add_outcome(table: Any, weights: Any, pay: int, window: Any, weight: float) -> bool:
    """Add to a hash table with linear probing. A row is the pay, then `won`, then `kept`."""
    code, kept_from = pay, 1 + len(window.won)
    for value in window.won:
        code = code * 1000003 + value
    for value in window.kept:
        code = code * 1000003 + value
    code = code * 0x5851F42D4C957F2D >> 32
    for probe in range(code, code + 64):
        slot = probe & len(weights) - 1
        if not weights[slot]:
            table[slot, 0] = pay
            for at in range(len(window.won)):
                table[slot, 1 + at] = window.won[at]
            for at in range(len(window.kept)):
                table[slot, kept_from + at] = window.kept[at]
        same = table[slot, 0] == pay
        for at in range(len(window.won)):
            same &= table[slot, 1 + at] == window.won[at]
        for at in range(len(window.kept)):
            same &= table[slot, kept_from + at] == window.kept[at]
        if same:
            weights[slot] += weight
            return True
    return False


def _scan(
    settings: Any,
    window: Any,
    kept: Any,
    paths: Any,
    last_stops: Any,
    log: Any,
    limits: tuple[int, int, int],
    table: Any,
    weights: Any,
    wins: Any,
) -> tuple[int, int, int]:
    """Play from the path in `paths[0]`, until its first `depth` draws have changed `count` times.

    `last_stops` has the last of those draws in the order in which they are taken, and for each the
    number of alike ones from it on. It gives how it ended, the spins that it played, and whether
    any draw was weighted.
    """
    (depth, count, most_spins), state, mode = limits, registers(), settings.modes[1]
    state[_LAST_STOPS], state[_LAST_DRAW] = last_stops.ctypes.data, depth
    tables, lists = as_unchecked(settings), as_unchecked(window)
    state[_CHOICES], state[_SIZES] = paths.ctypes.data, paths.ctypes.data + 8 * MOST_DRAWS
    state[_LOG], draws, spins, losing = log.ctypes.data, ScanDraws(state), 0, 0.0
    choices, sizes = integers_at(state[_CHOICES]), integers_at(state[_SIZES])
    while count:
        state[_DEPTH] = state[_LOGGED] = state[_REACHED] = 0
        log[0], spins = 1, spins + 1
        for at in range(len(kept)):
            window.kept[at] = kept[at]
        pay = play_windows(draws, tables, mode, lists)  # type: ignore[arg-type]
        if spins > most_spins or state[_LOGGED] == MOST_LOGGED:
            return TOO_LONG, spins, 0
        if state[_REACHED] < settings.reels - 1 and state[_DEPTH] == depth:
            more = min(last_stops[1, choices[depth - 1]], count) - 1
            log[0], count = log[0] * (1 + more), count - more
            choices[depth - 1] += more
        if not (state[_LOGGED] or window.won[HELD] or mode.sticky):
            losing += log[0]
        elif not _add_outcome(table, weights, pay, window, log[0]):
            return TABLE_FULL, spins, 0
        for at in range(0, 3 * state[_LOGGED], 3):
            wins[int(log[at + _WIN]), 0] += log[0] * log[at + _HITS]
            wins[int(log[at + _WIN]), 1] += log[0] * round(log[at + _PAY])
        at = state[_DEPTH] - 1
        while at >= 0 and choices[at] + 1 == sizes[at]:
            choices[at], at = 0, at - 1
        choices[max(at, 0)] += 1
        count -= at < depth
    for at in range(len(window.won)):
        window.won[at] = 0
    for at in range(len(kept)):
        window.kept[at] = kept[at]
    fits = not losing or _add_outcome(table, weights, 0, window, losing)
    return DONE if fits else TABLE_FULL, spins, state[_WEIGHTED]


def scan_kernel() -> Callable[..., tuple[int, int, int]]:
    return compiled(_scan, methods=(_below, _weighted, *_ON_SHOW.values()))
