"""Compile plain Python functions, with a disk cache that notices every change.

Numba's own cache watches one file, so ours is keyed by a hash of every function and value that the
code reaches. The functions' own modules stay free of Numba, so they also run where it is missing.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from operator import attrgetter
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_registered: set[FunctionType] = set()


def compiled(
    function: F, *, allocates: bool = False, checked: bool = False, methods: tuple[Any, ...] = ()
) -> F:
    """Compile a function, and every plain function that it calls. The result releases the GIL.

    Unless it `allocates` arrays or lists, it has no reference counting and its callees are inlined.
    `checked` is for a user's code: it adds bounds and division checks, and is never kept on disk,
    as such code may read values that the cache key does not cover. `methods` are functions that
    it reaches only as methods, which the cache key should cover too.
    """
    return cast(F, _compiled(function, allocates, checked, methods))


@cache
def c_address(function: Callable[..., int], *, checked: bool = False) -> int:
    """Compile a function of five integers, and give its address for `call_at`."""
    dispatcher: Any = compiled(function, allocates=checked, checked=checked)
    dispatcher.compile(signature := (numba.int64,) * 5)
    overload = dispatcher.overloads[signature]
    return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_cfunc_wrapper_name))


@cache
def target_features() -> set[str]:
    """The processor features that Numba compiles for. NUMBA_CPU_NAME can switch some off."""
    features = cpu_target.target_context.codegen().magic_tuple()[2]
    return {feature[1:] for feature in features.split(",") if feature.startswith("+")}


class _TolerantCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, except that a damaged or unwritable file only causes a recompile."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return str(sig)  # The rest of the key is in the file's name.

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            # Numba's own method first loads the whole compiler, which takes half a second.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


@cache
def _compiled(
    function: FunctionType, allocates: bool, checked: bool, methods: tuple[Any, ...]
) -> Any:
    options = {
        "_nrt": allocates,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
    }
    digest = hashlib.sha256(_engine_source() + repr((options, _cache_key(methods))).encode())
    digest.update(repr(cpu_target.target_context.codegen().magic_tuple()).encode())
    for callee in _call_graph(function):
        digest.update(_cache_key(callee).encode())
        if callee not in _registered:
            _registered.add(callee)
            register_jitable(forceinline=not allocates, **options)(callee)
    # Numba names its cache files after the function, so the hash goes into a copy's name.
    renamed = _copy(function, function.__globals__, function.__closure__)
    renamed.__qualname__ = f"{function.__name__}_{digest.hexdigest()[:24]}"
    dispatcher = numba.njit(nogil=True, **options)(renamed)
    if not checked:
        with suppress(RuntimeError):  # No folder is writable.
            dispatcher._cache = _TolerantCache(renamed)
    return dispatcher


def snapshot(function: F, code_of: Callable[[Any], CodeType] = attrgetter("__code__")) -> F:
    """A copy of a function and its callees that Numba has not seen, and so compiles afresh.

    Numba keeps the globals that it first saw, while a notebook may have changed them since.
    `code_of` may give each copy other code.
    """
    copies = {
        old: _copy(old, dict(old.__globals__), tuple(CellType() for _ in old.__closure__ or ()))
        for old in _call_graph(function)
    }
    for old, new in copies.items():
        new.__code__ = code_of(old)
        cells = dict(zip(old.__code__.co_freevars, new.__closure__ or (), strict=True))
        for name, value in _references(old).items():
            value = copies[value] if isinstance(value, FunctionType) else value
            if name in cells:
                cells[name].cell_contents = value
            else:
                new.__globals__[name] = value
    return cast(F, copies[cast(FunctionType, function)])


def names_in(function: Callable[..., Any]) -> set[str]:
    """Every global and attribute that a function or its callees name."""
    codes = (code for callee in _call_graph(function) for code in _code_objects(callee.__code__))
    return {name for code in codes for name in code.co_names}


def draws_at_random(function: Callable[..., Any]) -> bool:
    """Whether a function or its callees use Python's or NumPy's random numbers."""
    values = (each for callee in _call_graph(function) for each in _references(callee).values())
    owners = (getattr(value, "__self__", value) for value in values)
    modules = (it.__name__ if isinstance(it, ModuleType) else type(it).__module__ for it in owners)
    return "random" in names_in(function) or any("random" in name.split(".") for name in modules)


def _copy(function: FunctionType, scope: dict[str, Any], closure: Any) -> FunctionType:
    return FunctionType(function.__code__, scope, None, function.__defaults__, closure)


def _call_graph(function: Callable[..., Any]) -> list[FunctionType]:
    """A function, and every plain function that it calls, however indirectly."""
    functions = [cast(FunctionType, function)]
    for caller in functions:
        for value in _references(caller).values():
            if isinstance(value, FunctionType) and value not in functions:
                functions.append(value)
    return functions


def _references(function: FunctionType) -> dict[str, Any]:
    """The globals and enclosed values that a function names. Numba freezes them into the code."""
    names = [name for code in _code_objects(function.__code__) for name in code.co_names]
    scope = {name: function.__globals__[name] for name in names if name in function.__globals__}
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    return scope | dict(zip(function.__code__.co_freevars, cells, strict=True))


def _code_objects(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_objects(constant)


def _cache_key(value: Any) -> str:
    """A value's part of the cache key: text that changes whenever the compiled code would."""
    if isinstance(value, FunctionType):
        body = [
            (code.co_code, code.co_names, [c for c in code.co_consts if type(c) is not CodeType])
            for code in _code_objects(value.__code__)
        ]
        used = {
            name: item.__qualname__ if isinstance(item, FunctionType) else _cache_key(item)
            for name, item in _references(value).items()
        }
        return repr((value.__qualname__, body, value.__defaults__, used))
    if isinstance(value, np.ndarray):
        return f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
    if isinstance(value, tuple):
        return repr([type(value).__name__, *map(_cache_key, value)])
    return repr((value, getattr(value, "_fields", None)))


@cache
def _engine_source() -> bytes:
    """The source of the intrinsics and the draws' methods, which `_call_graph` cannot find."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), here.with_name("draws.py")])
    return b"".join(file.read_bytes() for file in files)
