from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._calculators.dice import dice


def command(
    expr: str,
    /,
    *more: Annotated[str, Parameter(show_default=False)],
    event: str | None = None,
    times: str | None = None,
    versus: str | None = None,
    dialect: str | None = None,
    depth: str | None = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """The exact odds of a dice roll, or of several side by side.

    Example: `housemath dice 4d6kh3 --event ">=15"`

    Args:
        expr: The roll, such as `3d6+2`, `2d20kh1`, `2d6ro<=2`, `3d6!` or `10d10>=7`. Put it in
            single quotes if it has `<`, `>`, `!`, `*`, brackets or spaces.
        more: Other rolls to show beside it.
        event: The totals to give the chance of: `>=15`, `==10`, `8..12` or `7 or 11`.
        times: Also give the chance of the event at least once in this many tries.
        versus: An opposing roll. The higher total wins.
        dialect: Read the notation as `roll20`, `foundry` or `d20` (the Python library) does.
        depth: End explosions after this many rounds. By default they have no limit.
    """
    options = {"event": event, "times": times, "versus": versus, "dialect": dialect}
    return out.show(dice(expr, *more, depth=depth, **options))
