"""Helpers for working on a batch of rows a column at a time. A mask has a boolean for each row."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import Any, NamedTuple

import numpy as np

_NONE = np.array(None)


class Encoded(NamedTuple):
    """A dictionary-encoded column: its distinct values, and each row's index into them."""

    values: list[Any]
    codes: Any

    def at(self, row: int) -> Any:
        return self.values[self.codes[row]]

    def each(self, function: Callable[[Any], Any] = lambda value: value) -> Any:
        """For every row, a function of its value, which is called once for each distinct one."""
        return objects(map(function, self.values))[self.codes]

    def where(self, test: Callable[[Any], object]) -> Any:
        return np.fromiter(map(bool, map(test, self.values)), bool)[self.codes]

    def groups(self, mask: Any) -> Iterator[tuple[Any, Any]]:
        """Each value that a row in the mask has, with the indices of those rows."""
        rows = np.flatnonzero(mask)
        narrow = self.codes[rows].astype(np.min_scalar_type(len(self.values)))  # For a radix sort.
        rows = rows[np.argsort(narrow, kind="stable")]
        starts = np.flatnonzero(np.diff(self.codes[rows], prepend=-1))
        values = map(self.values.__getitem__, self.codes[rows[starts]].tolist())
        return zip(values, np.split(rows, starts)[1:], strict=True)


def encode(read: Callable[..., Any], *columns: Sequence[Any]) -> Encoded:
    """`read` of each distinct row of some columns."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    size = len(columns[0])
    # Constant columns are left out of the keys, which often spares building a tuple for each row.
    varied = [col for col in columns if size and (col[0] != col[-1] or col.count(col[0]) < size)]
    keys = varied[0] if len(varied) == 1 else zip(*varied, strict=True) if varied else [0] * size
    codes = np.fromiter(map(code_of.__getitem__, keys), np.intp, size)
    # Codes are handed out in order, so each one's first row is where the highest so far rises.
    first_rows = indices(np.diff(np.maximum.accumulate(codes), prepend=-1))
    return Encoded(list(map(read, *([col[row] for row in first_rows] for col in columns))), codes)


def encode_runs(read: Callable[..., Any], *columns: Sequence[Any]) -> Encoded:
    """`encode` by run-length, for long cells that seldom change: comparing beats hashing."""
    code_of: dict[Any, int] = defaultdict(count().__next__)
    runs = [(code_of[row], len(list(run))) for row, run in groupby(zip(*columns, strict=True))]
    codes, lengths = zip(*runs, strict=True)
    return Encoded([read(*row) for row in code_of], np.repeat(codes, lengths))


def by_identity(values: Any) -> Encoded:
    """`encode` for an array of objects that are slow to hash, as fractions are."""
    ids = np.fromiter(map(id, values), np.intp, len(values))
    _, firsts, codes = np.unique(ids, return_index=True, return_inverse=True)
    return Encoded(values[firsts].tolist(), codes)


def objects(values: Iterable[Any]) -> Any:
    return np.fromiter(values, dtype=object)


def filled(column: Sequence[Any]) -> Any:
    """The mask of the cells that are not empty."""
    if not any(column):
        return np.zeros(len(column), bool)
    return np.ones(len(column), bool) if all(column) else np.fromiter(map(bool, column), bool)


def given(values: Any) -> Any:
    """The mask of the values that are not None, in an array of objects."""
    return np.not_equal(values, _NONE).astype(bool)


def take(column: Sequence[Any], rows: Any) -> Sequence[Any]:
    """The cells at some indices, which must rise."""
    return column if len(rows) == len(column) else list(map(column.__getitem__, rows.tolist()))


def indices(mask: Any) -> list[int]:
    rows: list[int] = np.flatnonzero(mask).tolist()
    return rows
