"""Recomputes rounds from their seeds: in Python at first, and compiled once that pays off."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from housemath._engine.draws import Stream
from housemath._engine.game import Game
from housemath._engine.players import ChartPlayer
from housemath._engine.scheme import Scheme
from housemath._questions.audit.seeds import SeedPair

MIN_ROUNDS = 10_000  # In the whole audit, before anything is compiled. Fewer need no Numba.
MIN_ROUNDS_PER_RULE = 500  # Before that rule is compiled.
_MIN_ROUNDS_PER_PAIR = 4  # In one batch, before those seeds are prepared for compiled code.
_NO_DECISIONS = ChartPlayer(())


class PreparedSeeds(NamedTuple):
    """A batch's seed pairs, each with the address of its HMAC state for compiled code, or 0."""

    pairs: Sequence[Any]
    addresses: Any
    sources: list[Any]  # They keep the memory at those addresses alive.


class Replayer:
    def __init__(self) -> None:
        self.compile_seconds: dict[object, float] = {}  # The time that each first use took.
        self._rounds_by_rule: Counter[object] = Counter()
        self._signer = lru_cache(64)(lambda game, server: game.scheme.signer(server))

    def stream(self, game: Game, pair: SeedPair, nonce: int) -> Stream:
        return Stream(game.scheme, self._signer(game, pair.server), pair.client, nonce)

    def result(self, game: Game, pair: SeedPair, nonce: int) -> int:
        """The result of one round of a game that has no decisions."""
        return game.rule(self.stream(game, pair, nonce), game.settings, _NO_DECISIONS)

    def chained_results(self, game: Game, hashes: Sequence[str]) -> list[int]:
        """The results of rounds in a hash chain, each of which follows from its hash alone."""
        scheme, rule, settings = game.scheme, game.rule, game.settings
        streams = (Stream(scheme, sign, "", 0) for sign in map(scheme.signer, hashes))
        return [rule(stream, settings, _NO_DECISIONS) for stream in streams]

    def prepare(self, schemes: list[Scheme], pairs: list[Any], rounds: Any) -> PreparedSeeds:
        """`rounds` is an array of how many rounds each pair will be asked for."""
        seeds = PreparedSeeds(pairs, np.zeros(len(pairs), np.int64), [])
        if self._rounds_by_rule.total() + rounds.sum() < MIN_ROUNDS:
            return seeds
        for code in np.flatnonzero(rounds >= _MIN_ROUNDS_PER_PAIR).tolist():
            with self._timing_first_use("hmac"):
                from housemath._engine.compiled.sources import open_source

                source = open_source(schemes[code], pairs[code].server, pairs[code].client, "hmac")
            seeds.sources.append(source)
            seeds.addresses[code] = source.memory.ctypes.data
        return seeds

    def results(self, game: Game, seeds: PreparedSeeds, pair_codes: Any, nonces: Any) -> Any:
        """The results of many rounds. Round i has `seeds.pairs[pair_codes[i]]` and `nonces[i]`."""
        self._rounds_by_rule[game.rule] += len(nonces)
        results, addresses = np.zeros(len(nonces), np.int64), seeds.addresses[pair_codes]
        fast = (addresses != 0) & (self._rounds_by_rule[game.rule] >= MIN_ROUNDS_PER_RULE)
        if fast.any():
            with self._timing_first_use(game.rule):
                from housemath._engine.compiled.replay import replay

                results[fast] = replay(game, seeds.sources[0].fill, addresses[fast], nonces[fast])
        rest = zip(pair_codes[~fast].tolist(), nonces[~fast].tolist(), strict=True)
        results[~fast] = [self.result(game, seeds.pairs[code], nonce) for code, nonce in rest]
        return results

    @contextmanager
    def _timing_first_use(self, key: object) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.compile_seconds.setdefault(key, time.perf_counter() - start)
