"""Rows of a delimited text file. The `csv` module alone would let a stray quote swallow the rest.

A chunk of regular lines is split into columns at once. Any other is read line by line.
"""

import csv
import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from io import StringIO, TextIOWrapper
from itertools import chain, repeat

from housemath._core.errors import InputError
from housemath._core.files import encoding_of
from housemath._core.limits import Limit
from housemath._core.messages import msg
from housemath._core.spreadsheet import unescape_formula
from housemath._io.tables.rows import Layout, OpenFile, TableBatch, TableRow

LINE_LENGTH = Limit(msg("characters in a table's line"), 100_000, msg("Is the file a table?"))
LINES_IN_A_ROW = Limit(msg("lines in a table's row"), 200)
CHUNK_SIZE = 800_000  # Characters that are read at a time.

# The tab comes first and wins ties, so that a lone column keeps its decimal commas.
_SEPARATORS = "\t;,|"
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?\W*', re.IGNORECASE)
_OPEN_QUOTE = msg(
    'A quotation mark (") opens a cell and none closes it within {most} lines. Close it '
    "or remove it.",
    most=LINES_IN_A_ROW.most,
)
_BAD_BYTES = msg("Some of its bytes are not text. Type the row again, or export the file again.")


def text_layouts(open_file: OpenFile, name: str) -> list[Layout]:
    """A layout for each usual separator, or for the one that Excel's `sep=` line declares."""
    encoding = encoding_in(open_file)

    def blocks(size: int) -> Generator[str]:
        """Whole lines, of about that many characters in all."""
        with TextIOWrapper(open_file(), encoding, errors="replace", newline="") as file:
            yield from iter(lambda: file.read(size) + file.readline(LINE_LENGTH.most + 2), "")

    first = next(blocks(0), "")
    if "\0" in first:
        raise InputError(
            msg("{name} is not a text file or a workbook. Save it as CSV (UTF-8).", name=name)
        )
    declared = _SEP_LINE.fullmatch(first)

    def layout(separator: str) -> Layout:
        def reader(size: int) -> _DelimitedReader:
            return _DelimitedReader(blocks(size), separator, skip_first=bool(declared))

        return Layout(
            separator,
            None,
            lambda: reader(2**14).rows(),
            lambda row: reader(CHUNK_SIZE).chunks(row),
        )

    return list(map(layout, declared[1] if declared else _SEPARATORS))


def encoding_in(open_file: OpenFile) -> str:
    """The encoding, judged from the first megabyte that is not ASCII: the file may be huge."""
    with open_file() as file:
        for block in iter(lambda: file.read(2**20), b""):
            if not block.isascii():
                return encoding_of(block + file.readline(2**20))  # No character is cut in two.
    return "utf-8"


class _DelimitedReader:
    def __init__(self, blocks: Iterator[str], separator: str, *, skip_first: bool) -> None:
        self._blocks, self._separator, self._line = blocks, separator, int(skip_first)
        self._queue: deque[str] = deque()  # Lines that were read but not yet parsed.
        if skip_first and self._enqueue(next(blocks, "")):
            self._queue.popleft()

    def rows(self, last: float = float("inf")) -> Generator[TableRow]:
        """The rows that start on or before line `last`."""
        queue = self._queue
        while self._line < last and (queue or self._enqueue(self._next_block())):
            line = queue.popleft()
            self._line += 1
            start, problem = self._line, ""
            if '"' not in line:
                cells = line.rstrip("\r\n").split(self._separator)
            else:
                cells, extra, problem = self._parse_quoted(line)
                self._line += extra
                line += "".join(queue.popleft() for _ in range(extra)) if extra else ""
            if "'" in line:
                cells = list(map(unescape_formula, cells))
            if _is_damaged(line):
                problem = _BAD_BYTES
            if cells[0].strip() or "".join(cells).strip():
                yield TableRow(start, cells, problem)

    def chunks(self, header: TableRow) -> Iterator[TableBatch | list[TableRow]]:
        yield list(self.rows(header.line))
        while text := "".join(self._queue) or self._next_block():
            self._queue.clear()
            if columns := _split_columns(text, self._separator, header.cells):
                first, self._line = self._line + 1, self._line + len(columns[0])
                yield TableBatch(range(first, self._line + 1), columns)
            else:
                self._queue.extend(_lines(text))
                yield list(self.rows(self._line + len(self._queue)))

    def _next_block(self) -> str:
        """The next block with any text. Skipping empty lines one by one would be too slow."""
        while (text := next(self._blocks, "")) and not text.strip("\r\n"):
            self._line += len(text) - text.count("\r\n")
        return text

    def _enqueue(self, text: str) -> bool:
        self._queue.extend(_lines(text))
        return bool(text)

    def _parse_quoted(self, line: str) -> tuple[list[str], int, str]:
        """A row with quotes: its cells, how many more lines it takes, and its problem.

        The later lines stay in the queue, so that a stray quote costs one row and no more.
        """

        def following() -> Iterator[str]:
            yield line
            for index in range(LINES_IN_A_ROW.most - 1):
                if index < len(self._queue) or self._enqueue(next(self._blocks, "")):
                    yield self._queue[index]

        # A quoted cell may follow a space, as in: 1, "a, b"
        plain = next(csv.reader([line.rstrip("\r\n")], delimiter=self._separator))
        padded = f'{self._separator} "' in line and any(cell[:2] == ' "' for cell in plain)
        reader = csv.reader(
            following(), delimiter=self._separator, strict=True, skipinitialspace=padded
        )
        try:
            return next(reader), reader.line_num - 1, ""
        except csv.Error:
            return plain, 0, _OPEN_QUOTE if line.count('"') % 2 else ""


def _is_damaged(text: str) -> bool:
    return "\ufffd" in text or "\0" in text


def _lines(text: str) -> list[str]:
    lines = StringIO(text, newline="").readlines()
    if max(map(len, lines), default=0) > LINE_LENGTH.most:
        LINE_LENGTH.check(max(len(line.rstrip("\r\n")) for line in lines))
    return lines


def _split_columns(text: str, separator: str, header: list[str]) -> Sequence[Sequence[str]]:
    """The fast path: the text's columns, or () unless each line is a row of the header's width."""
    end, width = "\r\n" if "\r" in text else "\n", len(header)
    lines = text.removesuffix(end).split(end)
    text = separator.join(lines)
    if "\r" in text or "\n" in text or _is_damaged(text) or max(map(len, lines)) > LINE_LENGTH.most:
        return ()
    if '"' in text:
        try:
            rows = list(csv.reader(lines, delimiter=separator, strict=True))
        except csv.Error:
            return ()
        if len(rows) != len(lines) or set(map(len, rows)) != {width}:
            return ()
        cells = list(chain.from_iterable(rows))
    elif set(map(str.count, lines, repeat(separator))) == {width - 1}:
        cells = text.split(separator)
    else:
        return ()
    columns = [cells[at::width] for at in range(width)]
    if "'" in text:
        columns = [
            list(map(unescape_formula, col)) if "'" in "".join(col) else col for col in columns
        ]
    repeats_header = all(name in column for name, column in zip(header, columns, strict=True))
    has_no_blank_row = any(all(map(str.strip, column)) for column in columns)
    return columns if has_no_blank_row and not repeats_header else ()
