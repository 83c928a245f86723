"""The library's answers to the page's questions, as JSON in and JSON out.

This module runs in the server's calculator processes and in Pyodide, so it needs only the standard
library. On the server, `questions` has checked what is asked.
"""

import base64
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import housemath
from housemath._core.errors import InputError, Mismatch
from housemath._core.figure import Figure
from housemath._core.files import decode
from housemath._core.intervals import measured_share
from housemath._core.result import Result

# The values that each function takes by position.
_BY_POSITION = {
    "dice": ["expression"],
    "odds": ["text"],
    "outs": ["hand"],
    "price": ["game", "bet"],
    "pulls": ["banner"],
    "session": ["game", "bet"],
    "verify": ["game"],
}
_SEVERAL = {"equity": "hands", "margin": "prices"}
_LISTS = {"distribution", "exactly", "at_least", "rows"}


def answer(name: str, question: str) -> str:
    """A calculator's `result` and `chart`, or the `code` and `message` of its refusal.

    >>> json.loads(answer("odds", '{"text": "1:4"}'))["result"]["percent"]
    20.0
    """
    values = {key: value for key, value in json.loads(question).items() if value is not None}
    charted, longest = values.pop("chart", False), values.pop("longest", None)
    try:
        result = _ask(name, values)
        keys = result.to_dict()
        if longest is not None:
            keys |= {key: None for key in _LISTS if len(keys.get(key) or ()) > longest}
        return json.dumps({"result": keys, "chart": result._chart() if charted else None})
    except InputError as error:
        return json.dumps({"code": "bad_input", "message": str(error)})
    except ModuleNotFoundError as error:
        return json.dumps({"code": "needs_server", "message": str(error)})


def _ask(name: str, values: dict[str, Any]) -> Result:
    own: dict[str, Callable[..., Result]] = {"audit": _audit, "chance": _measured_chance}
    args = [values.pop(key, None) for key in _BY_POSITION.get(name, ())]
    while args and args[-1] is None:
        args.pop()
    if "as" in values:
        values["as_"] = values.pop("as")
    try:
        function = own.get(name) or getattr(housemath, name)
        result: Result = function(*args, *values.pop(_SEVERAL.get(name, ""), ()), **values)
    except Mismatch as mismatch:
        result = mismatch.result
    return result


@dataclass(frozen=True)
class _Chance(Result):
    chance: Figure


def _measured_chance(game: str, **options: Any) -> _Chance:
    """The chance of a profit, for a table whose price does not count it."""
    run = housemath.simulate(game, server="housemath", client="chance", workers=1, **options)
    return _Chance(measured_share(run.wins, run.rounds))


def _audit(files: dict[str, str] | None = None, seeds: str = "", **options: Any) -> Result:
    """The files never touch the disk."""
    try:
        uploads = {
            name: base64.b64decode(data, validate=True) for name, data in (files or {}).items()
        }
        revealed = base64.b64decode(seeds, validate=True)
    except ValueError as error:
        raise InputError("A file is not in base 64. Send it again.") from error
    lines = decode(revealed, "The file of seeds").splitlines()
    return housemath.audit(uploads, seeds=lines, **options)


def _end_with(server: int) -> None:
    """Even in the midst of long work, and however the server ended."""
    while os.getppid() == server:
        time.sleep(0.2)
    os._exit(0)


def _work_for(server: int) -> None:
    """The server names itself: were it dead by now, `getppid` would name a stranger."""
    if os.name == "posix":  # On Windows, the parent may be a launcher, and it never changes.
        threading.Thread(target=_end_with, args=[server], daemon=True).start()
    try:
        while (line := sys.stdin.readline()).endswith("\n"):
            print(answer(*line.split(" ", 1)), flush=True)
    except BrokenPipeError:
        os._exit(0)  # An ordinary exit would flush again, and complain.


if __name__ == "__main__":
    _work_for(int(sys.argv[1]))
