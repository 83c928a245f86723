"""A view as text, laid out by Rich."""

import re
import textwrap
from collections.abc import Iterable
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from housemath._core.messages import translate
from housemath._core.view import Block, Cell, Heading, Table, Tinted, Verbatim

_PARAGRAPH_WIDTH = 88
# Control characters and direction overrides in a user's text could rewrite the screen.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def to_text(blocks: Iterable[Block], *, width: int = 200, colour: bool = False) -> str:
    output = StringIO()
    console = Console(
        file=output,
        width=width,
        force_terminal=colour,
        force_jupyter=False,
        color_system="auto" if colour else None,
    )
    for block in blocks:
        console.print(_renderable(block, width), soft_wrap=not isinstance(block, Table))
        console.print()
    return "\n".join(line.rstrip() for line in output.getvalue().rstrip().split("\n"))


def escape_controls(text: str) -> str:
    """Text as it is printed: translated, with its control characters written out as escapes."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], translate(text))


def _renderable(block: Block, width: int) -> RenderableType:
    if isinstance(block, str):
        line_width = min(width, _PARAGRAPH_WIDTH)
        return Text(
            textwrap.fill(
                escape_controls(block), line_width, break_long_words=False, break_on_hyphens=False
            )
        )
    if isinstance(block, Heading | Verbatim):
        return Text(escape_controls(block.text), style="bold" if isinstance(block, Heading) else "")
    table = RichTable(
        box=box.SIMPLE_HEAD, show_header=bool(block.header), show_edge=False, pad_edge=False
    )
    for column in range(max(map(len, [block.header, *block.rows]))):
        title = _cell(block.header[column] if block.header else "")
        table.add_column(title, justify="left" if block.left(column) else "right", overflow="fold")
    for row in block.rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(cell: Cell) -> Text:
    if isinstance(cell, Tinted):
        return Text(escape_controls(cell.text), style=f"#000000 on {cell.colour}")
    return Text(escape_controls(cell))
