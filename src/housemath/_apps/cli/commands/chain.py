from housemath._apps.cli.arguments import Settings, settings_of
from housemath._apps.cli.output import WORDS, Output
from housemath._questions.chain import chain


def command(
    game: str,
    game_hash: str,
    /,
    *,
    count: str = "10",
    to_end: bool = False,
    end: str | None = None,
    claimed: str | None = None,
    explain: bool = False,
    settings: Settings = None,
    out: Output = WORDS,
) -> int:
    """Recompute a crash game's rounds from a hash, going back in time.

    Example: `housemath chain bustabit/crash 94aa062026624e59a0ace092568d5f46e21b9bf1d5173609db8645dd62bdfc44`

    Args:
        game: A crash game from `housemath games`.
        game_hash: The hash that the site shows for a round.
        count: How many rounds to list, the given one first.
        to_end: Walk on to the chain's published end, which proves that the rounds were fixed.
        end: Walk to this hash instead, such as that of an earlier game that you noted.
        claimed: The crash that the site showed for the given round.
        explain: Show each step from the hash to the crash.
    """  # noqa: E501
    return out.show_checked(
        lambda: chain(
            game,
            game_hash,
            count=count,
            to_end=to_end,
            end=end,
            claimed=claimed,
            explain=explain,
            settings=settings_of(settings),
        )
    )
