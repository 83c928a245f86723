"""A view as text, laid out by Rich."""

import re
import textwrap
from collections.abc import Iterable
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from housemath._core.encoding import degraded
from housemath._core.messages import Message, translate
from housemath._core.view import Block, Cell, Heading, Table, Tinted, Verbatim

_PARAGRAPH_WIDTH = 88
# Control characters and direction overrides in a user's text could rewrite the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def to_text(
    blocks: Iterable[Block], *, width: int = 200, colour: bool = False, encoding: str = "utf-8"
) -> str:
    """The text has only characters that the encoding can hold."""
    output = StringIO()
    console = Console(
        file=output,
        width=width,
        force_terminal=colour,
        force_jupyter=False,
        color_system="auto" if colour else None,
    )
    for block in blocks:
        console.print(_renderable(block, width, encoding), soft_wrap=not isinstance(block, Table))
        console.print()
    text = degraded(output.getvalue(), encoding)  # For the rules that Rich has drawn.
    return "\n".join(line.rstrip() for line in text.rstrip().split("\n"))


def escape_controls(text: str) -> str:
    """Text as it is printed: translated, with its control characters written out as escapes."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], translate(text))


def _renderable(block: Block, width: int, encoding: str) -> RenderableType:
    if isinstance(block, str):
        line_width = min(width, _PARAGRAPH_WIDTH)
        return Text(
            textwrap.fill(
                _printable(block, encoding),
                line_width,
                break_long_words=False,
                break_on_hyphens=False,
            )
        )
    if isinstance(block, Heading | Verbatim):
        style = "bold" if isinstance(block, Heading) else ""
        return Text(_printable(block.text, encoding), style=style)
    table = RichTable(
        box=box.SIMPLE_HEAD, show_header=bool(block.header), show_edge=False, pad_edge=False
    )
    for column in range(max(map(len, [block.header, *block.rows]))):
        title = _cell(block.header[column] if block.header else "", encoding)
        table.add_column(title, justify="left" if block.left(column) else "right", overflow="fold")
    for row in block.rows:
        table.add_row(*(_cell(cell, encoding) for cell in row))
    return table


def _cell(cell: Cell, encoding: str) -> Text:
    if isinstance(cell, Tinted):
        return Text(_printable(cell.text, encoding), style=f"#000000 on {cell.colour}")
    return Text(_printable(cell, encoding))


def _printable(text: str, encoding: str) -> str:
    """Text that is not a message may be a seed, whose letters must not pass for others."""
    return degraded(escape_controls(text), encoding, drop_accents=isinstance(text, Message))
