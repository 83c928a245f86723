"""Writing new reels into a copy of a slot file. Its comments, order and pays stay as they were."""

import os
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import zip_longest
from pathlib import Path
from typing import Any

import tomlkit

from housemath._core.errors import InputError
from housemath._core.files import decode, read_bytes
from housemath._core.messages import msg
from housemath._core.spreadsheet import write_csv
from housemath._games.slots.machine import Machine
from housemath._games.slots.reading.slot_file import SLOT_FILE
from housemath._games.slots.reels import Strip
from housemath._io.toml import normalise_spaces

_STOPS_IN_A_LINE = 8


def strips_path(machine: Machine, out: Path) -> Path | None:
    """Where the new strips go, if the old ones are in a file of their own."""
    in_file = isinstance(_document(machine).get("strips"), str)
    return out.with_name(f"{out.stem}-strips.csv") if in_file else None


def tuned_file_text(tuned: Machine, out: Path) -> str:
    document = _document(tuned)
    for table in _inner_tables(document):  # Files of other strips are named from the new place.
        if isinstance(table.get("strips"), str):
            source = tuned.files[0].parent / table["strips"]
            table["strips"] = Path(os.path.relpath(source, out.parent)).as_posix()
    if "strips" in document:
        beside = strips_path(tuned, out)
        document["strips"] = beside.name if beside else _strips_array(_named_strips(tuned))
    for name, old in list(document.get("weights", {}).items()):
        weights = [reel.counts().get(tuned.symbols.index(name), 0) for reel in tuned.reels]
        if isinstance(old, list):
            for reel, weight in enumerate(weights):
                old[reel] = weight
        else:
            document["weights"][name] = weights if len(set(weights)) > 1 else weights[0]
    return tomlkit.dumps(document)


def strips_csv(tuned: Machine) -> str:
    """One column for each reel."""
    text = StringIO()
    write_csv(zip_longest(*_named_strips(tuned), fillvalue=""), text)
    return text.getvalue()


def _document(machine: Machine) -> Any:
    source = machine.files[0]
    try:
        return tomlkit.parse(normalise_spaces(decode(read_bytes(source, SLOT_FILE), str(source))))
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(
            msg(
                "Cannot edit {source}: {error}. Write that line more plainly.",
                source=source,
                error=error,
            )
        ) from error


def _inner_tables(document: Any) -> Iterator[Any]:
    free = document.get("free", {})
    yield from (free, *document.get("variants", ()), *free.get("variants", ()))


def _named_strips(machine: Machine) -> list[list[str]]:
    strips = (reel.stops for reel in machine.reels if isinstance(reel, Strip))
    return [[machine.symbols[symbol] for symbol in stops] for stops in strips]


def _strips_array(strips: Sequence[Sequence[str]]) -> Any:
    lines = ["["]
    for stops in ([tomlkit.string(name).as_string() for name in strip] for strip in strips):
        rows = (stops[at : at + _STOPS_IN_A_LINE] for at in range(0, len(stops), _STOPS_IN_A_LINE))
        lines += ["  [", *(f"    {', '.join(row)}," for row in rows), "  ],"]
    return tomlkit.array("\n".join([*lines, "]"]))
