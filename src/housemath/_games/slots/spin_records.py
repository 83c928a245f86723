"""The record of each spin of a played round, and its picture in text.

A spin has the `reels` as they landed, top first; its `stops`, on strips; its `wins`; its `pay`,
times the total bet and before any cap; and the `free_spins` that it awards. Where wilds expand,
symbols draw multipliers or wins cascade, `windows` has each window as it was paid.

A win has its `kind`, `symbol`, `count`, `pay` with every multiplier, and `cells` as [reel, row]. By
its kind it has the `line`, from 1, or the number of `ways`; and it may have a `prize`, and the
`window` that it is in, from 0.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest
from typing import Any

from housemath._core.formatting import count_text, decimal_text, multiplier_text
from housemath._core.messages import joined, msg
from housemath._engine.draws import Shown
from housemath._games.slots.machine import Machine
from housemath._games.slots.rule.tabulate import Tabulated
from housemath._games.slots.tiles import NO_SYMBOL, Tile, wild_scale
from housemath._games.slots.wins import prizes_of

_PLACES = {
    "scatter": msg("Anywhere"),
    "anywhere": msg("Anywhere"),
    "cluster": msg("A cluster"),
    "stack": msg("Full reels"),
    "hold_and_spin": msg("Hold and spin"),
}


def spin_records(machine: Machine, tabulated: Tabulated, shown: Shown) -> list[dict[str, Any]]:
    spins: list[_Spin] = []
    for tag, value in shown:
        if tag == "mode":
            spins.append(_Spin(machine, tabulated, value))
        elif spins:
            spins[-1].read(tag, value)
    return [spin.record() for spin in spins]


class _Spin:
    """Collects what the rule shows of one spin. Pays are in units until the record is made."""

    def __init__(self, machine: Machine, tabulated: Tabulated, place: int) -> None:
        self._names, (self._settings, self._known_wins) = machine.symbols, tabulated
        self._mode = machine.modes[place - 1]  # The table of modes starts with a row of zeros.
        self._stops: list[int] = []
        self._landed: list[list[int]] = []
        self._windows: list[list[int]] = []
        self._wins: list[dict[str, Any]] = []
        self._prizes_to_draw: list[tuple[int, int]] = []  # Each prize's place, and its win's.
        self._free_spins = 0

    def read(self, tag: str, value: int) -> None:
        if tag == "stop":
            self._stops.append(value)
        elif tag == "window":
            self._landed.append([])
            self._windows.append([])
        elif tag in ("landed", "tile"):
            (self._landed if tag == "landed" else self._windows)[-1].append(value)
        elif tag == "win":
            self._add_win(value)
        elif tag in ("pay", "line", "ways", "held pay"):
            self._wins[-1][tag.removeprefix("held ")] = value
        elif tag == "cell":
            self._wins[-1]["cells"].append(list(divmod(value, 256)))
        elif tag in ("window pay", "spin pay"):
            self._rescale(value, len(self._windows) - 1 if tag == "window pay" else 0)
        elif tag == "prize":
            self._prizes_to_draw.remove(first := min(self._prizes_to_draw))
            self._wins[first[1]]["pay"] = value
        elif tag == "held":
            self._add_hold(value)

    def _add_win(self, place: int) -> None:
        win = self._known_wins[place]
        self._free_spins += win.free_spins
        prize = {"prize": win.prize.name} if win.prize else {}
        if win.prize:
            self._prizes_to_draw.append((prizes_of(self._mode).index(win.prize), len(self._wins)))
        about = {"kind": win.kind, "symbol": win.name, "count": win.size, "cells": []}
        self._wins.append(about | prize | {"window": len(self._windows) - 1})

    def _add_hold(self, count: int) -> None:
        """Its `cells` are those that started it, and its `count` is that at the end."""
        hold = self._mode.hold
        assert hold
        tiles = enumerate(self._settings.tiles[tile] for tile in self._windows[-1])
        cells = [list(divmod(at, self._mode.rows)) for at, it in tiles if it.symbol == hold.symbol]
        about = {"kind": "hold_and_spin", "symbol": self._names[hold.symbol], "count": count}
        self._wins.append(about | {"cells": cells, "window": len(self._windows) - 1})

    def _rescale(self, total: int, first_window: int) -> None:
        wins = [win for win in self._wins if win["window"] >= first_window]
        if before := sum(win["pay"] for win in wins):
            for win in wins:
                win["pay"] = win["pay"] * total // before

    def record(self) -> dict[str, Any]:
        mode, unit = self._mode, self._settings.unit
        total = sum(win["pay"] for win in self._wins)
        for win in self._wins:
            win["pay"], win["cells"] = (
                decimal_text(Fraction(win["pay"], unit), 2),
                sorted(win["cells"]),
            )
            if not mode.cascade:
                del win["window"]
        record = {
            "reels": [
                [self._names[it.symbol] for it in reel] for reel in self._reels(self._landed[0])
            ],
            **({"stops": self._stops} if mode.on_strips else {}),
            "wins": self._wins,
            "pay": decimal_text(Fraction(total, unit), 2),
            "free_spins": self._free_spins,
        }
        windows = [
            [list(map(self._text, it)) for it in self._reels(each)] for each in self._windows
        ]
        return record if windows == [record["reels"]] else record | {"windows": windows}

    def _reels(self, cells: Sequence[int]) -> list[list[Tile]]:
        tiles, rows = [self._settings.tiles[cell] for cell in cells], self._mode.rows
        reels = (tiles[top : top + rows] for top in range(0, len(tiles), rows))
        return [[tile for tile in reel if tile.symbol != NO_SYMBOL] for reel in reels]

    def _text(self, tile: Tile) -> str:
        """A symbol, with each number that it has drawn, like "W x3"."""
        mode, scale = self._mode, wild_scale(self._mode)
        drawn = [
            Fraction(tile.multiplier, scale)
            for it in mode.wilds
            if it.symbol == tile.symbol and it.multiplier and not it.multiplier.is_plain
        ] + [
            Fraction(tile.value, it.value.denominator)
            for it in mode.multiplier_symbols
            if it.symbol == tile.symbol and not it.value.is_plain
        ]
        return " x".join([self._names[tile.symbol], *map(decimal_text, drawn)])


def stops_text(spin: Mapping[str, Any]) -> str:
    return " ".join(map(str, spin["stops"]))


def spin_picture(machine: Machine, number: int, spin: Mapping[str, Any]) -> str:
    """Spin 0 is the paid one."""
    lines: list[str] = [msg("Free spin {number}", number=number)] if number else []
    if "stops" in spin:
        lines.append(msg("Stops: {stops}", stops=stops_text(spin)))
    windows = spin.get("windows", [spin["reels"]])
    width = max(map(len, (*machine.symbols, *(s for it in windows for reel in it for s in reel))))
    for at, window in enumerate(windows):
        lines += [msg("Cascade {number}", number=at)] if at else []
        lines += (
            "  ".join(s.ljust(width) for s in row) for row in zip_longest(*window, fillvalue="")
        )
        lines += _indented(_win_text(win) for win in spin["wins"] if win.get("window", 0) == at)
    if spin["free_spins"]:
        award = count_text(spin["free_spins"], "free spin", "free spins")
        lines += _indented(iter([msg("That wins {free_spins}", free_spins=award)]))
    return joined(lines, "\n")


def _indented(texts: Iterator[str]) -> list[str]:
    return [joined(["  ", text], "") for text in texts]


def _win_text(win: Mapping[str, Any]) -> str:
    where = msg("Line {number}", number=win["line"]) if "line" in win else _PLACES.get(win["kind"])
    pay = multiplier_text(win["pay"])
    return msg(
        "{where}: {count} of {symbol}, paying {pay}",
        where=where or count_text(win["ways"], "way", "ways"),
        count=win["count"],
        symbol=win["symbol"],
        pay=msg("the prize {prize}, {pay}", prize=win["prize"], pay=pay) if "prize" in win else pay,
    )
