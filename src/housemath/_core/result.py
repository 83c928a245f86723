"""What every call returns: one frozen value, of which all output is a view."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from importlib.util import find_spec
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Any

from housemath._core.chart import Chart, save_chart, to_svg
from housemath._core.errors import InputError
from housemath._core.figure import Figure
from housemath._core.formatting import decimal_text
from housemath._core.spreadsheet import Rows, write_csv
from housemath._core.view import Block, to_html


class Result:
    """The base of every result, each a frozen dataclass whose fields are its JSON keys.

    A field that starts with an underscore serves the views alone, and a trailing underscore is
    dropped. A subclass writes `_view`, and where they apply `_rows`, `_chart` and `_status`.
    """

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
            raise InputError("This answer has no chart. Leave out --plot.")
        return spec

    def plot(self, path: str | Path) -> None:
        """Write the chart as SVG, PNG or HTML, by the file's ending."""
        save_chart(self.chart(), Path(path))

    def __str__(self) -> str:
        from housemath._core.terminal import to_text

        return to_text(self._view())

    def _repr_html_(self) -> str:
        spec = self._chart() if find_spec("vl_convert") else None
        return to_html(self._view()) + (to_svg(spec) if spec else "")

    def _view(self) -> Iterable[Block]:
        raise NotImplementedError

    def _json(self) -> Iterator[str]:
        """`to_dict` as JSON. A long result gives it in pieces, never to be in memory whole."""
        yield json.dumps(self.to_dict(), allow_nan=False)

    def _rows(self) -> Rows:
        """The header and the rows of `--csv`; by default, one row for each key."""
        return [("key", "value"), *_flattened(self.to_dict(), "")]

    def _chart(self) -> Chart | None:
        return None

    def _status(self) -> int:
        """The exit status: 1 for a contradiction, 3 if something could not be checked."""
        return 0


def to_json(value: Any) -> Any:
    """A value as JSON's types. Money and multipliers become decimal strings."""
    if value is None or isinstance(value, str | int | float):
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
    """A record as JSON, with its empty list under `key` filled a few thousand items at a time.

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


def _fields(record: Any) -> dict[str, Any]:
    names = (field.name for field in dataclasses.fields(record) if field.name[0] != "_")
    return {name.rstrip("_"): to_json(getattr(record, name)) for name in names}


def _flattened(value: Any, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(item, f"{path}.{key}".lstrip("."))
    elif value is not None:
        yield path, value
