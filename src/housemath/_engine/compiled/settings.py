"""A rule's settings, in the form that compiled code takes."""

from array import array
from collections import namedtuple
from functools import cache
from typing import Any

import numpy as np

_LEAD = "Settings__"


def compilable(settings: Any) -> Any:
    """The same fields, with each sequence as a NumPy array and each named tuple likewise."""
    if hasattr(settings, "_fields"):
        # A last field of another type keeps it apart from the draws, whose methods' names are
        # taken on every tuple of one type.
        kind = __getattr__(_LEAD + "__".join([*settings._fields, "end_of_settings"]))
        return kind(*map(compilable, settings), None)
    if isinstance(settings, array):
        return np.array(settings)
    return np.array(settings, np.int64) if isinstance(settings, tuple | list) else settings


@cache
def __getattr__(name: str) -> Any:
    """The class follows from its name, so another process finds it when it reads the cache."""
    if not name.startswith(_LEAD):
        raise AttributeError(name)
    return namedtuple(name, name.removeprefix(_LEAD).replace("__", " "), module=__name__)
