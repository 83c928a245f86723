from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.simulate import simulate


def command(
    game: GameName,
    bet: str | None = None,
    /,
    *,
    rounds: str = "1M",
    server: str | None = None,
    client: str | None = None,
    rng: str = "hmac",
    workers: str | None = None,
    cluster: Annotated[str | None, Parameter(metavar="ADDRESS")] = None,
    versus: Annotated[list[str] | None, Parameter(metavar="KEY=VALUE")] = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Play many real rounds, and set what they return beside the counted figure.

    Example: `housemath simulate betkyo/limbo 2.00 --rounds 10M`

    Args:
        bet: The bet, unless the game has only one.
        rounds: How many: nonces 0 to N-1 are played.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
        rng: `hmac` is the game's real stream. `xoshiro` is faster, but verifies nothing.
        workers: Threads to use; all cores by default. The tallies are the same for any number.
        cluster: Play on the workers of the Dask scheduler at this address, on a trusted network.
        versus: Also play the same draws with this setting changed, and measure the difference.
    """
    return out.show(
        simulate(
            path_or_name(game),
            bet,
            rounds=rounds,
            server=server,
            client=client,
            rng=rng,
            workers=workers,
            cluster=cluster,
            versus=settings_of(versus, "--versus"),
            settings=settings_of(settings),
        )
    )
