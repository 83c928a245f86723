from typing import Annotated

from cyclopts import Parameter

from housemath._apps.cli.arguments import GameName, Settings, path_or_name, settings_of
from housemath._apps.cli.output import WORDS_OR_CHART, ChartOutput
from housemath._questions.sessions import session


def command(
    game: GameName,
    bet: str | None = None,
    /,
    *,
    bankroll: str,
    plan: list[str] | None = None,
    base: str = "1",
    goal: str | None = None,
    rounds: str | None = None,
    table_max: str | None = None,
    short: str = "stop",
    line: str | None = None,
    decimals: str = "2",
    simulate: Annotated[str | None, Parameter(metavar="SESSIONS")] = None,
    server: str | None = None,
    client: str | None = None,
    workers: str | None = None,
    settings: Settings = None,
    out: ChartOutput = WORDS_OR_CHART,
) -> int:
    """What a staking plan does to a bankroll: how the session ends, and what it costs.

    Example: `housemath session roulette red --plan martingale --bankroll 255 --rounds 200`

    Args:
        bet: The bet, unless the game has only one.
        bankroll: The balance at the start.
        plan: `flat` (the default), `martingale`, `dalembert`, `fibonacci`, `paroli` or
            `labouchere`. Several, or `all`, stand side by side.
        base: The stake that a plan starts from.
        goal: Stop at this balance or above.
        rounds: Stop after so many. A flat plan with a goal may do without: the gambler's ruin.
        table_max: No stake is larger than this.
        short: When the next stake is above the balance: `stop`, or go `all-in`.
        line: Labouchere's first line, in base stakes. By default, 1,2,3,4.
        decimals: The currency's decimals, to which some games round their payouts down.
        simulate: Play so many sessions through the game's real rule.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
        workers: Threads to use; all cores by default. The tallies are the same for any number.
    """
    return out.show(
        session(
            path_or_name(game),
            bet,
            plan=plan or "flat",
            bankroll=bankroll,
            base=base,
            goal=goal,
            rounds=rounds,
            table_max=table_max,
            short=short,
            line=line,
            decimals=decimals,
            simulate=simulate,
            server=server,
            client=client,
            workers=workers,
            settings=settings_of(settings),
        )
    )
