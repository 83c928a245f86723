"""The items of a JSON history, one at a time, as the file may not fit in memory."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from io import TextIOWrapper
from itertools import count, islice
from typing import Any, BinaryIO, TextIO, TypeAlias

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._io.tables import encoding_in
from housemath._questions.audit.numerals import Numeral

Item: TypeAlias = tuple[int, Any]  # With its place in an array, or its line in JSON Lines.

ITEM_LENGTH = Limit(
    "characters in one item of a JSON history", 1_000_000, "Save it as a list of bets."
)
CHUNK = 2**20

_START = re.compile(rb'\s*(?:\[\s*(?:[\[\]{]|$)|\{\s*")')
_DECODER = json.JSONDecoder(parse_float=Numeral, parse_int=Numeral, parse_constant=str)
_SPACE = re.compile(r"\s*")
_CUT_WORD = re.compile(r"[\w.+\\-]*\s*")
_OBJECTS = re.compile(r"\[\s*\{")


def is_json(opened: Callable[[], BinaryIO]) -> bool:
    with opened() as file:
        return bool(_START.match(file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff")))


def read_items(opened: Callable[[], BinaryIO], name: str) -> Iterator[Item]:
    """Those of an array, of the one array of objects in an object, or of JSON Lines."""
    encoding = encoding_in(opened)
    try:
        with TextIOWrapper(opened(), encoding) as file:
            by_lines = _has_lines(file)
            file.seek(0)
            yield from _lines(file) if by_lines else _Document(file, name).items()
    except UnicodeError as error:
        raise InputError(f"{name} is not a text file. Save it as UTF-8.") from error
    except RecursionError:
        raise InputError(f"{name} is nested too deeply to be a bet history.") from None


def _has_lines(file: TextIO) -> bool:
    lines = (line.strip() for line in iter(partial(file.readline, ITEM_LENGTH.most + 1), ""))
    first, second = [*islice(filter(None, lines), 2), "", ""][:2]
    if not (first.startswith("{") and second) or first.endswith("["):
        return False
    return any(isinstance(_parsed(line), dict) for line in (first, second))


def _lines(file: TextIO) -> Iterator[Item]:
    for number, line in enumerate(iter(partial(file.readline, ITEM_LENGTH.most + 1), ""), 1):
        ITEM_LENGTH.check(len(line) - line.endswith("\n"))
        if not line.isspace():
            yield number, _parsed(line)


def _parsed(line: str) -> Any:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None


class _Document:
    """Walks the outer brackets. The `json` module reads each value between them."""

    def __init__(self, file: TextIO, name: str) -> None:
        self._file, self._name = file, name
        self._text, self._at = "", 0
        self._line, self._column = 1, 0  # Where the text in hand begins.

    def items(self) -> Iterator[Item]:
        yield from self._array() if self._peek() == "[" else self._object()
        if self._peek():
            raise self._broken("Extra data", self._at)

    def _array(self) -> Iterator[Item]:
        return ((number, self._value()) for number in self._members("[]"))

    def _object(self) -> Iterator[Item]:
        record, listed = {}, False
        for _ in self._members("{}"):
            key = str(self._value())
            self._take(":")
            if not (self._peek() and _OBJECTS.match(self._text, self._at)):
                record[key] = self._value()
            elif listed:
                raise InputError(f"{self._name} holds several lists. Keep only that of the bets.")
            else:
                listed = True
                yield from self._array()
        if not listed:
            yield 1, record

    def _members(self, brackets: str) -> Iterator[int]:
        """Counts the members, each of which the caller reads."""
        self._take(brackets[0])
        if self._peek() == brackets[1]:
            self._take(brackets[1])
            return
        ends = "," + brackets[1]
        for number in count(1):
            yield number
            if self._take(ends) != ",":
                return

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                if self._is_cut(error.msg, error.pos):
                    ITEM_LENGTH.check(len(self._text) - self._at)
                    if self._read_on():
                        continue
                raise self._broken(error.msg, error.pos) from error
            ITEM_LENGTH.check(end - self._at)
            self._at = end
            return value

    def _take(self, marks: str) -> str:
        if not (mark := self._peek()) or mark not in marks:
            raise self._broken(f"Expecting {' or '.join(map(repr, marks))}", self._at)
        self._at += 1
        return mark

    def _peek(self) -> str:
        """The next mark, with enough in hand after it to hold a whole number."""
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if len(self._text) - self._at > 4096 or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _read_on(self) -> bool:
        if more := self._file.read(CHUNK):
            self._line, self._column = self._place(self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _place(self, at: int) -> tuple[int, int]:
        """The line there, and the characters before it on that line."""
        if lines := self._text.count("\n", 0, at):
            return self._line + lines, at - self._text.rfind("\n", 0, at) - 1
        return self._line, self._column + at

    def _is_cut(self, cause: str, at: int) -> bool:
        return cause.startswith("Unterminated") or bool(_CUT_WORD.fullmatch(self._text, at))

    def _broken(self, cause: str, at: int) -> InputError:
        if self._is_cut(cause, at):
            line, column = self._place(len(self._text.rstrip()))
            return InputError(
                f"{self._name} is cut off: it ends at line {line}, column {column}, in the middle "
                "of its JSON. Download it again."
            )
        line, column = self._place(at)
        return InputError(
            f"{self._name} is not valid JSON at line {line}, column {column + 1} ({cause}). "
            "Download it again."
        )
