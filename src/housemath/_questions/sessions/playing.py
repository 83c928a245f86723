"""Simulates sessions through the game's real rule, one after another along the nonces.

A round's result does not depend on the stake, so threads deal results ahead, and one compiled loop
runs the sessions through them in order. That loop pauses when it needs more results, and when a
double or split costs more than the balance. Such a round is replayed in Python, by a player who
keeps within the balance, and the loop resumes. Money is in whole units, as in `plans`.
"""

import math
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numba import typeof

from housemath._core.errors import InputError
from housemath._core.messages import msg
from housemath._core.names import NameText
from housemath._core.progress import progress
from housemath._engine.bets import Bet
from housemath._engine.compiled.game import count_results
from housemath._engine.compiled.jit import compiled
from housemath._engine.game import Game
from housemath._engine.players import ChartPlayer
from housemath._engine.sampling import affordable_count
from housemath._engine.scheme import NONCE, Seeds
from housemath._questions.sessions.plans import (
    CEILING,
    PLAYING,
    SHORT,
    TIME,
    SessionRules,
    end_at,
    multiply,
    next_stake,
    payout,
    start_plan,
    update_plan,
)
from housemath._questions.sessions.summary import checkpoints
from housemath._questions.sessions.terms import ROUNDS, SIMULATED, SessionTerms, mixed_numbers
from housemath._questions.simulate.jobs import compile_game, compiled_faults
from housemath._questions.simulate.shards import read_workers, shards, thread_pool
from housemath._questions.simulate.simulation import RESULTS

# The entries of `saved`, which keeps the loop's variables while it is paused.
_SESSION, _PLAYED, _BALANCE, _HEAD, _TAIL, _CHECKPOINT, _STAKE = range(7)
_DONE, _UNCOVERED, _OVERFLOW = range(3)  # Why the loop paused.
_HISTORY_SESSIONS = 20_000
_SHARD_ROUNDS = 128_000


class SessionLog(NamedTuple):
    """The first six are by [session]. `SessionSummary` explains `added` and `uncovered`."""

    end: Any
    balance: Any
    rounds: Any
    wagered: Any
    added: Any
    uncovered: Any
    checkpoints: Any  # The last one is the most rounds that a session may have.
    history: Any  # [session, checkpoint]: the balance, for the first sessions only.


def _play_sessions(
    rules: SessionRules, log: SessionLog, saved: Any, plan: Any, table: Any, rows: Any, at: int
) -> tuple[int, int]:
    """Play from round `at`, and return why and where it paused.

    `rows` gives each round's row in the pay `table`, and `plan[head:tail]` is the plan's state.
    """
    session, played, balance = saved[_SESSION], saved[_PLAYED], saved[_BALANCE]
    head, tail, checkpoint = saved[_HEAD], saved[_TAIL], saved[_CHECKPOINT]
    pays, staked, reason, stake = table[0], table[1], _DONE, 0
    while session < len(log.end):
        if tail == 0:  # A new session begins.
            head, tail = start_plan(rules, plan)
            played, balance, checkpoint = 0, rules.bankroll, 0
        end, stake = end_at(rules, balance), next_stake(rules, plan, head, tail, balance)
        if end == PLAYING:
            end = TIME if played == log.checkpoints[-1] else SHORT if stake == 0 else PLAYING
        while checkpoint < len(log.checkpoints) and (
            end != PLAYING or played == log.checkpoints[checkpoint]
        ):
            if session < len(log.history):
                log.history[session, checkpoint] = balance
            checkpoint += 1
        if end != PLAYING:
            log.end[session], log.balance[session], log.rounds[session] = end, balance, played
            session, tail = session + 1, 0
            continue
        if at == len(rows):
            break
        cost, paid = multiply(stake, staked, rows[at]), payout(rules, stake, pays, rows[at])
        if cost > balance or balance - cost + paid >= CEILING:
            reason = _UNCOVERED if cost > balance else _OVERFLOW
            break
        head, tail = update_plan(rules, plan, head, tail, stake, paid - cost)
        log.wagered[session] += stake
        if cost != stake:
            log.added[session] += cost - stake
        balance, played, at = balance + paid - cost, played + 1, at + 1
    saved[_SESSION], saved[_PLAYED], saved[_BALANCE] = session, played, balance
    saved[_HEAD], saved[_TAIL], saved[_CHECKPOINT], saved[_STAKE] = head, tail, checkpoint, stake
    return reason, at


class BankrollLimitedPlayer:
    """Takes the chart's best action that `spare`, the balance left in first stakes, covers."""

    def __init__(self, game: Game, chart: list[int], spare: Fraction) -> None:
        self._player, self._spare = ChartPlayer(chart), spare
        self._costs = [game.cost_of([action]) for action in game.actions]

    def choose(self, situation: int, allowed: int) -> int:
        covered = sum(1 << action for action, cost in enumerate(self._costs) if cost <= self._spare)
        action = self._player.choose(situation, allowed & covered)
        self._spare -= self._costs[action]
        return action


class _ScaleChanged(Exception):
    """A new pay needs a smaller unit of money, so play starts again from the first nonce."""


class SessionSimulator:
    """Plays one bet on one pair of seeds, and builds its pay table from results as they come."""

    def __init__(
        self, game: Game, bet: Bet, server: str | None, client: str | None, workers: int
    ) -> None:
        if game.analyser:
            game.analyser(game).warm_up()
        self.game, self.bet, self.compiled_game = game, bet, compile_game(game, server, client)
        # Threads deal ahead of need, so more threads than cores would only waste rounds.
        self._workers = min(workers, read_workers(None))
        self.denominator = 1  # The common denominator of all pays so far.
        self._chart = self.compiled_game.chart.tolist()
        self._row_of: dict[int, int] = {}  # Each result's row in the table.
        # What each row pays and what it stakes, as `mixed_numbers` of the first stake.
        self._table = np.empty((2, 0, 3), np.int64)

    def compile(self, terms: SessionTerms) -> Any:
        """The compiled loop itself: Numba's dispatcher would check every type on each call."""
        loop: Any = compiled(_play_sessions)
        if not loop.signatures:
            array = np.empty(0, np.int64)
            sample = (terms.rules(1), _new_log(0, 1), array, array, self._table, array, 0)
            loop.compile(tuple(map(typeof, sample)))
        return loop.overloads[loop.signatures[0]].entry_point

    def play(self, terms: SessionTerms, sessions: int) -> SessionLog:
        """Without a last round, a session is cut off at the most rounds that one may have."""
        while True:
            with suppress(_ScaleChanged):
                return self._play(terms, sessions)

    def _play(self, terms: SessionTerms, sessions: int) -> SessionLog:
        rounds, scale = terms.rounds or ROUNDS.most, terms.scale(self.denominator)
        rules, log, loop = terms.rules(scale[0]), _new_log(sessions, rounds), self.compile(terms)
        saved, plan_state = np.zeros(7, np.int64), np.empty(len(terms.line) + rounds + 1, np.int64)

        def rows_of(results: list[int]) -> list[int]:
            if new := [result for result in results if result not in self._row_of]:
                self._add_rows(new)
                if terms.scale(self.denominator) != scale:
                    raise _ScaleChanged
            return [self._row_of[result] for result in results]

        ranges = shards(NONCE.most, affordable_count(self.game, 10 * _SHARD_ROUNDS) // 10)
        dealing = thread_pool(self._deal, ranges, self._workers)
        with dealing as pool, progress(msg("Playing sessions"), sessions) as advance:
            while (finished := int(saved[_SESSION])) < sessions:
                with compiled_faults(self.game):
                    _, (first, results, indices) = next(pool.answers)
                SIMULATED.check(first)
                rows = np.array(rows_of(results), np.int64)[indices]
                reason, at = loop(rules, log, saved, plan_state, self._table, rows, 0)
                while reason == _UNCOVERED:
                    log.uncovered[saved[_SESSION]] = True
                    balance = Fraction(int(saved[_BALANCE]), int(saved[_STAKE]))
                    (rows[at],) = rows_of([self._replay(first + at, balance)])
                    reason, at = loop(rules, log, saved, plan_state, self._table, rows, at)
                if reason == _OVERFLOW:
                    raise InputError(
                        msg(
                            "A session's balance grew past 10^18 of the smallest unit of "
                            "money. Give a [--goal] or a [--table-max]."
                        )
                    )
                advance(int(saved[_SESSION]) - finished)
        return log

    def _add_rows(self, results: list[int]) -> None:
        RESULTS.check(len(self._row_of) + len(results))
        pays, staked = list(map(self.bet.pays, results)), list(map(self.bet.staked, results))
        self.denominator = math.lcm(self.denominator, *(x.denominator for x in pays + staked))
        self._row_of |= {result: row for row, result in enumerate(results, len(self._row_of))}
        self._table = np.hstack([self._table, [mixed_numbers(pays), mixed_numbers(staked)]])

    def _replay(self, nonce: int, balance: Fraction) -> int:
        """A round's result for a player with this balance, which is in first stakes."""
        game, seeds = self.game, Seeds(self.compiled_game.server, self.compiled_game.client, nonce)
        player = BankrollLimitedPlayer(game, self._chart, balance - 1)
        result = game.rule(game.stream(seeds), game.settings, player)
        if self.bet.staked(result) > balance:
            raise InputError(
                msg(
                    "A round of {game} put up more than the balance, with no choice to stake "
                    "less. A session cannot play it; simulate can.",
                    game=NameText(game.name),
                )
            )
        return result

    def _deal(self, first: int, count: int) -> tuple[int, list[int], Any]:
        """The first nonce, the distinct results, and each round's index among those."""
        results = self.compiled_game.results(first, count)
        if key := self.bet.key:
            return first, list(key.examples), key.of(results).astype(np.intp)
        distinct = sorted(count_results(results))
        return first, distinct, np.searchsorted(distinct, results)


def _new_log(sessions: int, rounds: int) -> SessionLog:
    at = np.array(checkpoints(rounds), np.int64)
    dtypes = (np.int8, np.int64, np.int32, np.float64, np.float64, np.bool_)
    history = np.zeros((min(sessions, _HISTORY_SESSIONS), len(at)), np.int64)
    return SessionLog._make([*(np.zeros(sessions, dtype) for dtype in dtypes), at, history])
