from pathlib import Path
from typing import Any

from housemath._apps.cli.arguments import Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.price import price


def command(
    game: str | None = None,
    /,
    *bets: str,
    stake: str | None = None,
    decimals: str = "2",
    within: list[str] | None = None,
    rounds: str | None = None,
    bands: str | None = None,
    xlsx: Path | None = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """What a bet really costs, counted exactly.

    Example: `housemath price betkyo/limbo 1.23 --stake 0.37`

    Args:
        game: A name from `housemath games`, or a file. Without one, every game is compared.
        bets: One or more bets, or a family such as `under`. Without any, all the game's bets.
        stake: The money on each round. Any rounding of its payout is priced in.
        decimals: The currency's decimals, to which some games round their payouts down.
        within: The chance of a win in so many rounds. Several, like `10,100`, give a table.
        rounds: The expected loss over so many rounds, and the range of real results.
        bands: Count the bets between these returns, like `98.5%,98.95%`.
        xlsx: Write a slot's PAR sheet to this workbook.
    """
    chosen: Any = None if game is None else path_or_name(game)
    return out.show(
        price(
            chosen,
            *bets,
            stake=stake,
            decimals=decimals,
            within=",".join(within) if within else None,
            rounds=rounds,
            bands=bands,
            settings=settings_of(settings),
            xlsx=xlsx,
        )
    )
