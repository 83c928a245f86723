"""The library's answers to the page's questions, as JSON in and JSON out.

This module runs in the server's calculator processes and in Pyodide, so it needs only the standard
library. On the server, the models in `questions` have validated the request.
"""

import base64
import json
from dataclasses import dataclass
from typing import Any

import housemath
from housemath._core.errors import InputError, Mismatch
from housemath._core.figure import Figure
from housemath._core.files import decode
from housemath._core.intervals import measured_share
from housemath._core.messages import msg
from housemath._core.parameters import Declaration, Settings, declaration
from housemath._core.result import Result

# The library's functions that the page may call, and `chance`, which is the page's own.
CALCULATORS = (
    *("audit", "chance", "dice", "equity", "margin", "odds"),
    *("outs", "price", "pulls", "session", "strategy", "verify"),
)
_LIST_KEYS = {"distribution", "exactly", "at_least", "rows"}


def calculator(name: str) -> Declaration:
    return declaration(_measured_chance if name == "chance" else getattr(housemath, name))


def answer(name: str, question: str) -> str:
    """A calculator's `result` and `chart`, or the `code` and `message` of its refusal.

    >>> json.loads(answer("odds", '{"text": "1:4"}'))["result"]["percent"]
    20.0
    """
    request = {key: value for key, value in json.loads(question).items() if value is not None}
    wants_chart, longest = request.pop("chart", False), request.pop("longest", None)
    try:
        result = _ask(name, request)
        fields = result.to_dict()
        if longest is not None:
            fields |= {key: None for key in _LIST_KEYS if len(fields.get(key) or ()) > longest}
        return json.dumps({"result": fields, "chart": result._chart() if wants_chart else None})
    except InputError as error:
        return json.dumps({"code": "bad_input", "message": str(error)})
    except ModuleNotFoundError as error:
        return json.dumps({"code": "needs_server", "message": str(error)})


def _ask(name: str, request: dict[str, Any]) -> Result:
    declared, values = calculator(name), {}
    if name == "audit":
        values = _decode_uploads(request.pop("files", {}), request.pop("seeds", ""))
    names = {param.key: param.name for param in declared.params if not param.local}
    values |= {names[key]: value for key, value in request.items()}
    try:
        result: Result = declared.call(values)
    except Mismatch as mismatch:
        result = mismatch.result
    return result


@dataclass(frozen=True)
class _Chance(Result):
    chance: Figure


def _measured_chance(game: str, settings: Settings = None) -> _Chance:
    """The chance of a profit, for a table whose price does not count it."""
    run = housemath.simulate(
        game, server="housemath", client="chance", workers=1, settings=settings
    )
    return _Chance(measured_share(run.wins, run.rounds))


def _decode_uploads(files: dict[str, str], seeds: str) -> dict[str, Any]:
    """An audit's `files` and `seeds`, which never touch the disk."""
    try:
        uploads = {name: base64.b64decode(data, validate=True) for name, data in files.items()}
        revealed = base64.b64decode(seeds, validate=True)
    except ValueError as error:
        raise InputError(msg("A file is not in base 64. Send it again.")) from error
    return {"files": [uploads], "seeds": decode(revealed, msg("The file of seeds")).splitlines()}
