from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._apps.reports import report


def command(
    name: str,
    /,
    *,
    folder: Annotated[Path | None, Parameter(name="--out")] = None,
    check: bool = False,
    rounds: str | None = None,
    server: str | None = None,
    client: str | None = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Run one of the published measurements, or check that it still holds.

    Example: `housemath report quick --check`

    Args:
        name: quick, engine, guides or checks.
        folder: Write the report to this folder, as JSON and Markdown. With --check, read it there.
        check: Run the stored report again from its seeds, and end with status 1 if anything moved.
        rounds: The rounds of the report's main work. The rest scales with it.
        server: Another server seed than `housemath`.
        client: Another client seed than the report's name.
    """
    return out.show_checked(
        lambda: report(name, out=folder, check=check, rounds=rounds, server=server, client=client)
    )
