from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.arguments import Settings, pairs
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.audit import audit


def command(
    *files: Path,
    seeds: Path | None = None,
    game: str | None = None,
    map: Annotated[list[str] | None, Parameter(metavar="KEY=COLUMN")] = None,
    decimals: str | None = None,
    decimal_mark: str | None = None,
    settings: Settings = None,
    sample: bool = False,
    html: Path | None = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Check a whole bet history: each round, each payout, and the odds.

    Example: `housemath audit --sample`

    Args:
        files: Histories, which are merged: CSV, TSV, xlsx, JSON, JSON Lines or Stake's archive.
        seeds: A file of revealed server seeds, one a line.
        game: The game of rows that name none, or the site (`stake`) of rows that say only `dice`.
        map: The column for a key, like `nonce=Ronda`. Repeatable.
        decimals: The currency's decimals. By default 2, or 8 for a coin.
        decimal_mark: `point` or `comma`, for a file whose numbers read two ways.
        sample: Audit a small history that comes with housemath.
        html: Write the whole report as one file, to send to the site's support.
    """
    return out.show_checked(
        lambda: audit(
            *files,
            seeds=seeds,
            game=game,
            map=pairs(map, "--map"),
            decimals=decimals,
            decimal_mark=decimal_mark,
            settings=pairs(settings),
            sample=sample,
            html=html,
        )
    )
