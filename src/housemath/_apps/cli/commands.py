"""Cyclopts commands, built from the declarations of the library's functions."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from housemath._apps.cli.help import help_text
from housemath._apps.cli.options import argument, options
from housemath._apps.cli.output import Output, language_option, output_options
from housemath._core.errors import Mismatch
from housemath._core.parameters import DeclaredParam, declaration

Command = Callable[..., int]
_Function = TypeVar("_Function", bound=Callable[..., Any])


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
    outputs = output_options(output_type) if output_type else []
    parameters += [*outputs, language_option()]

    def command(*args: Any, **kwargs: Any) -> int:
        typed = inspect.signature(command).bind(*args, **kwargs).arguments
        chosen = {option.name: typed[option.name] for option in outputs if option.name in typed}
        output = (output_type or Output)(**chosen)
        return run({p.name: argument(p, typed[p.name]) for p in params if p.name in typed}, output)

    return with_parameters(command, description, parameters)


def with_parameters(
    function: _Function, description: str, parameters: list[inspect.Parameter]
) -> _Function:
    """Give a function the help and the signature that Cyclopts is to read."""
    function.__doc__ = help_text(description)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return function
