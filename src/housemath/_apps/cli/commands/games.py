from housemath._apps.cli.arguments import path_or_name
from housemath._apps.cli.output import WORDS, Output
from housemath._questions.verify import games


def command(game: str | None = None, /, *, out: Output = WORDS) -> int:
    """List the games, with their bets, settings and evidence.

    Example: `housemath games blackjack`

    Args:
        game: One game to show in full.
    """
    return out.show(games(None if game is None else path_or_name(game)))
