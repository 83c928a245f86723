"""Writing new reels into a copy of a slot file. Its comments, order and pays stay as they were."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from housemath._core.errors import InputError
from housemath._core.files import decode, read_bytes
from housemath._core.messages import msg
from housemath._games.slots.machine import Machine, Reels, Strip
from housemath._games.slots.slot_file import SLOT_FILE
from housemath._io.toml import normalise_spaces

_STOPS_IN_A_LINE = 8


def tuned_file_text(tuned: Machine) -> str:
    """Strips from another file are written out, so that the new file stands alone."""
    source = tuned.files[0]
    text = decode(read_bytes(source, SLOT_FILE), str(source))
    try:
        document: Any = tomlkit.parse(normalise_spaces(text))
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(
            msg(
                "Cannot edit {source}: {error}. Write that line more plainly.",
                source=source,
                error=error,
            )
        ) from error
    if "strips" in document:
        document["strips"] = _strips(tuned.base, tuned.symbols)
    for name, old in list(document.get("weights", {}).items()):
        weights = [reel.counts().get(tuned.symbols.index(name), 0) for reel in tuned.base]
        if isinstance(old, list):
            for reel, weight in enumerate(weights):
                old[reel] = weight
        else:
            document["weights"][name] = weights[0]
    if isinstance(document.get("free", {}).get("strips"), str):
        document["free"]["strips"] = _strips(tuned.free, tuned.symbols)
    return tomlkit.dumps(document)


def _strips(reels: Reels, names: Sequence[str]) -> Any:
    quoted, lines = [tomlkit.string(name).as_string() for name in names], ["["]
    for stops in (reel.stops for reel in reels if isinstance(reel, Strip)):
        rows = (stops[at : at + _STOPS_IN_A_LINE] for at in range(0, len(stops), _STOPS_IN_A_LINE))
        lines += ["  [", *(f"    {', '.join(quoted[s] for s in row)}," for row in rows), "  ],"]
    return tomlkit.array("\n".join([*lines, "]"]))
