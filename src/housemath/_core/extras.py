"""Optional dependencies."""

from importlib import import_module
from typing import Any

from housemath._core.errors import InputError
from housemath._core.messages import msg


def require(module: str, extra: str) -> Any:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            msg(
                "This needs {module}, which comes with housemath's '{extra}' extra. In "
                'housemath\'s source folder, run: pip install ".[{extra}]"',
                module=error.name,
                extra=extra,
            )
        ) from error
