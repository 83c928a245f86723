"""Running what a user wrote. A fault in it is bad input, and the refusal names its line."""

import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from numbers import Integral
from pathlib import Path
from typing import TypeAlias

from housemath._core.errors import Diagnostic, InputError, quoted
from housemath._core.messages import Message, msg
from housemath._core.numbers import Number, read_number

Pays: TypeAlias = Mapping[int, Number] | Callable[[int], Number]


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


def user_code_error(error: BaseException, filename: str) -> InputError:
    """An error in a user's game, with the last line of theirs that ran."""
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
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return InputError(
        msg(
            "{where}: {kind}{cause}. Mend the game and run it again.",
            where=where,
            kind=kind,
            cause=cause.removesuffix(".")
            if isinstance(error, InputError)
            else Diagnostic(cause.removesuffix(".")),
        )
    )


@contextmanager
def running_user_code(filename: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise user_code_error(error, filename) from error
