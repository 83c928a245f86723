"""Arguments that several commands share. Numbers arrive as text, and the library reads them."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._core.errors import InputError, quoted

GameName = Annotated[
    str, Parameter(help="A name from `housemath games`, a slot file (.toml) or your own (.py).")
]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", metavar="KEY=VALUE", help="Change a rule of the game. Repeatable."),
]


def path_or_name(text: str) -> str | Path:
    """The library loads a file only from a `Path`. Here, the ending says that one is meant."""
    endings = (".py", ".toml", ".csv", ".tsv", ".txt", ".xlsx")
    return Path(text) if text.lower().endswith(endings) else text


def pairs(texts: list[str] | None, option: str = "--set") -> dict[str, str]:
    """The KEY=VALUE pairs of a repeatable option."""
    found: dict[str, str] = {}
    for text in texts or ():
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} {quoted(text)} has no value. Write {option} KEY=VALUE.")
        if found.setdefault(key.strip(), value) != value:
            raise InputError(f"{option} gives {quoted(key)} two values. Keep one.")
    return found


def settings_of(texts: list[str] | None, option: str = "--set") -> dict[str, str | Path]:
    return {key: path_or_name(value) for key, value in pairs(texts, option).items()}
