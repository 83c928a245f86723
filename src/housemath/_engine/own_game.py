"""A user's own game, from a Python file."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from housemath._core.errors import InputError
from housemath._core.files import decode, read_bytes
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._engine.game import Game
from housemath._engine.user_code import run_as_module

GAME_FILE = Limit(msg("bytes in a game's Python file"), 1_000_000)


def load_own_game(path: Path) -> Game:
    """Run the file, and return the one `Game` that it makes."""
    return _run(decode(read_bytes(path, GAME_FILE), str(path)), path)


def _run(source: str, path: Path) -> Game:
    names = run_as_module(source, path)
    games = {value for value in names.values() if isinstance(value, Game)}
    if len(games) != 1:
        raise InputError(
            msg(
                '{path} makes {count} games, and needs exactly one: GAME = Game(name="...", '
                "rule=rule, bets={{...}}).",
                path=path,
                count=len(games),
            )
        )
    return replace(games.pop(), reload=partial(_run, source, path))
