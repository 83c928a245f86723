import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from housemath._apps.cli.arguments import Settings, pairs
from housemath._apps.cli.output import WORDS, Output
from housemath._apps.house import house
from housemath._apps.house.export import write_export
from housemath._apps.house.history import PAGE

Ledger = Annotated[
    Path | None, Parameter(help="The ledger's file. By default, house.db in your data folder.")
]

command = App(
    help="""Play for chips, under seeds that you can check. No real money.

Example: `housemath house bet dice under:50 --stake 1`"""
)


@command.command
def status(*, db: Ledger = None, out: Output = WORDS) -> int:
    """The balance, the hashes of the seeds, and any open hand.

    Example: `housemath house status`
    """
    with house(db) as cashier:
        return out.show(cashier.status())


@command.command
def bet(
    game: str,
    bet: str | None = None,
    /,
    *,
    stake: str | None = None,
    key: str | None = None,
    client: str | None = None,
    settings: Settings = None,
    db: Ledger = None,
    out: Output = WORDS,
) -> int:
    """Play one round, or open a hand.

    Example: `housemath house bet roulette red=1+straight:17=0.50`

    Args:
        game: dice, limbo, roulette, baccarat, blackjack, poker or slots/NAME.
        bet: The bet, as for `price`. Blackjack, poker and the slots need none.
        stake: Chips, in steps of 0.01. At poker, the stack that you take to the table.
        key: A name for the bet. One repeated with the same key is answered again, not played again.
        client: The client seed of a poker hand. By default, a random one.
    """
    with house(db) as cashier:
        rules = pairs(settings)
        return out.show(cashier.bet(game, bet, stake=stake, key=key, client=client, settings=rules))


@command.command
def act(action: str, /, *, step: str | None = None, db: Ledger = None, out: Output = WORDS) -> int:
    """Answer the open hand of blackjack or poker.

    Example: `housemath house act stand`

    Args:
        action: One that the hand allows. A raise names its total, like `raise:6`, or is `all-in`.
        step: The step that you answer, so that an action sent twice is refused.
    """
    with house(db) as cashier:
        return out.show(cashier.act(action, step=step))


@command.command
def rotate(*, client: str | None = None, db: Ledger = None, out: Output = WORDS) -> int:
    """Reveal the server seed, so that its rounds can be checked, and start the next.

    Example: `housemath house rotate --client my-own-words`

    Args:
        client: The next client seed. By default, a random one.
    """
    with house(db) as cashier:
        return out.show(cashier.rotate(client=client))


@command.command
def history(
    *, limit: str | None = None, before: str | None = None, db: Ledger = None, out: Output = WORDS
) -> int:
    """Your rounds, and the loss that was expected beside the real one.

    Example: `housemath house history --limit 5`

    Args:
        limit: How many of the last rounds. By default 20; with --json 10,000; with --csv all.
        before: Only rounds before the one with this number.
    """
    with house(db) as cashier:
        if out.csv and limit is None and before is None:
            write_export(cashier._batches(), sys.stdout)
            return 0
        usual = PAGE.most if out.json or out.csv else 20
        return out.show(cashier.history(limit=usual if limit is None else limit, before=before))


@command.command
def export(file: Path, /, *, db: Ledger = None, out: Output = WORDS) -> int:
    """Write every round to a table that `audit` can check.

    Example: `housemath house export bets.csv`

    Args:
        file: The CSV file to write.
    """
    with house(db) as cashier:
        return out.show(cashier.export(file))


@command.command
def refill(*, db: Ledger = None, out: Output = WORDS) -> int:
    """Add 1,000 chips.

    Example: `housemath house refill`
    """
    with house(db) as cashier:
        return out.show(cashier.refill())
