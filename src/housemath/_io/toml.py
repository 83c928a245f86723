"""Reading users' TOML files."""

import re
import tomllib
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from housemath._core.errors import EnglishAside, InputError
from housemath._core.files import decode, read_bytes
from housemath._core.limits import Limit
from housemath._core.messages import joined, msg

TOML_NESTING = Limit(
    msg("levels of nesting in a TOML file"), 32, msg("Use flatter keys and lists.")
)

_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){64}""")
_POSITION = re.compile(r"(.*) \(at line (\d+), column (\d+)\)", re.DOTALL)


def read_toml(path: Path, limit: Limit) -> dict[str, Any]:
    """A file's table, with floats as `Decimal` so that 0.1 stays exact. `limit` counts bytes."""
    return parse_toml(decode(read_bytes(path, limit), str(path)), str(path))


def parse_toml(text: str, name: str) -> dict[str, Any]:
    """The same for text. `name` is for messages.

    >>> parse_toml("rate = 0.1", "my.toml")
    {'rate': Decimal('0.1')}
    """
    text = normalise_spaces(text)
    too_deep = msg(
        "{name} nests past the limit of {most} levels. {remedy}",
        name=name,
        most=TOML_NESTING.most,
        remedy=TOML_NESTING.remedy,
    )
    # Checked first: tomllib's time grows with the square of a dotted key's length.
    if _LONG_KEY.search(text):
        raise InputError(too_deep)
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            msg(
                "{name} is not valid TOML{detail}. Write each key once, as key = value, "
                'with text such as "5%" in straight quotes.',
                name=name,
                detail=_syntax_detail(str(error)),
            )
        ) from error
    except RecursionError as error:
        raise InputError(too_deep) from error
    except (ValueError, InvalidOperation) as error:
        raise InputError(
            msg("{name} holds a number too long to read. Shorten it.", name=name)
        ) from error
    if _depth(table) > TOML_NESTING.most:
        raise InputError(too_deep)
    return table


def _syntax_detail(error: str) -> str:
    """tomllib's explanation, of which only the position can be translated."""
    if match := _POSITION.fullmatch(error):
        cause, line, column = match.groups()
        position = msg("(at line {line}, column {column})", line=line, column=column)
        return joined([EnglishAside(f": {cause[:200]}"), " ", position], "")
    return EnglishAside(f": {error[:200]}")


def normalise_spaces(text: str) -> str:
    """Normalise line ends and spaces, as text pasted from a web page has no-break spaces."""
    return re.sub(r"[^\S\n\t]", " ", text.replace("\r\n", "\n").replace("\r", "\n"))


def _depth(table: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [table]
    while level:
        depth += 1
        items = (node.values() if isinstance(node, dict) else node for node in level)
        level = [item for group in items for item in group if isinstance(item, dict | list)]
    return depth
