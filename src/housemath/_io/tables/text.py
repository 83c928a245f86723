"""Rows of a text file, a line or a stretch of lines at a time."""

import csv
import re
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from io import StringIO, TextIOWrapper
from itertools import chain, repeat
from typing import BinaryIO

from housemath._core.errors import InputError
from housemath._core.files import encoding_of
from housemath._core.limits import Limit
from housemath._core.spreadsheet import unguard
from housemath._io.tables.rows import Batch, Layout, Row

LINE_LENGTH = Limit("characters in a table's line", 100_000, "Is the file a table?")
LINES_IN_A_ROW = Limit("lines in a table's row", 200)
STRETCH = 800_000  # Characters that are read at a time.

# The tab comes first and wins ties, so that a lone column keeps its decimal commas.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?\W*', re.IGNORECASE)
_OPEN_QUOTE = (
    f'A quotation mark (") opens a cell and none closes it within {LINES_IN_A_ROW.most} lines. '
    "Close it or remove it."
)
_BAD_BYTES = "Some of its bytes are not text. Type the row again, or export the file again."


def text_layouts(opened: Callable[[], BinaryIO], name: str) -> list[Layout]:
    """A layout for each usual separator, or for the one that Excel's `sep=` line declares."""
    encoding = encoding_in(opened)

    def blocks(size: int) -> Generator[str]:
        """Whole lines, of about that many characters in all."""
        with TextIOWrapper(opened(), encoding, errors="replace", newline="") as file:
            yield from iter(lambda: file.read(size) + file.readline(LINE_LENGTH.most + 2), "")

    first = next(blocks(0), "")
    if "\0" in first:
        raise InputError(f"{name} is not a text file or a workbook. Save it as CSV (UTF-8).")
    declared = _DECLARED.fullmatch(first)

    def layout(separator: str) -> Layout:
        def reader(size: int) -> _Reader:
            return _Reader(blocks(size), separator, skip=bool(declared))

        return Layout(
            separator, None, lambda: reader(2**14).rows(), lambda it: reader(STRETCH).stretches(it)
        )

    return list(map(layout, declared[1] if declared else _SEPARATORS))


def encoding_in(opened: Callable[[], BinaryIO]) -> str:
    """The encoding of the first stretch beyond ASCII, as the file may not fit in memory."""
    with opened() as file:
        blocks = iter(lambda: file.read(2**20) + file.readline(2**20), b"")
        sample = next((block for block in blocks if not block.isascii()), None)
    return "utf-8" if sample is None else encoding_of(sample)


class _Reader:
    def __init__(self, blocks: Iterator[str], separator: str, *, skip: bool) -> None:
        self._blocks, self._separator, self._number = blocks, separator, int(skip)
        self._ahead: deque[str] = deque()  # Lines that were read, and not yet taken.
        if skip and self._read_on(next(blocks, "")):
            self._ahead.popleft()

    def rows(self, last: float = float("inf")) -> Generator[Row]:
        """The rows that start by the `last` line."""
        ahead = self._ahead
        while self._number < last and (ahead or self._read_on(self._filled())):
            line = ahead.popleft()
            self._number += 1
            start, problem = self._number, ""
            if '"' not in line:
                cells = line.rstrip("\r\n").split(self._separator)
            else:
                cells, taken, problem = self._quoted(line)
                self._number += taken
                line += "".join(ahead.popleft() for _ in range(taken)) if taken else ""
            if "'" in line:
                cells = list(map(unguard, cells))
            if _is_damaged(line):
                problem = _BAD_BYTES
            if cells[0].strip() or "".join(cells).strip():
                yield Row(start, cells, problem)

    def stretches(self, header: Row) -> Iterator[Batch | list[Row]]:
        yield list(self.rows(header.line))
        while text := "".join(self._ahead) or self._filled():
            self._ahead.clear()
            if columns := _plain_columns(text, self._separator, header.cells):
                first, self._number = self._number + 1, self._number + len(columns[0])
                yield Batch(range(first, self._number + 1), columns)
            else:
                self._ahead.extend(_lines(text))
                yield list(self.rows(self._number + len(self._ahead)))

    def _filled(self) -> str:
        """The next block that is not all empty lines, which are too slow to pass one by one."""
        while (text := next(self._blocks, "")) and not text.strip("\r\n"):
            self._number += len(text) - text.count("\r\n")
        return text

    def _read_on(self, text: str) -> bool:
        self._ahead.extend(_lines(text))
        return bool(text)

    def _quoted(self, line: str) -> tuple[list[str], int, str]:
        """A row with quotes: its cells, how many more lines it takes, and its problem.

        Lines that were looked at stay ahead, so that a stray quote costs one row and no more.
        """
        ahead = self._ahead

        def following() -> Iterator[str]:
            yield line
            for index in range(LINES_IN_A_ROW.most - 1):
                if index < len(ahead) or self._read_on(next(self._blocks, "")):
                    yield ahead[index]

        reader = csv.reader(following(), delimiter=self._separator, strict=True)
        try:
            return next(reader), reader.line_num - 1, ""
        except csv.Error:
            cells = next(csv.reader([line.rstrip("\r\n")], delimiter=self._separator))
            return cells, 0, _OPEN_QUOTE if line.count('"') % 2 else ""


def _is_damaged(text: str) -> bool:
    return "\ufffd" in text or "\0" in text


def _lines(text: str) -> list[str]:
    lines = StringIO(text, newline="").readlines()
    if max(map(len, lines), default=0) > LINE_LENGTH.most:
        LINE_LENGTH.check(max(len(line.rstrip("\r\n")) for line in lines))
    return lines


def _plain_columns(text: str, separator: str, header: list[str]) -> Sequence[Sequence[str]]:
    """The columns of lines that are each a whole row as wide as the header. Otherwise none."""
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
        columns = [list(map(unguard, it)) if "'" in "".join(it) else it for it in columns]
    repeats_header = all(name in column for name, column in zip(header, columns, strict=True))
    filled = any(all(map(str.strip, column)) for column in columns)
    return columns if filled and not repeats_header else ()
