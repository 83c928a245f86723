from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS, Output
from housemath._questions.verify import verify


def command(
    game: GameName,
    server: str,
    client: str | None = None,
    nonce: str | None = None,
    /,
    *,
    commitment: str | None = None,
    claimed: str | None = None,
    actions: str | None = None,
    explain: bool = False,
    settings: Settings = None,
    out: Output = WORDS,
) -> int:
    """Recompute one round from its seeds.

    Example: `housemath verify betkyo/limbo my-server-seed my-client-seed 1 --explain`

    Args:
        server: The revealed server seed, exactly as shown. For a crash game, its hash and no more.
        client: Your client seed. Put `--` before the arguments if a seed starts with two hyphens.
        nonce: The round's number under those seeds.
        commitment: The hash of the server seed that you saw before the bet.
        claimed: The outcome that the site showed.
        actions: Blackjack's decisions in order, like `hit,stand`. Without them, basic strategy.
        explain: Show each step from the digest to the outcome.
    """
    return out.show_checked(
        lambda: verify(
            path_or_name(game),
            server=server,
            client=client,
            nonce=nonce,
            commitment=commitment,
            claimed=claimed,
            actions=actions,
            explain=explain,
            settings=settings_of(settings),
        )
    )
