from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS, Output
from housemath._questions.verify import replay


def command(
    game: GameName,
    server: str,
    client: str,
    nonces: str,
    /,
    *,
    settings: Settings = None,
    out: Output = WORDS,
) -> int:
    """Print the outcomes of a range of nonces, as CSV.

    Example: `housemath replay betkyo/limbo my-server-seed my-client-seed 0..9`

    Args:
        server: The revealed server seed, exactly as shown.
        client: Your client seed.
        nonces: FIRST..LAST, both included.
    """
    rounds = replay(
        path_or_name(game),
        server=server,
        client=client,
        nonces=nonces,
        settings=settings_of(settings),
    )
    return (out if out.json else Output(csv=True)).show(rounds)
