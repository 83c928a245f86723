from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.price import outcomes


def command(
    game: GameName,
    /,
    *,
    bands: str | None = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Where a game's drawn result lands, or how much a slot or a hand of blackjack pays.

    Example: `housemath outcomes betkyo/limbo --bands 1.01,2,10`

    Args:
        bands: Where to cut the results. Each band includes its lower cut.
    """
    return out.show(outcomes(path_or_name(game), bands=bands, settings=settings_of(settings)))
