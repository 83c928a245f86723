"""`session`: what a staking plan does to a bankroll."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated

from housemath._core.errors import InputError, one_of
from housemath._core.figure import Figure, map_figure
from housemath._core.limits import Limit
from housemath._core.numbers import Number, read_amount, read_count
from housemath._core.parameters import Amount, Count, Local, NameOrFile, Param, Settings
from housemath._engine.bets import Bet
from housemath._engine.chances import analyser_of, law_of
from housemath._engine.game import Game
from housemath._engine.laws import Uncountable
from housemath._engine.options import settings_of
from housemath._games import registry
from housemath._questions.sessions.fates import Fan, Fate
from housemath._questions.sessions.plans import PLANS
from housemath._questions.sessions.ruin import ruin
from housemath._questions.sessions.terms import ROUNDS, SIMULATED, Terms, read_line, read_plans
from housemath._questions.sessions.views import PlanComparison, Session, notes_on
from housemath._questions.simulate.shards import read_workers

if TYPE_CHECKING:
    from housemath._questions.sessions.playing import Table

SESSIONS = Limit("simulated sessions", 5_000_000)
_WHEN_SHORT = ("stop", "all-in")
_BESIDE = 100_000_000  # Steps spent on a count that only stands beside a simulation or in a chart.


def session(
    game: Annotated[NameOrFile[registry.GameLike], Param(example="roulette")],
    bet: Annotated[Number | None, Param(example="red")] = None,
    /,
    *,
    plan: Annotated[
        str | Iterable[str], Param(choices=[*PLANS, "all"], example="martingale", repeatable=True)
    ] = "flat",
    bankroll: Annotated[Amount, Param(example="255")],
    base: Annotated[Amount, Param(example="1")] = 1,
    goal: Amount | None = None,
    rounds: Annotated[Count | None, Param(example=200)] = None,
    table_max: Amount | None = None,
    short: Annotated[str, Param(choices=_WHEN_SHORT)] = "stop",
    line: Number | Iterable[Number] | None = None,
    decimals: Count = 2,
    simulate: Annotated[Count | None, Param(metavar="SESSIONS")] = None,
    server: str | None = None,
    client: str | None = None,
    workers: Local[Count | None] = None,
    settings: Settings = None,
) -> Session | PlanComparison:
    """What a staking plan does to a bankroll: how the session ends, and what it costs.

    Example: `housemath session roulette red --plan martingale --bankroll 255 --rounds 200`

    Args:
        game: A name from `housemath games`, a slot file (.toml) or your own (.py).
        bet: The bet, unless the game has only one.
        bankroll: The balance at the start.
        plan: `flat`, `martingale`, `dalembert`, `fibonacci`, `paroli` or `labouchere`. Several,
            or `all`, stand side by side.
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
        settings: Change a rule of the game.

    Returns:
        A result whose `kind` is "plan", or "plans" for several side by side.

    >>> session("roulette", "red", bankroll=1, goal=2).ends.goal.exact
    Fraction(18, 37)
    """
    rules = registry.game(game, settings)
    wager, plans = rules.bet(bet), read_plans(plan)
    entries = read_line(line, plans)
    cent = wager.rounding.unit(read_count(decimals, "--decimals", most=18))
    shared = partial(
        Terms,
        bankroll=read_amount(bankroll, "the bankroll"),
        base=read_amount(base, "the base stake"),
        goal=None if goal is None else read_amount(goal, "the goal"),
        rounds=None if rounds is None else read_count(rounds, "--rounds", least=1, most=ROUNDS),
        table_max=None if table_max is None else read_amount(table_max, "the table maximum"),
        short=one_of(short, "value of --short", _WHEN_SHORT),
        cent=cent,
    )
    asked = [shared(plan=name, line=entries if name == "labouchere" else ()) for name in plans]
    sessions = None
    if simulate is not None:
        sessions = read_count(simulate, "--simulate", least=2, most=SESSIONS)
        SIMULATED.check(sessions * len(asked) * (asked[0].rounds or 0))
    study = _Study(rules, wager, server, client, read_workers(workers))
    answers = tuple(study.answer(terms, sessions) for terms in asked)
    if len(answers) == 1:
        return answers[0]
    return PlanComparison(plans=answers, seconds=sum(answer.seconds for answer in answers))


@dataclass
class _Study:
    """What the plans of one question share. `_idle` is the time that `seconds` leaves out."""

    game: Game
    bet: Bet
    server: str | None
    client: str | None
    workers: int
    _idle: float = 0.0

    def answer(self, terms: Terms, sessions: int | None) -> Session:
        start, counted, why = time.perf_counter() - self._idle, None, ""
        try:
            counted = self._count(terms, beside=sessions is not None)
        except Uncountable as error:
            why = "" if sessions else str(error)
        if counted and sessions:  # Without a last round, only the count tells the cost.
            SIMULATED.check(sessions * min(counted.mean_rounds.value, ROUNDS.most))
        if counted is None or sessions:
            fate, sessions = self._measure(terms, sessions)
        else:
            fate = counted
        dealer, edge = self.table.dealer if sessions else None, self.edge
        return Session(
            game=self.game.name,
            settings=settings_of(self.game.chosen),
            bet=self.bet.text,
            **{key: value for key, value in vars(terms).items() if key != "cent"},
            **vars(fate),
            edge=edge,
            expected_loss=edge and map_figure(lambda total: edge.number * total, fate.mean_wagered),
            exact=counted if sessions else None,
            sessions=sessions,
            server_seed=dealer.server if dealer else None,
            client_seed=dealer.client if dealer else None,
            notes=tuple(notes_on(terms, fate, self.bet, self.pays, why)),
            seconds=time.perf_counter() - self._idle - start,
            _title=self.game.bet_title(self.bet),
            _late_fan=None if terms.rounds else self._late_fan(terms, fate),
        )

    @cached_property
    def pays(self) -> dict[Fraction, Fraction] | None:
        """The chance of each pay, where that is counted and the stake never grows."""
        try:
            cases = self.bet.cases(law_of(self.game, self.bet))
        except Uncountable:
            return None
        pays: dict[Fraction, Fraction] = defaultdict(Fraction)
        for result, chance in cases:
            pays[self.bet.pays(result)] += chance
        return dict(pays) if all(self.bet.staked(result) == 1 for result, _ in cases) else None

    @cached_property
    def edge(self) -> Figure | None:
        if self.pays:
            return Figure.of(1 - sum(pay * chance for pay, chance in self.pays.items()))
        with suppress(Uncountable):
            return analyser_of(self.game, self.bet).counted_chances().edge
        return None

    @cached_property
    def table(self) -> "Table":
        from housemath._questions.sessions.playing import Table
        from housemath._questions.simulate.jobs import compile_game, read_stream

        if self.game.analyser:
            self.game.analyser(self.game).warm_up()
        dealer = compile_game(self.game, *read_stream(self.server, self.client, "hmac"))
        return Table(self.game, self.bet, dealer, self.workers)

    def _count(self, terms: Terms, *, beside: bool) -> Fate:
        if not self.pays:
            raise Uncountable(f"The chance of each payout of {self.game.name} is not counted")
        if terms.rounds is None:
            if self.pays.keys() == {1}:
                raise InputError("This bet always pushes, so nothing ends it. Give --rounds.")
            if closed := ruin(terms, self.pays):
                return closed
        start = time.perf_counter()
        from housemath._questions.sessions.counting import STEPS, count, warm

        warm(terms)
        self._idle += time.perf_counter() - start
        return count(terms, self.pays, _BESIDE if beside else STEPS.most)

    def _measure(self, terms: Terms, sessions: int | None) -> tuple[Fate, int]:
        start = time.perf_counter()
        import scipy.special  # noqa: F401

        from housemath._questions.sessions.measuring import enough_sessions, measure

        self.table.warm(terms)
        self._idle += time.perf_counter() - start
        sessions = sessions or enough_sessions(self.table, terms)
        return measure(self.table, terms, sessions, self.edge), sessions

    def _late_fan(self, terms: Terms, fate: Fate) -> Callable[[], Fan]:
        """The fan of a session without a last round, which is worked out if a chart is drawn."""
        rounds = min(max(round(3 * fate.mean_rounds.value), 1), ROUNDS.most)
        seeds, timed = (self.server, self.client), replace(terms, rounds=rounds)
        fan = partial(_fan, self.game, self.bet.text, seeds, self.workers, timed)
        # A game that was made in Python may not pickle, so the result cannot keep it.
        return fan if self.game.reload else partial(tuple, fan())


def _fan(
    game: Game, bet: str, seeds: tuple[str | None, str | None], workers: int, terms: Terms
) -> Fan:
    study = _Study(game, game.bet(bet), *seeds, workers)
    with suppress(Uncountable):
        return study._count(terms, beside=True)._fan
    return study._measure(terms, 1000)[0]._fan
