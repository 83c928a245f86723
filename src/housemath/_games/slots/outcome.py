"""A slot's outcome, built from the (tag, value) pairs that its rule passes to `draws.show`."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from housemath._core.errors import InputError, quoted
from housemath._core.formatting import count_text, decimal_text, multiplier_text
from housemath._core.messages import joined, msg
from housemath._core.names import NameText
from housemath._engine.draws import Draws, Shown
from housemath._engine.game import Game
from housemath._engine.outcomes import CLAIM_LENGTH, Outcome, outcome_text
from housemath._engine.players import ChartPlayer
from housemath._games.slots.machine import Machine
from housemath._games.slots.rule import Settings, rule


def machine_of(game: Game) -> Machine:
    """A slot's symbols, reels, lines and pays."""
    if not isinstance(game.outcome, SlotOutcome):
        raise InputError(
            msg(
                "{game} is not a slot. Name a slot file (.toml) or a built-in slot.",
                game=NameText(game.name),
            )
        )
    return game.outcome.machine()


def is_built_in(name: str) -> bool:
    return name.startswith("slots/")


def slot_title(name: str) -> str:
    """A built-in slot's name is translated, and a user's own is not."""
    return NameText(name) if is_built_in(name) else name


class SlotOutcome(Outcome):
    """`spins` lists the paid spin, then each free one. A `pay` is times the bet, before any cap.

    A spin has its `reels`, `wins`, `pay` and the `free_spins` that it awards. A win has its `kind`
    (line, ways or scatter), `symbol`, `count`, `pay` and `cells` as [reel, row], and by its kind
    the `line`, from 1, or the number of `ways`.
    """

    def __init__(self, machine: Callable[[], Machine]) -> None:
        self.machine = machine

    def of(self, result: int, shown: Shown, settings: Settings) -> Any:
        starts = [at for at, (tag, _) in enumerate(shown) if tag == "spin"]
        parts = (shown[start + 1 : end] for start, end in pairwise([*starts, len(shown)]))
        return {"spins": [self._spin(part, settings) for part in parts]}

    def _spin(self, shown: Shown, settings: Settings) -> dict[str, Any]:
        names, rows = self.machine().symbols, settings.rows
        grid = [symbol for _, symbol in shown[: rows * settings.reels]]
        wins: list[dict[str, int]] = []
        for tag, value in shown[len(grid) :]:
            if tag in ("line", "ways", "scatters"):  # Each of these begins a win.
                wins.append({})
            wins[-1][tag] = value
        return {
            "reels": [[names[s] for s in grid[at : at + rows]] for at in range(0, len(grid), rows)],
            "wins": [self._win(win, grid, settings) for win in wins],
            "pay": _multiple_of_bet(sum(win["pay"] for win in wins), settings),
            "free_spins": sum(win.get("free spins", 0) for win in wins),
        }

    def _win(self, win: dict[str, int], grid: list[int], settings: Settings) -> dict[str, Any]:
        machine, rows = self.machine(), settings.rows
        symbol, count = win.get("winner", machine.scatter), win.get("run") or win["scatters"]
        kind: dict[str, Any]
        if "line" in win:
            kind = {"kind": "line", "line": win["line"]}
            cells = list(enumerate(machine.lines[win["line"] - 1][:count]))
        elif "ways" in win:
            kind, matching = {"kind": "ways", "ways": win["ways"]}, (symbol, machine.wild)
            cells = [divmod(at, rows) for at in range(count * rows) if grid[at] in matching]
        else:
            kind = {"kind": "scatter"}
            cells = [divmod(at, rows) for at in range(len(grid)) if grid[at] == symbol]
        return kind | {
            "symbol": machine.symbols[symbol],
            "count": count,
            "cells": list(map(list, cells)),
            "pay": _multiple_of_bet(win["pay"], settings),
        }

    def read(self, claimed: str, settings: Settings) -> int | None:
        numbers = {name.casefold(): at for at, name in enumerate(self.machine().symbols)}
        draws = _DrawsShowing([numbers.get(word, -1) for word in _words(claimed)], settings)
        with suppress(ValueError):  # No reel shows those symbols, or a free spin is missing.
            result = rule(draws, settings, ChartPlayer(()))
            return result if draws.filled == len(draws.symbols) else None
        return None

    def text(self, outcome: Any) -> str:
        return "; ".join(outcome_text(spin["reels"]) for spin in outcome["spins"])

    def matches(self, claimed: Any, outcome: Any) -> bool:
        if isinstance(claimed, str):
            CLAIM_LENGTH.check(len(claimed))
            with suppress(ValueError, RecursionError):
                claimed = json.loads(claimed) if claimed.lstrip().startswith("{") else claimed
        if isinstance(claimed, Mapping):
            spins, actual = claimed.get("spins"), outcome["spins"]
            if isinstance(spins, list) and all(isinstance(s, dict) and "reels" in s for s in spins):
                # A claimed spin may leave keys out, but those that it gives must agree.
                agree = (real | claim == real for claim, real in zip(spins, actual, strict=True))
                return len(spins) == len(actual) and all(agree)
        else:
            words = _words(outcome_text(claimed))
            if words and set(words) <= set(_words(" ".join(self.machine().symbols))):
                return words == _words(self.text(outcome))
        # A claim in another form is no evidence of cheating.
        raise InputError(
            msg(
                "The claimed outcome {claimed} cannot be read. Give the symbols reel by "
                "reel, top first, like this: {outcome}",
                claimed=quoted(claimed),
                outcome=outcome_text(outcome["spins"][0]["reels"]),
            )
        )

    def label(self, tag: str, value: Any, settings: Settings) -> str:
        if tag in ("symbol", "winner"):
            return self.machine().symbols[int(value)]
        if tag == "spin":
            return msg("free spin {number}", number=value) if value else msg("the paid spin")
        return multiplier_text(_multiple_of_bet(value, settings)) if tag == "pay" else str(value)

    def picture(self, outcome: Any) -> str:
        width, parts = max(map(len, self.machine().symbols)), []
        for number, spin in enumerate(outcome["spins"]):
            rows = zip(*spin["reels"], strict=True)
            lines: list[str] = [msg("Free spin {number}", number=number)] if number else []
            lines += ["  ".join(name.ljust(width) for name in row) for row in rows]
            wins = list(map(_win_text, spin["wins"]))
            if spin["free_spins"]:
                award = count_text(spin["free_spins"], "free spin", "free spins")
                wins.append(msg("That wins {free_spins}", free_spins=award))
            lines += [joined(["  ", win], "") for win in wins]
            parts.append(joined(lines, "\n"))
        return joined(parts, "\n\n")


class _DrawsShowing(Draws):
    """Stops each reel where it shows the given symbols, so that the rule itself pays them."""

    def __init__(self, symbols: list[int], settings: Settings) -> None:
        super().__init__()
        self.symbols, self.filled, self._settings = symbols, 0, settings

    def below(self, n: int) -> int:
        return self._stop_showing(self._settings.rows)

    def weighted(self, totals: Sequence[int]) -> int:
        return self._stop_showing(1)

    def _stop_showing(self, cells: int) -> int:
        settings, wanted = self._settings, self.symbols[self.filled : self.filled + cells]
        spin, reel = divmod(self.filled // settings.rows, settings.reels)
        start, end = settings.reel_starts[min(spin, 1) * settings.reels + reel :][:2]
        strip = list(settings.reel_symbols[start:end])
        self.filled += cells
        return [strip[stop : stop + cells] for stop in range(len(strip) - cells + 1)].index(wanted)


def _multiple_of_bet(units: int, settings: Settings) -> str:
    return decimal_text(Fraction(units, settings.unit), 2)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;|\[\]'\"]+", text.casefold())


def _win_text(win: Mapping[str, Any]) -> str:
    where = msg("Line {number}", number=win["line"]) if "line" in win else msg("Anywhere")
    return msg(
        "{where}: {count} of {symbol}, paying {pay}",
        where=count_text(win["ways"], "way", "ways") if "ways" in win else where,
        count=win["count"],
        symbol=win["symbol"],
        pay=multiplier_text(win["pay"]),
    )
