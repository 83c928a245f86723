"""The base of every result: a frozen value, from which its text, JSON, CSV and chart are made."""

import dataclasses
import json
import reprlib
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from decimal import Decimal
from fractions import Fraction
from importlib.util import find_spec
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from housemath._core.chart import Chart, save_chart, to_svg, translated_chart
from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text
from housemath._core.messages import msg
from housemath._core.spreadsheet import Rows, write_csv
from housemath._core.view import Block, to_html

_REPR_LENGTH = 300


class Result:
    """The base of every result, each a frozen dataclass whose fields are its JSON keys.

    A field that starts with an underscore serves the views alone, and a trailing underscore is
    dropped. A subclass writes `_view`, and where they apply `_rows`, `_chart` and `_status`.

    A result is a plain value: it pickles, and it equals another whose keys hold the same, apart
    from `seconds`. So its private fields hold data too, never a function or an open file.
    """

    def __init_subclass__(cls) -> None:
        # `@dataclass` would override these inherited methods, so copy them into the subclass.
        for name in ("__eq__", "__hash__", "__repr__"):
            if name not in vars(cls):
                setattr(cls, name, vars(Result)[name])

    def __eq__(self, other: object) -> bool:
        return _content(self) == _content(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(_content(self))

    def __repr__(self) -> str:
        known = ((name, value) for name, value in _public(self) if value is not None)
        text = ", ".join(f"{name}={_brief(value)}" for name, value in known)
        return f"{type(self).__name__}({textwrap.shorten(text, _REPR_LENGTH, placeholder=' ...')})"

    def __iter__(self) -> Iterator[Any]:
        """Each row as a flat dictionary, so that `pandas.DataFrame(result)` is its table."""
        return self._records()

    def to_records(self) -> list[dict[str, Any]]:
        """Its rows as flat dictionaries, with each figure as a float."""
        return list(self._records())

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return _fields(self)

    def to_csv(self) -> str:
        """What `--csv` prints."""
        text = StringIO()
        write_csv(self._rows(), text)
        return text.getvalue()

    def chart(self) -> Chart:
        """The chart, as a Vega-Lite document."""
        if (spec := self._chart()) is None:
            raise InputError(msg("This answer has no chart for [--plot] to draw."))
        return translated_chart(spec)

    def plot(self, path: str | Path) -> None:
        """Write the chart as SVG, PNG or HTML, by the file's ending."""
        save_chart(self.chart(), Path(path))

    def __str__(self) -> str:
        from housemath._core.terminal import to_text

        return to_text(self._view())

    def _repr_html_(self) -> str:
        spec = self._chart() if find_spec("vl_convert") else None
        return to_html(self._view()) + (to_svg(translated_chart(spec)) if spec else "")

    def _view(self) -> Iterable[Block]:
        raise NotImplementedError

    def _json(self) -> Iterator[str]:
        """`to_dict` as JSON. A long result yields it in pieces, to save memory."""
        yield json.dumps(self.to_dict(), allow_nan=False)

    def _rows(self) -> Rows:
        """The header and the rows of `--csv`; by default, one row for each key."""
        return [("key", "value"), *_flattened(self.to_dict(), "")]

    def _records(self) -> Iterator[dict[str, Any]]:
        """The rows of its table. A result without a table of its own is one record."""
        if type(self)._rows is Result._rows:
            return iter([flat_record(self)])
        rows = iter(self._rows())
        header = list(map(str, next(rows)))
        return (dict(zip(header, map(_plain_cell, row), strict=False)) for row in rows)

    def _chart(self) -> Chart | None:
        return None

    def _status(self) -> int:
        """The exit status: 1 for a contradiction, 3 if something could not be checked."""
        return 0


def to_json(value: Any) -> Any:
    """A value as JSON's types. Money and multipliers become decimal strings."""
    if isinstance(value, str):
        return str(value)  # A message becomes its English.
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Figure | Result):
        return value.to_dict()
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Fraction):
        return decimal_text(value)
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        return _fields(value)
    return [to_json(item) for item in value]


def json_pieces(record: dict[str, Any], key: str, items: Iterable[Any]) -> Iterator[str]:
    """Stream a record as JSON, with `items` in place of its empty list under `key`.

    >>> "".join(json_pieces({"rows": [], "end": None}, "rows", range(3)))
    '{"rows": [0, 1, 2], "end": null}'
    """
    before, _, after = json.dumps(record, allow_nan=False).partition(f'"{key}": []')
    yield f'{before}"{key}": ['
    left, comma = iter(items), ""
    while batch := list(islice(left, 5000)):
        yield comma + json.dumps(batch, allow_nan=False)[1:-1]
        comma = ", "
    yield f"]{after}"


def flat_record(record: Any, lead: str = "") -> dict[str, Any]:
    """A dataclass as one flat dictionary. Nested fields get dotted keys, such as `cost.floor`."""
    flat: dict[str, Any] = {}
    for name, value in _public(record):
        key = lead + name.rstrip("_")
        if dataclasses.is_dataclass(value) and not isinstance(value, Figure):
            flat |= flat_record(value, f"{key}.")
        elif isinstance(value, Mapping | tuple | list):
            flat |= dict(_flattened(to_json(value), key))
        else:
            flat[key] = _plain_cell(value)
    return flat


def _plain_cell(value: object) -> object:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    return float(value) if isinstance(value, Figure | Fraction) else value


def _public(record: Any) -> Iterator[tuple[str, Any]]:
    names = (field.name for field in dataclasses.fields(record) if field.name[0] != "_")
    return ((name, getattr(record, name)) for name in names)


def _fields(record: Any) -> dict[str, Any]:
    return {name.rstrip("_"): to_json(value) for name, value in _public(record)}


def _content(value: Any) -> object:
    """A hashable form for comparing. Figures compare by every field, `how` included."""
    if dataclasses.is_dataclass(value):
        return tuple(_content(item) for name, item in _public(value) if name != "seconds")
    if isinstance(value, Mapping):
        return frozenset((key, _content(item)) for key, item in value.items())
    if isinstance(value, Sequence) and not isinstance(value, str):
        return tuple(map(_content, value))
    return value


def _brief(value: Any) -> str:
    if isinstance(value, Figure):
        return f"about {value:.6g}" if value.how == "measured" else f"{value:.6g}"
    if isinstance(value, Sized) and not isinstance(value, str):
        return f"<{len(value):,} item{'' if len(value) == 1 else 's'}>"
    return (
        f"{type(value).__name__}(...)" if dataclasses.is_dataclass(value) else reprlib.repr(value)
    )


def _flattened(value: Any, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(item, f"{path}.{key}".lstrip("."))
    elif value is not None:
        yield path, value
