"""`session`: what a staking plan does to a bankroll.

This module reads the question, and `solver` answers it.
"""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from housemath._core.errors import InputError, one_of, quoted
from housemath._core.language import using_language
from housemath._core.limits import Limit
from housemath._core.messages import msg, parameter
from housemath._core.numbers import Number, read_amount, read_count, read_rate, split_values
from housemath._core.parameters import Amount, Count, Local, NameOrFile, Param, Settings
from housemath._engine.bets import Bet
from housemath._engine.game import Game
from housemath._engine.scheme import read_nonce
from housemath._engine.workers.threads import read_workers
from housemath._games import registry
from housemath._questions.sessions.auto_bet import AutoBet, read_change
from housemath._questions.sessions.named_plans import PLANS, USUAL_LINE, labouchere_with
from housemath._questions.sessions.plan import Plan, load_plan
from housemath._questions.sessions.replay import SessionReplay
from housemath._questions.sessions.solver import SessionSolver
from housemath._questions.sessions.terms import ROUNDS, SIMULATED, SessionTerms
from housemath._questions.sessions.views import PlanComparison, Session

PlanLike: TypeAlias = str | Path | Plan

SESSIONS = Limit(msg("simulated sessions"), 5_000_000)
LINE = Limit(msg("entries in a Labouchere line"), 1000)
_WHEN_SHORT = ("stop", "all-in")
_PLAIN_SPELLING = str.maketrans("èÈ", "ee", "'’")


def session(
    game: Annotated[NameOrFile[registry.GameLike], Param(example="roulette")],
    bet: Annotated[Number | None, Param(example="red")] = None,
    /,
    *,
    plan: Annotated[
        PlanLike | Iterable[PlanLike] | None,
        Param(kind="name", choices=[*PLANS, "all"], example="martingale", repeatable=True),
    ] = None,
    bankroll: Annotated[Amount | None, Param(example="255")] = None,
    base: Annotated[Amount, Param(example="1")] = 1,
    goal: Amount | None = None,
    rounds: Annotated[Count | None, Param(example=200)] = None,
    table_max: Amount | None = None,
    short: Annotated[str, Param(choices=_WHEN_SHORT)] = "stop",
    line: Number | Iterable[Number] | None = None,
    on_loss: str | None = None,
    on_win: str | None = None,
    reset_after: Count | None = None,
    stop_loss: Amount | None = None,
    wager: Amount | None = None,
    rakeback: Number | None = None,
    bonus: Amount | None = None,
    times: Amount | None = None,
    decimals: Count = 2,
    replay: Annotated[tuple[str, str] | None, Param(kind="pair", metavar="SERVER CLIENT")] = None,
    nonce: Count = 0,
    simulate: Annotated[Count | None, Param(metavar="SESSIONS")] = None,
    server: str | None = None,
    client: str | None = None,
    workers: Local[Count | None] = None,
    multiplier: Number | None = None,
    settings: Settings = None,
) -> Session | PlanComparison | SessionReplay:
    """What a staking plan does to a bankroll: how the session ends, and what it costs.

    Example: `housemath session roulette red --plan martingale --bankroll 255 --rounds 200`

    Args:
        game: A name from `housemath games`, a slot file (.toml) or your own (.py).
        bet: The bet, unless the game has only one.
        bankroll: The balance at the start.
        plan: `flat` (the default), `martingale`, `dalembert`, `fibonacci`, `paroli`, `labouchere`
            or your own (.py). Several, or `all`, stand side by side.
        base: The stake that a plan starts from.
        goal: Stop at this balance or above.
        rounds: Stop after so many. A flat plan with a goal may do without: the gambler's ruin.
        table_max: No stake is larger than this.
        short: When the next stake is above the balance: `stop`, or go `all-in`.
        line: Labouchere's first line, in base stakes. By default, 1,2,3,4.
        on_loss: In place of a plan, the stake after a loss: `reset` (the default), `keep`, `x3`,
            `+12%`, `-10%`, or `+2` base stakes.
        on_win: The stake after a win, written in the same way.
        reset_after: After so many losses in a row, go back to the base stake.
        stop_loss: Stop once the balance is this much or more below the start.
        wager: Stop once this much has been staked in all.
        rakeback: The share of each stake that the site gives back, like `0.05%`.
        bonus: A bankroll that must be wagered `--times` times before it is yours.
        times: How many times the bonus must be wagered.
        decimals: The currency's decimals. Your plan's stakes and some games' payouts are rounded
            down to them.
        replay: Play one session through these revealed seeds, and show each round.
        nonce: The first nonce of a replay.
        simulate: Play so many sessions through the game's real rule.
        server: The server seed. Without one, it is random.
        client: The client seed. Without one, it is random.
        workers: Threads to use; all cores by default. The tallies are the same for any number.
        multiplier: What a win pays, stake included, if the screen shows other pays than ours.
        settings: Change a rule of the game.

    Returns:
        A result whose `kind` is "plan", "plans" for several side by side, or "replay".

    >>> session("roulette", "red", bankroll=1, goal=2).ends.goal.exact
    Fraction(18, 37)
    """
    rules = registry.with_multiplier(game, settings, multiplier).for_bet(bet)
    auto_bet = _read_auto_bet(on_loss, on_win, reset_after)
    plans = _read_plans("flat" if plan is None else plan)
    if auto_bet and plan is not None:
        raise InputError(
            msg("[--on-loss], [--on-win] and [--reset-after] make a plan. Leave out [--plan].")
        )
    if bonus is not None and goal is not None:
        raise InputError(msg("A bonus is played until it is cleared. Leave out [--goal]."))
    entries, places = _read_line(line, plans), read_count(decimals, parameter("decimals"), most=18)
    shared: dict[str, Any] = {
        **_read_bankroll(bankroll, wager, bonus, times),
        "base": read_amount(base, msg("the base stake")),
        "goal": None if goal is None else read_amount(goal, msg("the goal")),
        "rounds": None
        if rounds is None
        else read_count(rounds, parameter("rounds"), least=1, most=ROUNDS),
        "table_max": None
        if table_max is None
        else read_amount(table_max, msg("the table maximum")),
        "stop_loss": None if stop_loss is None else _read_stop_loss(stop_loss),
        "rakeback": Fraction(0) if rakeback is None else read_rate(rakeback, parameter("rakeback")),
        "short": one_of(short, msg("value of [--short]"), _WHEN_SHORT),
        "currency_unit": Fraction(1, 10**places),
    }
    if auto_bet:
        plans, shared["auto_bet"], shared["reset_after"] = (
            [auto_bet.plan],
            auto_bet,
            auto_bet.reset_after,
        )
        shared |= {"on_loss": str(auto_bet.on_loss), "on_win": str(auto_bet.on_win)}
    if replay is not None:
        server, client = _read_replay(replay, len(plans), server, client, simulate)
    solvers: dict[tuple[str, ...], SessionSolver] = {}  # Plans on the same bets share their rounds.
    asked = []
    for each in plans:
        bets, first = _bets_of(rules, each, bet)
        own: dict[str, Any] = {
            "plan": str(each.name),
            "staking": each,
            "first_bet": first,
            "line": (),
        }
        if each is PLANS["labouchere"]:
            own |= {"staking": labouchere_with(entries), "line": entries}
        solver = SessionSolver(rules, bets, server, client, read_workers(workers))
        terms = SessionTerms(**shared, **own, payout_unit=bets[0].rounding.unit(places))
        asked.append((solvers.setdefault(tuple(it.text for it in bets), solver), terms))
    if replay is not None:
        return asked[0][0].replay(asked[0][1], read_nonce(nonce), places)
    sessions = None
    if simulate is not None:
        sessions = read_count(simulate, parameter("simulate"), least=2, most=SESSIONS)
        SIMULATED.check(sessions * len(asked) * (shared["rounds"] or 0))
    answers = tuple(solver.answer(terms, sessions, places) for solver, terms in asked)
    if len(answers) == 1:
        return answers[0]
    return PlanComparison(plans=answers, seconds=sum(answer.seconds for answer in answers))


def _read_stop_loss(amount: Number) -> Fraction:
    """People write it as 30 or as -30."""
    size: Any = amount.strip().lstrip("-−") if isinstance(amount, str) else abs(amount)
    return read_amount(size, parameter("stop-loss"))


def _read_replay(seeds: object, plans: int, *others: object) -> tuple[str, str]:
    if not isinstance(seeds, tuple | list) or len(seeds) != 2:
        raise InputError(msg("[--replay] takes the server seed and then the client seed."))
    if plans > 1 or any(other is not None for other in others):
        raise InputError(
            msg(
                "[--replay] plays one plan once, on its own seeds. Leave out the other plans, "
                "[--server], [--client] and [--simulate]."
            )
        )
    return seeds[0], seeds[1]


def _read_plans(plans: PlanLike | Iterable[PlanLike]) -> list[Plan]:
    """The plans that are named, once each.

    >>> [plan.name for plan in _read_plans(["D'Alembert, flat", "flat"])]
    ['dalembert', 'flat']
    """
    found: list[Plan] = []
    for each in [plans] if isinstance(plans, str | Plan | Path) else list(plans) or [""]:
        if isinstance(each, Plan | Path):
            found.append(load_plan(each) if isinstance(each, Path) else each)
            continue
        for typed in map(str, split_values(each) or [""]):
            if typed.lower().endswith(".py"):
                raise InputError(
                    msg(
                        "Unknown plan {name}. In Python, only a Path loads a file.",
                        name=quoted(typed),
                    )
                )
            name = one_of(typed.translate(_PLAIN_SPELLING), msg("plan"), (*PLANS, "all"))
            found += PLANS.values() if name == "all" else [PLANS[name]]
    found = list({id(plan): plan for plan in found}.values())
    if len({plan.name for plan in found}) < len(found):
        raise InputError(msg("Two of the plans have the same name. Rename yours."))
    return found


def _read_auto_bet(
    on_loss: Number | None, on_win: Number | None, reset_after: Number | None
) -> AutoBet | None:
    if on_loss is None and on_win is None and reset_after is None:
        return None
    losses = None
    if reset_after is not None:
        losses = read_count(reset_after, parameter("reset-after"), least=1, most=ROUNDS)
    return AutoBet(read_change(on_loss, "on-loss"), read_change(on_win, "on-win"), losses)


def _read_line(line: Number | Iterable[Number] | None, plans: list[Plan]) -> tuple[Fraction, ...]:
    if line is not None and PLANS["labouchere"] not in plans:
        raise InputError(
            msg("[--line] belongs to Labouchere's plan. Add [--plan labouchere], or drop it.")
        )
    entries = split_values(USUAL_LINE if line is None else line) or [""]
    LINE.check(len(entries))
    return tuple(read_amount(entry, msg("an entry of [--line]")) for entry in entries)


def _read_bankroll(
    bankroll: Number | None, wager: Number | None, bonus: Number | None, times: Number | None
) -> dict[str, Any]:
    """The bankroll, the wagering target and the bonus that is short for both."""
    if bonus is None and times is None:
        if bankroll is None:
            raise InputError(msg("Give the balance at the start, such as [--bankroll 100]."))
        target = None if wager is None else read_amount(wager, parameter("wager"))
        return {"bankroll": read_amount(bankroll, msg("the bankroll")), "wager": target}
    if bonus is None or times is None or bankroll is not None or wager is not None:
        raise InputError(
            msg(
                "Give a bonus as [--bonus 100] with [--times 40], which stand for [--bankroll] and "
                "[--wager]. With a deposit on top, give those two instead."
            )
        )
    amount = read_amount(bonus, parameter("bonus"))
    multiple = read_amount(
        times.strip("xX× ") if isinstance(times, str) else times, parameter("times")
    )
    return {"bankroll": amount, "wager": amount * multiple, "bonus": amount}


def _bets_of(game: Game, plan: Plan, typed: Number | None) -> tuple[tuple[Bet, ...], int]:
    """The plan's bets, and the place of the one that it starts with."""
    if not plan.bets:
        return (game.bet(typed),), 0
    with using_language(None):  # A plan's file means the same to every user.
        bets = tuple(game.bet(str(text)) for text in plan.bets)
    texts = [bet.text for bet in bets]
    first = texts[0] if typed is None else game.bet(typed).text
    return bets, texts.index(one_of(first, msg("bet of this plan"), texts))
