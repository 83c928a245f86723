"""A rule's settings, in the form that compiled code takes."""

from array import array
from collections import namedtuple
from functools import cache
from typing import Any

import numpy as np

_PREFIX = "Settings__"


def compilable(settings: Any) -> Any:
    """The same fields, with each sequence as a NumPy array and each named tuple likewise.

    A sequence of named tuples of integers becomes an array of records, which are read the same way.
    """
    if hasattr(settings, "_fields"):
        # Numba gives the draws' methods to every named tuple whose fields share one type, and
        # they would hide settings of the same name. A last field of None makes the types differ.
        kind = __getattr__(_PREFIX + "__".join([*settings._fields, "end_of_settings"]))
        return kind(*map(compilable, settings), None)
    if isinstance(settings, str):  # Such a setting only chooses the pays, so no rule reads it.
        return None
    if isinstance(settings, tuple) and settings and hasattr(settings[0], "_fields"):
        fields = [(name, np.int64) for name in settings[0]._fields]
        return np.array(list(map(tuple, settings)), np.dtype(fields, align=True))
    if isinstance(settings, array):
        return np.array(settings)
    return np.array(settings, np.int64) if isinstance(settings, tuple | list) else settings


@cache
def __getattr__(name: str) -> Any:
    """Builds a settings class from its name, so that another process can unpickle the cache."""
    if not name.startswith(_PREFIX):
        raise AttributeError(name)
    return namedtuple(name, name.removeprefix(_PREFIX).replace("__", " "), module=__name__)
