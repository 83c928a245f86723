from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.sessions import streak


def command(
    game: GameName,
    bet: str | None = None,
    /,
    *,
    length: str,
    rounds: str | None = None,
    of: str = "losses",
    server: str | None = None,
    client: str | None = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """The chance of a run of losses or wins: at once, and somewhere in many rounds.

    Where one round's chance is too large to count, it is measured on the seeds' rounds.

    Example: `housemath streak betkyo/limbo 2.00 --length 10 --rounds 1000`

    Args:
        bet: The bet, unless the game has only one.
        length: How many in a row.
        rounds: Also look for such a run anywhere in this many rounds.
        of: `losses`, `wins`, or `blanks`: rounds that pay nothing at all. A push ends a run.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
    """
    return out.show(
        streak(
            path_or_name(game),
            bet,
            length=length,
            rounds=rounds,
            of=of,
            server=server,
            client=client,
            settings=settings_of(settings),
        )
    )
