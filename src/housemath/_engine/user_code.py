"""Running what a user wrote. A fault in it is bad input, and the refusal names its line."""

import ast
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from numbers import Integral
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeAlias

from housemath._core.errors import Diagnostic, InputError, quoted
from housemath._core.messages import Message, msg
from housemath._core.numbers import Number, read_number
from housemath._engine.loop_guard import ENDLESS

Pays: TypeAlias = Mapping[int, Number] | Callable[[int], Number]
MEND_GAME = msg("Mend the game and run it again.")


def checked_pays(pays: Pays, game: str, filename: str) -> Callable[[int], Fraction]:
    """A user's pays, given as a mapping or a function, as a function that checks each payout."""
    is_table = isinstance(pays, Mapping) and all(isinstance(key, Integral) for key in pays)
    if not (is_table or callable(pays)):
        raise InputError(
            msg(
                "{game} has the pays {pays}. Give a function of the result, or map whole "
                "results to payouts, like {{6: 5}}.",
                game=game,
                pays=quoted(pays),
            )
        )

    def payout(result: int) -> Fraction:
        with running_user_code(filename):
            value = pays(result) if callable(pays) else pays.get(result, 0)
        name = msg("the payout of {game} on {result}", game=game, result=result)
        amount = read_number(Message(value) if isinstance(value, str) else value, name)
        if not 0 <= amount <= 10**18:
            raise InputError(
                msg(
                    "{game} pays {value} on {result}. A payout includes the stake, so it "
                    "runs from 0, for a loss, to 1e18.",
                    game=game,
                    value=quoted(value),
                    result=result,
                )
            )
        return amount

    return payout


def user_code_error(error: BaseException, filename: str, remedy: str = MEND_GAME) -> InputError:
    """An error in a user's code, with the last line of theirs that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == filename]
    line, cause = lines[-1] if lines else None, str(error)
    if isinstance(error, SyntaxError):
        line, cause = error.lineno, error.msg
    where = (
        msg("{name}, line {line}", name=Path(filename).name, line=line)
        if line
        else Path(filename).name
    )
    kind, cause = f"{type(error).__name__}: ", cause.removesuffix(".")
    if cause == ENDLESS:
        kind, cause = "", ENDLESS
    elif isinstance(error, InputError):
        kind = ""
    else:
        cause = Diagnostic(cause)
    return InputError(
        msg(
            "{where}: {kind}{cause}. {remedy}",
            remedy=remedy,
            where=where,
            kind=kind,
            cause=cause,
        )
    )


def compile_failure(error: BaseException, code: CodeType) -> dict[str, object]:
    """The file's `name`, the `line` and the `cause`, out of the compiler's long report."""
    name, text = Path(code.co_filename).name, re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(name)}"?,? (?:line |\()(\d+)', text)
    causes = re.findall(r"^\s*((?:Untyped|Unknown|Cannot|Invalid|Use of|The use).*)", text, re.M)
    cause = Diagnostic((causes or text.strip().splitlines() or [repr(error)])[0][:160])
    return {"name": name, "line": lines[0] if lines else code.co_firstlineno, "cause": cause}


def run_as_module(code: str | ast.Module, path: Path, remedy: str = MEND_GAME) -> dict[str, Any]:
    """Run a user's file, and return the names that it defines."""
    # Listed as a module, because dataclasses look theirs up.
    module = sys.modules["own_file"] = ModuleType("own_file")
    module.__file__, names = str(path), vars(module)
    with running_user_code(str(path), remedy):
        exec(compile(code, str(path), "exec"), names)
    return names


@contextmanager
def running_user_code(filename: str, remedy: str = MEND_GAME) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise user_code_error(error, filename, remedy) from error
