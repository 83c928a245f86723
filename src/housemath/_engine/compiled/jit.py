"""Compile plain Python functions, with a disk cache that notices every change.

The functions' own modules stay free of Numba, so they also run where it is missing.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_registered: set[FunctionType] = set()


def compiled(function: F, *, allocates: bool = False, checked: bool = False) -> F:
    """The compiled twin of a function and of every plain function that it calls.

    The twin releases the GIL. Unless it `allocates` arrays or lists, it is built without reference
    counting and with its callees inlined. `checked` is for a user's code: it adds bounds and
    division checks, and is never kept on disk, as such code may read values that no key covers.
    """
    return cast(F, _compiled(function, allocates, checked))


@cache
def target_features() -> set[str]:
    """What Numba compiles for, which NUMBA_CPU_NAME can make less than this processor has."""
    features = cpu_target.target_context.codegen().magic_tuple()[2]
    return {feature[1:] for feature in features.split(",") if feature.startswith("+")}


class _Cache(FunctionCache):  # type: ignore[misc]
    """A cache whose faults cost time, never the answer."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return str(sig)  # All else is in the file's name.

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            # Numba's own method first loads all that compiling needs, which takes half a second.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


@cache
def _compiled(function: FunctionType, allocates: bool, checked: bool) -> Any:
    options = {
        "_nrt": allocates,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
    }
    digest = hashlib.sha256(_own_source() + repr(options).encode())
    digest.update(repr(cpu_target.target_context.codegen().magic_tuple()).encode())
    for callee in reached(function):
        digest.update(_describe(callee).encode())
        if callee not in _registered:
            _registered.add(callee)
            register_jitable(forceinline=not allocates, **options)(callee)
    # Numba names its cache files after the function, and watches only that function's file.
    twin = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    twin.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:24]}"
    dispatcher = numba.njit(nogil=True, **options)(twin)
    if not checked:
        with suppress(RuntimeError):  # No folder is writable.
            dispatcher._cache = _Cache(twin)
    return dispatcher


def snapshot(function: F) -> F:
    """A copy of a function and its callees that Numba has not seen, and so compiles afresh.

    Numba keeps the globals that it first saw, while a notebook may have changed them since.
    """
    copies = {
        old: FunctionType(
            old.__code__,
            dict(old.__globals__),
            None,
            old.__defaults__,
            old.__closure__ and tuple(CellType() for _ in old.__closure__),
        )
        for old in reached(function)
    }
    for old, new in copies.items():
        cells = dict(zip(old.__code__.co_freevars, new.__closure__ or (), strict=True))
        for name, value in references(old).items():
            value = copies[value] if isinstance(value, FunctionType) else value
            if name in cells:
                cells[name].cell_contents = value
            else:
                new.__globals__[name] = value
    return cast(F, copies[cast(FunctionType, function)])


def reached(function: Callable[..., Any]) -> list[FunctionType]:
    """A function, and every plain function that it calls, however indirectly."""
    found = [cast(FunctionType, function)]
    for caller in found:
        for value in references(caller).values():
            if isinstance(value, FunctionType) and value not in found:
                found.append(value)
    return found


def references(function: FunctionType) -> dict[str, Any]:
    """The globals and enclosed values that a function names. Numba freezes them into the code."""
    names = [name for code in _codes(function.__code__) for name in code.co_names]
    scope = {name: function.__globals__[name] for name in names if name in function.__globals__}
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return scope | dict(zip(function.__code__.co_freevars, cells, strict=True))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _describe(value: Any) -> str:
    """Text that changes whenever compiled code would."""
    if isinstance(value, FunctionType):
        body = [
            (code.co_code, code.co_names, [c for c in code.co_consts if type(c) is not CodeType])
            for code in _codes(value.__code__)
        ]
        used = {
            name: item.__qualname__ if isinstance(item, FunctionType) else _describe(item)
            for name, item in references(value).items()
        }
        return repr((value.__qualname__, body, value.__defaults__, used))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return repr([type(value).__name__, *map(_describe, value)])
    return repr((value, getattr(value, "_fields", None)))


@cache
def _own_source() -> bytes:
    """Intrinsics and the methods of the draws, which no function names directly."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), here.with_name("draws.py")])
    return b"".join(file.read_bytes() for file in files)
