from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._calculators.poker import equity


def command(
    *hands: str,
    board: str | None = None,
    dead: str | None = None,
    simulate: str | None = None,
    seed: str | None = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """Each poker hand's or range's share of the pot, in Texas hold'em.

    Example: `housemath equity AhKh QQ+,AKs --board 7h2h9c`

    Args:
        hands: Two to nine hands like AhKd, or ranges like QQ+,AKs,A5s-A2s:0.5 or random.
        board: The flop, with the turn and the river if they are known, like Kh7d2c.
        dead: Cards known to be out of play.
        simulate: Simulate this many deals instead of counting them all.
        seed: Repeat a simulation. Without one, the seed is random, and the answer shows it.
    """
    return out.show(equity(*hands, board=board, dead=dead, simulate=simulate, seed=seed))
