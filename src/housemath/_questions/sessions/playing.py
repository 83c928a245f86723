"""Sessions played through the game's real rule, one after another along the nonces."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numba import typeof

from housemath._core.errors import InputError
from housemath._core.progress import progress
from housemath._engine.bets import Bet
from housemath._engine.compiled.game import CompiledGame, count_results
from housemath._engine.compiled.jit import compiled
from housemath._engine.game import Game
from housemath._engine.sampling import affordable
from housemath._engine.scheme import NONCE, Seeds
from housemath._questions.sessions.fates import marks
from housemath._questions.sessions.limited_player import within_means
from housemath._questions.sessions.plans import (
    CEILING,
    PLAYING,
    SHORT,
    TIME,
    SessionRules,
    end_at,
    next_stake,
    payout,
    start_plan,
    times,
    update_plan,
)
from housemath._questions.sessions.terms import ROUNDS, SIMULATED, Terms, ratios
from housemath._questions.simulate.jobs import compiled_faults
from housemath._questions.simulate.shards import read_workers, shards, thread_pool
from housemath._questions.simulate.simulation import RESULTS

# Where play stands between two calls of the kernel.
SESSION, PLAYED, BALANCE, HEAD, TAIL, MARK, STAKE = range(7)
_DONE, _UNCOVERED, _TOO_RICH = range(3)
_FANNED = 20_000  # The fan is drawn from so many sessions.
_SHARD = 128_000


class Log(NamedTuple):
    """An entry for each session. Money is in ticks."""

    end: Any
    balance: Any
    rounds: Any
    wagered: Any
    added: Any
    uncovered: Any
    marks: Any
    fan: Any  # The first sessions' balances at those marks.


def _play(
    rules: SessionRules,
    log: Log,
    seat: Any,
    plan_state: Any,
    pays: Any,
    staked: Any,
    rows: Any,
    at: int,
) -> tuple[int, int]:
    """Play the `rows` of pays from `at` on. Returns why it stopped, and where."""
    session, played, balance, mark = seat[SESSION], seat[PLAYED], seat[BALANCE], seat[MARK]
    head, tail, why, stake = seat[HEAD], seat[TAIL], _DONE, 0
    while session < len(log.end):
        if tail == 0:
            head, tail = start_plan(rules, plan_state)
            played, balance, mark = 0, rules.bankroll, 0
        end, stake = end_at(rules, balance), next_stake(rules, plan_state, head, tail, balance)
        if end == PLAYING:
            end = TIME if played == log.marks[-1] else SHORT if stake == 0 else PLAYING
        while mark < len(log.marks) and (end != PLAYING or played == log.marks[mark]):
            if session < len(log.fan):
                log.fan[session, mark] = balance
            mark += 1
        if end != PLAYING:
            log.end[session], log.balance[session], log.rounds[session] = end, balance, played
            session, tail = session + 1, 0
            continue
        if at == len(rows):
            break
        put_up, paid = times(stake, staked, rows[at]), payout(rules, stake, pays, rows[at])
        if put_up > balance or balance - put_up + paid >= CEILING:
            why = _UNCOVERED if put_up > balance else _TOO_RICH
            break
        head, tail = update_plan(rules, plan_state, head, tail, stake, paid - put_up)
        log.wagered[session] += stake
        if put_up != stake:
            log.added[session] += put_up - stake
        balance, played, at = balance + paid - put_up, played + 1, at + 1
    seat[SESSION], seat[PLAYED], seat[BALANCE], seat[MARK] = session, played, balance, mark
    seat[HEAD], seat[TAIL], seat[STAKE] = head, tail, stake
    return why, at


class _Finer(Exception):
    """A pay came that the ticks cannot hold, so play starts again with finer ones."""


@dataclass
class Table:
    """A game, a bet and the seeds. It learns the pays as they come."""

    game: Game
    bet: Bet
    dealer: CompiledGame
    workers: int
    parts: int = 1  # Every pay so far is a whole number of these parts of the stake.
    _rows: dict[int, int] = field(default_factory=dict)  # Of each result, in the two lists below.
    _pays: Any = field(default_factory=lambda: np.empty((0, 3), np.int64))
    _staked: Any = field(default_factory=lambda: np.empty((0, 3), np.int64))

    def __post_init__(self) -> None:
        self._chart = self.dealer.chart.tolist()

    def warm(self, terms: Terms) -> None:
        self._kernel(terms)

    def play(self, terms: Terms, sessions: int) -> Log:
        """Without a last round, a session is cut off at the most that one may have."""
        while True:
            try:
                return self._play(terms, sessions)
            except _Finer:
                continue

    def _kernel(self, terms: Terms) -> Any:
        """The compiled function itself: its dispatcher would look at every type on each call."""
        kernel: Any = compiled(_play)
        if not kernel.signatures:
            row = np.empty(0, np.int64)
            sample = (terms.rules(1), _new_log(0, 1), row, row, self._pays, self._staked, row, 0)
            kernel.compile(tuple(map(typeof, sample)))
        return kernel.overloads[kernel.signatures[0]].entry_point

    def _play(self, terms: Terms, sessions: int) -> Log:
        rounds, ticks = terms.rounds or ROUNDS.most, terms.scale(self.parts)
        rules, log, kernel = terms.rules(ticks[0]), _new_log(sessions, rounds), self._kernel(terms)
        seat, plan_state = np.zeros(7, np.int64), np.empty(len(terms.line) + rounds + 1, np.int64)

        def rows_of(results: list[int]) -> Any:
            rows = self._learn(results)
            if terms.scale(self.parts) != ticks:
                raise _Finer
            return rows

        parts = shards(NONCE.most, affordable(self.game, 10 * _SHARD) // 10)
        # Each thread deals ahead, so those beyond the cores would only deal rounds nobody plays.
        dealing = thread_pool(self._deal, parts, min(self.workers, read_workers(None)))
        with dealing as crew, progress("Playing sessions", sessions) as show:
            while (before := int(seat[SESSION])) < sessions:
                with compiled_faults(self.game):
                    _, (first, results, places) = next(crew.answers)
                SIMULATED.check(first)
                rows, at = rows_of(results)[places], 0
                while True:
                    why, at = kernel(
                        rules, log, seat, plan_state, self._pays, self._staked, rows, at
                    )
                    if why != _UNCOVERED:
                        break
                    log.uncovered[seat[SESSION]] = True
                    means = Fraction(int(seat[BALANCE]), int(seat[STAKE]))
                    result = self._replay(first + at, means)
                    rows[at] = self._rows[result] if result in self._rows else rows_of([result])[0]
                if why == _TOO_RICH:
                    raise InputError(
                        "A session's balance grew past 10^18 of the smallest unit of money. "
                        "Give a --goal or a --table-max."
                    )
                show(int(seat[SESSION]) - before)
        return log

    def _learn(self, results: list[int]) -> Any:
        if new := [result for result in results if result not in self._rows]:
            RESULTS.check(len(self._rows) + len(new))
            pays, staked = ([read(r) for r in new] for read in (self.bet.pays, self.bet.staked))
            self.parts = math.lcm(self.parts, *(x.denominator for x in pays + staked))
            self._rows |= {result: row for row, result in enumerate(new, len(self._rows))}
            self._pays = np.concatenate([self._pays, ratios(pays)])
            self._staked = np.concatenate([self._staked, ratios(staked)])
        return np.array([self._rows[result] for result in results], np.int64)

    def _replay(self, nonce: int, means: Fraction) -> int:
        draws = self.game.stream(Seeds(self.dealer.server, self.dealer.client, nonce))
        return within_means(self.game, self.bet, self._chart, draws, means)

    def _deal(self, first: int, count: int) -> tuple[int, list[int], Any]:
        """The first nonce, the results that came, and each round's place among those."""
        results = self.dealer.results(first, count)
        if key := self.bet.key:
            return first, list(key.examples), key.of(results).astype(np.intp)
        seen = sorted(count_results(results))
        return first, seen, np.searchsorted(seen, results)


def _new_log(sessions: int, rounds: int) -> Log:
    at = np.array(marks(rounds), np.int64)
    kinds = (np.int8, np.int64, np.int32, np.float64, np.float64, np.bool_)
    end, balance, played, wagered, added, uncovered = (np.zeros(sessions, kind) for kind in kinds)
    fan = np.zeros((min(sessions, _FANNED), len(at)), np.int64)
    return Log(end, balance, played, wagered, added, uncovered, at, fan)
