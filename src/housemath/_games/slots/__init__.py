"""Slots: the file, the one rule that plays any of them, and the house's three machines."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from housemath._games.sites.house import EVIDENCE
from housemath._games.slots.game import slot_game

if TYPE_CHECKING:
    from housemath._games.slots.machine import Machine

# Stored rounds replay through these machines, so their files' reels and pays never change.
_ABOUT = {
    "orchard": "A slot of 9 cells and 5 lines, where a wild doubles the win.",
    "tidepool": "A calm slot of 15 cells and 20 lines, with many small wins.",
    "comet": "A volatile slot of 15 cells and 243 ways, with free spins that pay triple.",
}


def _built_in(name: str) -> "Machine":
    # Read on first use: every verify imports this module, whatever its game.
    from housemath._games.slots.slot_file import machine_from
    from housemath._io.toml import parse_toml

    path = Path(__file__).parent / "machines" / f"{name}.toml"
    return machine_from(parse_toml(path.read_text(encoding="utf-8"), name), path)


GAMES = tuple(
    slot_game(f"slots/{name}", partial(_built_in, name), about, EVIDENCE)
    for name, about in _ABOUT.items()
)
