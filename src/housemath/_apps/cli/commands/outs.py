from housemath._apps.cli.output import WORDS, Output
from housemath._calculators.poker import outs


def command(
    hand: str,
    /,
    *,
    board: str,
    against: str | None = None,
    dead: str | None = None,
    pot: str | None = None,
    call: str | None = None,
    out: Output = WORDS,
) -> int:
    """The cards that help a poker hand, and the chance that one comes.

    Example: `housemath outs AhKh --board 7h2h9c --against QsQd --pot 150 --call 50`

    Args:
        hand: Your two cards, like AhKh.
        board: The flop, or the flop and the turn.
        against: The other player's two cards. An out then puts you ahead of them.
        dead: Cards known to be out of play.
        pot: The pot, with the bet that you face in it.
        call: What it costs to call.
    """
    return out.show(outs(hand, board=board, against=against, dead=dead, pot=pot, call=call))
