"""Rewrites a user's code so that a loop which never ends raises an error at its own line.

Compiled code cannot be interrupted, so the count of each loop's turns goes into the code itself.
"""

import ast
import dis
import inspect
import textwrap
from types import CodeType, FunctionType

from housemath._core.errors import InputError
from housemath._core.limits import Limit
from housemath._core.messages import msg

TURNS = Limit(msg("turns of the loops in one call of a plan's rule"), 1_000_000)
ENDLESS = msg("this loop has not ended after {turns:,} turns", turns=TURNS.most)
_COUNTER = "housemath_loop_turns"


def with_guards(tree: ast.Module | ast.FunctionDef) -> None:
    """Make every loop in a function or a module count its turns."""
    error = f"RuntimeError({str.__repr__(ENDLESS)})"
    count = f"{_COUNTER} += 1\nif {_COUNTER} > {TURNS.most}: raise {error}"
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For):
            node.body[:0] = _statements(count, node)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.body[:0] = _statements(f"{_COUNTER} = 0", node)
    if isinstance(tree, ast.Module) and tree.body:
        # After any docstring and `from __future__`, which must come first.
        loops = (
            at for at, it in enumerate(tree.body) if not isinstance(it, ast.Expr | ast.ImportFrom)
        )
        first = next(loops, len(tree.body))
        tree.body[first:first] = _statements(f"{_COUNTER} = 0", tree.body[0])


def guarded_code(function: FunctionType) -> CodeType:
    """A function's code with guards. One that has loops must have its source at hand."""
    code = function.__code__
    loops = any("BACKWARD" in step.opname for step in dis.get_instructions(code))
    if not loops or _COUNTER in code.co_varnames:
        return code
    try:
        lines, first = inspect.getsourcelines(code)
        (definition,) = ast.parse(textwrap.dedent("".join(lines))).body
    except (OSError, SyntaxError, ValueError):
        definition = None
    if not isinstance(definition, ast.FunctionDef):
        raise InputError(
            msg(
                "The function {name} has a loop, and its source cannot be found. Put it in a file.",
                name=code.co_name,
            )
        )
    with_guards(ast.increment_lineno(definition, first - 1))
    # An outer function supplies the names that the original takes from its enclosing scopes.
    module = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    module.body[0].body = [definition]  # type: ignore[attr-defined]
    (outer,) = _inner_codes(compile(module, code.co_filename, "exec"))
    return next(inner for inner in _inner_codes(outer) if inner.co_name == code.co_name)


def _inner_codes(code: CodeType) -> list[CodeType]:
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def _statements(source: str, at: ast.stmt) -> list[ast.stmt]:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return tree.body
