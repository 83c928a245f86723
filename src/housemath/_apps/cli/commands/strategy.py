from housemath._apps.cli.arguments import Settings, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._games.blackjack.advice import strategy


def command(
    *,
    hand: str | None = None,
    up: str | None = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Blackjack's best chart and the cost of mistakes, or the price of each action of a hand.

    Example: `housemath strategy --hand Th,6s --up 9d`

    Args:
        hand: Your cards, like `Th,6s` or `T,6`.
        up: The dealer's face-up card.
    """
    return out.show(strategy(hand=hand, up=up, settings=settings_of(settings)))
