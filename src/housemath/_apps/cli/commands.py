"""Cyclopts commands, built from the declarations of the library's functions."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from housemath._apps.cli.options import argument, options
from housemath._apps.cli.output import Output
from housemath._core.errors import Mismatch
from housemath._core.parameters import DeclaredParam, declaration

Command = Callable[..., int]


def command_for(function: Callable[..., Any], output_type: type[Output] | None) -> Command:
    """The command that calls a function and shows its result, even if that is a mismatch."""
    declared = declaration(function)

    def run(values: dict[str, Any], output: Output) -> int:
        try:
            result = declared.call(values)
        except Mismatch as mismatch:
            result = mismatch.result
        return output.show(result) if output_type else 0

    return make_command(declared.description, declared.params, output_type, run)


def make_command(
    description: str,
    params: Sequence[DeclaredParam],
    output_type: type[Output] | None,
    run: Callable[[dict[str, Any], Output], int],
) -> Command:
    """A function that Cyclopts reads as a command. `run` gets the given arguments by name."""
    parameters = sorted(options(params), key=lambda parameter: parameter.kind)
    default_output = (output_type or Output)()
    if output_type:
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters.append(
            inspect.Parameter("_output", keyword, default=default_output, annotation=output_type)
        )
    signature = inspect.Signature(parameters)

    def command(*args: Any, **kwargs: Any) -> int:
        typed = signature.bind(*args, **kwargs).arguments
        values = {p.name: argument(p, typed[p.name]) for p in params if p.name in typed}
        return run(values, typed.get("_output", default_output))

    command.__doc__ = description
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__signature__ = signature  # type: ignore[attr-defined]
    return command
