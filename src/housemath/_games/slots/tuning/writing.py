"""The designer's own file with new reels: its comments, order and pays stay as they were."""

from collections.abc import Sequence
from typing import Any

import tomlkit

from housemath._core.errors import InputError
from housemath._core.files import decode, read_bytes
from housemath._games.slots.machine import Machine, Reels, Strip
from housemath._games.slots.slot_file import SLOT_FILE
from housemath._io.toml import plain_spaces

_STOPS_IN_A_LINE = 8


def rewritten(tuned: Machine) -> str:
    """Strips from another file are written out, so that the new file stands alone."""
    source = tuned.files[0]
    text = decode(read_bytes(source, SLOT_FILE), str(source))
    try:
        page: Any = tomlkit.parse(plain_spaces(text))
    except tomlkit.exceptions.TOMLKitError as error:
        raise InputError(f"Cannot edit {source}: {error}. Write that line more plainly.") from error
    if "strips" in page:
        page["strips"] = _strips(tuned.base, tuned.symbols)
    for name, old in list(page.get("weights", {}).items()):
        weights = [reel.counts().get(tuned.symbols.index(name), 0) for reel in tuned.base]
        if isinstance(old, list):
            for reel, weight in enumerate(weights):
                old[reel] = weight
        else:
            page["weights"][name] = weights[0]
    if isinstance(page.get("free", {}).get("strips"), str):
        page["free"]["strips"] = _strips(tuned.free, tuned.symbols)
    return tomlkit.dumps(page)


def _strips(reels: Reels, names: Sequence[str]) -> Any:
    spelt, lines = [tomlkit.string(name).as_string() for name in names], ["["]
    for stops in (reel.stops for reel in reels if isinstance(reel, Strip)):
        rows = (stops[at : at + _STOPS_IN_A_LINE] for at in range(0, len(stops), _STOPS_IN_A_LINE))
        lines += ["  [", *(f"    {', '.join(spelt[s] for s in row)}," for row in rows), "  ],"]
    return tomlkit.array("\n".join([*lines, "]"]))
