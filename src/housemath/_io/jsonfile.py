"""The items of a JSON history, one at a time, as the file may not fit in memory.

ijson does not serve: it respells numbers, names no line in an error and stops at a damaged line.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import TextIOWrapper
from itertools import count, islice
from typing import Any, TextIO, TypeAlias

from housemath._core.errors import EnglishAside, InputError
from housemath._core.limits import Limit
from housemath._core.messages import Message, joined, joined_with_or, msg
from housemath._io.tables.rows import OpenFile
from housemath._io.tables.text import encoding_in


class Numeral(str):
    """A number of a JSON file, as it was written."""

    __slots__ = ()


Item: TypeAlias = tuple[int, Any]  # A value after its position in the array, or its line number.
Items: TypeAlias = tuple[Sequence[int], Sequence[Any]]  # Those numbers, and their values.
Decode: TypeAlias = Callable[[str], Sequence[Any]]

ITEM_LENGTH = Limit(
    msg("characters in one item of a JSON history"), 1_000_000, msg("Save it as a list of bets.")
)
CHUNK = 2**16  # Characters that are read at a time. Their items fit in the processor's cache.

_JSON_START = re.compile(rb'\s*(?:\[\s*(?:[\[\]{]|$)|\{\s*")')
_DECODER = json.JSONDecoder(parse_float=Numeral, parse_int=Numeral, parse_constant=str)
_LINES_IN_CHUNK = 200
_FIRST_KEY = re.compile(r'\{\s*"\w+"')
_SPACES = re.compile(r"\s*")
_CUT_TOKEN = re.compile(r"[\w.+\\-]*\s*")
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")


def is_json(open_file: OpenFile) -> bool:
    with open_file() as file:  # Byte-order marks and the zero bytes of UTF-16 are dropped.
        return bool(_JSON_START.match(file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff")))


def read_items(open_file: OpenFile, name: str, *, every_list: bool = False) -> Iterator[Item]:
    """The items of an array, of the one array of objects in an object, or of JSON Lines.

    With `every_list`, an object may have several such arrays, which are read in turn.
    """
    with _opened(open_file, name) as (file, is_lines):
        if is_lines:
            yield from ((number, _parse_or_none(line)) for number, line in _lines(file))
        else:
            parser = _StreamingParser(file, name)
            yield from parser.items(parser.values, every_list=every_list)


def read_decoded(open_file: OpenFile, name: str, decode: Decode) -> Iterator[Items]:
    """The items of every list, many at a time, which is several times as fast.

    `decode` takes the text of a JSON array. An item on which it raises `ValueError` is None.
    """
    with _opened(open_file, name) as (file, is_lines):
        if is_lines:
            lines = _lines(file)
            while chunk := list(islice(lines, _LINES_IN_CHUNK)):
                yield [n for n, _ in chunk], [_decode_one(decode, line) for _, line in chunk]
        else:
            parser = _StreamingParser(file, name)
            yield from parser.items(partial(parser.decoded, decode), every_list=True)


def _decode_one(decode: Decode, text: str) -> Any:
    with suppress(ValueError, RecursionError):
        (item,) = decode(f"[{text}]")
        return item
    return None


@contextmanager
def _opened(open_file: OpenFile, name: str) -> Iterator[tuple[TextIO, bool]]:
    """The file as text, and whether it is JSON Lines."""
    encoding = encoding_in(open_file)
    try:
        with TextIOWrapper(open_file(), encoding) as file:
            is_lines = _is_json_lines(file)
            file.seek(0)
            yield file, is_lines
    except UnicodeError as error:
        raise InputError(msg("{name} is not a text file. Save it as UTF-8.", name=name)) from error
    except RecursionError:
        raise InputError(
            msg("{name} is nested too deeply to be a bet history.", name=name)
        ) from None


def _is_json_lines(file: TextIO) -> bool:
    lines = filter(None, map(str.strip, iter(partial(file.readline, ITEM_LENGTH.most + 1), "")))
    first, second = next(lines, ""), next(lines, "")
    if not (first.startswith("{") and second) or first.endswith("["):
        return False
    return any(isinstance(_parse_or_none(line), dict) for line in (first, second))


def _lines(file: TextIO) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(iter(partial(file.readline, ITEM_LENGTH.most + 1), ""), 1):
        ITEM_LENGTH.check(len(line) - line.endswith("\n"))
        if not line.isspace():
            yield number, line


def _parse_or_none(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None


class _StreamingParser:
    """Parses the outer brackets and commas, and leaves each value between them to `json`."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._buffer, self._offset = "", 0
        self._start = 0  # Of the last value that was read.
        self._line, self._column = 1, 0  # Where the buffer begins in the file.

    def items(self, read_array: Callable[[], Iterator[Any]], *, every_list: bool) -> Iterator[Any]:
        """What `read_array` gives for each list of items in the file."""
        if self._peek() == "[":
            yield from read_array()
        else:
            yield from self._object(read_array, every_list)
        if self._peek():
            raise self._syntax_error(msg("Extra data"), self._offset)

    def values(self) -> Iterator[Item]:
        return ((number, self._value()) for number in self._members("[", "]"))

    def decoded(self, decode: Decode) -> Iterator[Items]:
        done = one_by_one = 0  # After a chunk fails, so many items are decoded singly.
        for _ in self._members("[", "]"):
            if one_by_one or not (items := self._decode_many(decode)):
                one_by_one = (one_by_one or 100) - 1
                items = [_decode_one(decode, self._value_text())]
            yield range(done + 1, done + len(items) + 1), items
            done += len(items)

    def _decode_many(self, decode: Decode) -> Sequence[Any]:
        """Speculative parsing: guess where the buffer's last item begins, and decode up to there.

        A wrong guess leaves a bracket or a string open, which `decode` refuses.
        """
        if len(self._buffer) - self._offset < CHUNK // 2:
            self._refill()
        if not (self._peek() and (key := _FIRST_KEY.match(self._buffer, self._offset))):
            return ()
        end = len(self._buffer)
        for _ in range(50):  # An object inside an item may begin with the same key.
            end = self._buffer.rfind(key[0], self._offset + 1, end)
            before = self._buffer[max(end - 200, 0) : max(end, 0)].rstrip()
            if before.endswith(",") and before[:-1].rstrip().endswith("}"):
                comma = self._buffer.rindex(",", 0, end)
                with suppress(ValueError, RecursionError):
                    items = decode(f"[{self._buffer[self._offset : comma]}]")
                    self._offset = comma
                    return items
                break
            if end < 0:
                break
        return ()

    def _value_text(self) -> str:
        self._value()
        return self._buffer[self._start : self._offset]

    def _object(self, read_array: Callable[[], Iterator[Any]], every_list: bool) -> Iterator[Any]:
        record, has_array = {}, False
        for _ in self._members("{", "}"):
            key = str(self._value())
            self._expect(":")
            if not (self._peek() and _ARRAY_OF_OBJECTS.match(self._buffer, self._offset)):
                record[key] = self._value()
            elif has_array and not every_list:
                raise InputError(
                    msg("{name} holds several lists. Keep only that of the bets.", name=self._name)
                )
            else:
                has_array = True
                yield from read_array()
        if not (has_array or every_list):
            yield 1, record

    def _members(self, opening: str, closing: str) -> Iterator[int]:
        """Yields 1, 2, 3... at the start of each member, which the caller then reads."""
        self._expect(opening)
        if self._peek() == closing:
            self._expect(closing)
            return
        for number in count(1):
            yield number
            if self._expect("," + closing) == closing:
                return

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._offset)
            except json.JSONDecodeError as error:
                if self._ran_out(error.msg, error.pos):
                    ITEM_LENGTH.check(len(self._buffer) - self._offset)
                    if self._refill():
                        continue
                raise self._syntax_error(error.msg, error.pos) from error
            ITEM_LENGTH.check(end - self._offset)
            self._start, self._offset = self._offset, end
            return value

    def _expect(self, allowed: str) -> str:
        if not (character := self._peek()) or character not in allowed:
            raise self._syntax_error(
                msg("Expecting {characters}", characters=joined_with_or(map(repr, allowed))),
                self._offset,
            )
        self._offset += 1
        return character

    def _peek(self) -> str:
        """The next character but spaces, with enough buffered after it to hold a whole number."""
        while True:
            self._offset = _SPACES.match(self._buffer, self._offset).end()  # type: ignore[union-attr]
            if len(self._buffer) - self._offset > 4096 or not self._refill():
                return self._buffer[self._offset : self._offset + 1]

    def _refill(self) -> bool:
        if chunk := self._file.read(CHUNK):
            self._line, self._column = self._line_and_column(self._offset)
            self._buffer, self._offset = self._buffer[self._offset :] + chunk, 0
        return bool(chunk)

    def _line_and_column(self, offset: int) -> tuple[int, int]:
        if (last := self._buffer.rfind("\n", 0, offset)) >= 0:
            return self._line + self._buffer.count("\n", 0, offset), offset - last - 1
        return self._line, self._column + offset

    def _ran_out(self, why: str, offset: int) -> bool:
        """Whether an error only means that the buffer ended too soon."""
        return why.startswith("Unterminated") or bool(_CUT_TOKEN.fullmatch(self._buffer, offset))

    def _syntax_error(self, why: str, offset: int) -> InputError:
        if self._ran_out(why, offset):
            line, column = self._line_and_column(len(self._buffer.rstrip()))
            return InputError(
                msg(
                    "{name} is cut off: it ends at line {line}, column {column}, in the middle of "
                    "its JSON. Download it again.",
                    name=self._name,
                    line=line,
                    column=column,
                )
            )
        line, column = self._line_and_column(offset)
        return InputError(
            msg(
                "{name} is not valid JSON at line {line}, column {column}{detail}. Download it "
                "again.",
                name=self._name,
                line=line,
                column=column + 1,
                detail=joined([" (", why, ")"], "")
                if isinstance(why, Message)
                else EnglishAside(f" ({why})"),
            )
        )
